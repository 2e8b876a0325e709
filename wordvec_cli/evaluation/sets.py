"""The kinds of test set."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["analogy", "similarity", "baskets", "senses", "dictionary", "parallel"]


class Analogy(NamedTuple):
    """`a` is to `b` as `c` is to any of the answers."""

    a: str
    b: str
    c: str
    answers: tuple[str, ...]
    section: str


class Occurrence(NamedTuple):
    """The text on each side of a word."""

    before: str
    after: str


class LabelledUse(NamedTuple):
    word: str
    sense: str
    occurrence: Occurrence


@dataclass(frozen=True)
class SenseSet:
    name: str
    items: list[LabelledUse]


@dataclass(frozen=True)
class AnalogySet:
    name: str
    items: list[Analogy]


@dataclass(frozen=True)
class SimilaritySet:
    name: str
    items: list[tuple[str, str, float]]
    """Two words and their rating."""
    contexts: list[tuple[Occurrence, Occurrence]] | None = None


@dataclass(frozen=True)
class BasketSet:
    name: str
    items: list[list[str]]
    is_guess: bool = False
    """Any text could be baskets, so a guess holds only if the vectors know most of its items."""


TestSet = AnalogySet | SimilaritySet | BasketSet | SenseSet
