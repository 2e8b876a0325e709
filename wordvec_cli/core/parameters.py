"""Parameters that counting, training and the command line share."""

from typing import Literal

DEFAULT_SEED = 1
DEFAULT_MIN_COUNT = 5
DEFAULT_WINDOW = 5
Window = int | Literal["line"]
WIDEST_WINDOW = 10_000
"""Also the longest line for `--window line`, whose pairs grow with the square of its length."""
