"""Reading the questions that users type."""

import re
from dataclasses import dataclass
from typing import Literal

from wordvec_cli.errors import UsageError, quoted

Method = Literal["add", "mul"]
_TEXTBOOK = re.compile(r"([^:]+):([^:]+)::([^:]+)(?::\s*\??)?")


@dataclass(frozen=True)
class Question:
    """Which words lie nearest the sum of `plus` less that of `minus`?"""

    plus: tuple[str, ...]
    minus: tuple[str, ...] = ()

    @property
    def words(self) -> tuple[str, ...]:
        """In the order in which they are typed: an analogy's are A, B, C."""
        return (*self.plus[:1], *self.minus, *self.plus[1:])

    def __str__(self) -> str:
        terms = [*self.plus[:1], *(f"- {word}" for word in self.minus)]
        return " ".join([*terms, *(f"+ {word}" for word in self.plus[1:])])


def split_words(line: str, count: int) -> list[str]:
    """The words of a line, between whichever usual separator gives `count` of them."""
    for separator in ("\t", ", *", "; *", "[ \t]+"):
        words = [word.strip(" ") for word in re.split(separator, line.strip(" \t"))]
        if len(words) == count and all(words):
            return words
    raise UsageError(f"expected {count} words, not {quoted(line)}")


def analogy_question(words: list[str]) -> Question:
    """`A B C` asks for A - B + C, and so does the textbook's `B:A::C`."""
    if len(words) == 3 and not any(word.endswith("::") for word in words):
        a, b, c = words
    elif match := _TEXTBOOK.fullmatch(" ".join(words)):
        b, a, c = (word.strip() for word in match.groups())
    else:
        raise UsageError(
            "an analogy is three words, as in `king man woman`, or `man:king::woman`; "
            f"not {quoted(' '.join(words))}"
        )
    return Question((a, c), (b,))


def analogy_line(line: str) -> Question:
    return analogy_question(
        [line.strip()] if _TEXTBOOK.fullmatch(line.strip()) else split_words(line, 3)
    )
