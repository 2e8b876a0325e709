"""The record of how a file was made. It holds nothing that differs between two equal runs."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, TypedDict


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
