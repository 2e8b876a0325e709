"""Parameters that several commands share."""

import re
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


def ngram_lengths(subwords: str) -> tuple[int, int] | None:
    """From the option's text."""
    if subwords == "none":
        return None
    match = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", subwords)
    if not (match and 1 <= int(match[1]) <= int(match[2] or match[1]) <= LONGEST_NGRAM):
        raise UsageError(
            f"--subwords must be `none`, or lengths from 1 to {LONGEST_NGRAM} such as 3-6"
        )
    return int(match[1]), int(match[2] or match[1])
