"""The record of how a file was made. It holds nothing that differs between two equal runs."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, TypedDict

_NEUTRAL = {"subwords": "none", "word_weight": 1}


class Step(TypedDict):
    """One command that led to a file: the options that affect its result, and its input."""

    command: str
    options: dict[str, Any]
    input_sha256: str


def canonical_json(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def space_id(steps: Sequence[Step], sample: bytes) -> str:
    """Name a new vector space.

    The same steps can give other numbers on another type of CPU, so a sample of them counts too.
    """
    return hashlib.sha256(canonical_json(steps) + sample).hexdigest()[:16]


def without_neutral(options: dict[str, Any]) -> dict[str, Any]:
    """An option at the value that switches it off must make the same file as no option."""
    return {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != _NEUTRAL.get(name)
    }


def training_options(steps: Sequence[Step]) -> dict[str, Any]:
    """Those of the step that made some rows as they are, if that was wv's training."""
    steps = [step for step in steps if step["command"] != "convert"]
    return steps[-1]["options"] if steps and steps[-1]["command"] == "train" else {}
