"""Parameters that several commands share."""

from typing import Literal

from wordvec_cli.errors import UsageError
from wordvec_cli.options.option import Option

DEFAULT_MIN_COUNT = 5
DEFAULT_WINDOW = 5
Window = int | Literal["line"]
WIDEST_WINDOW = 10_000
"""Also the longest line for `--window line`, whose pairs grow with the square of its length."""
LONGEST_NGRAM = 100
BLENDED_SHARE = 0.6
"""How much of its context vector's prediction `--emit blend` adds to a word."""


def parse_window(text: str) -> Window:
    if text == "line":
        return "line"
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= WIDEST_WINDOW):
        raise UsageError(f"--window must be `line`, or a number from 1 to {WIDEST_WINDOW}")
    return int(text)


WINDOW = Option(
    "Context words on each side, or the whole line.",
    1,
    WIDEST_WINDOW,
    metavar="N|line",
    parse=parse_window,
)
