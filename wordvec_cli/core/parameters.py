"""Parameters that several commands share, and the checking of settings."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from wordvec_cli.errors import UsageError

DEFAULT_SEED = 1
DEFAULT_MIN_COUNT = 5
DEFAULT_WINDOW = 5
Window = int | Literal["line"]
WIDEST_WINDOW = 10_000
"""Also the longest line for `--window line`, whose pairs grow with the square of its length."""
LONGEST_NGRAM = 100
BLENDED_SHARE = 0.6
"""How much of its context vector's prediction `--emit blend` adds to a word."""


def option_name(field: str) -> str:
    return "--" + field.replace("_", "-")


def check_choices(settings: object, kinds: Mapping[str, Any]) -> None:
    """Each named field must be None, or one of a Literal's values."""
    for name, kind in kinds.items():
        if getattr(settings, name) not in (*get_args(kind), None):
            raise UsageError(f"{option_name(name)} cannot be {getattr(settings, name)}")


def check_ranges(settings: object, ranges: Mapping[str, tuple[float, float]]) -> None:
    for name, (least, most) in ranges.items():
        value = getattr(settings, name)
        if value not in (None, "line") and not least <= value <= most:
            raise UsageError(f"{option_name(name)} must be from {least:g} to {most:g}")
