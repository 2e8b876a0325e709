"""Contexts in which one word is marked, as in `the river <b> bank </b> was steep`."""

import re
from typing import NamedTuple

_MARKED = re.compile(r"(.*?)<b>.*?</b>(.*)", re.IGNORECASE)


class Occurrence(NamedTuple):
    """The text on each side of a word."""

    before: str
    after: str


def occurrence_in(context: str) -> Occurrence | None:
    match = _MARKED.fullmatch(context)
    return None if match is None else Occurrence(match[1], match[2])
