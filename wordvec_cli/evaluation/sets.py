"""The kinds of test set."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["analogy", "similarity", "baskets"]


class Analogy(NamedTuple):
    """`a` is to `b` as `c` is to any of the answers."""

    a: str
    b: str
    c: str
    answers: tuple[str, ...]
    section: str


@dataclass(frozen=True)
class AnalogySet:
    name: str
    items: list[Analogy]


@dataclass(frozen=True)
class SimilaritySet:
    name: str
    items: list[tuple[str, str, float]]
    """Two words and their rating."""


@dataclass(frozen=True)
class BasketSet:
    name: str
    items: list[list[str]]
    is_guess: bool = False
    """Any text could be baskets, so a guess holds only if the vectors know most of its items."""


TestSet = AnalogySet | SimilaritySet | BasketSet
