"""Reading the questions that users type."""

import re
from dataclasses import dataclass
from typing import Literal

from wordvec_cli.errors import UsageError, quoted

Method = Literal["add", "mul"]
_TEXTBOOK = re.compile(r"([^:]+):([^:]+)::([^:]+)(?::\s*\??)?")
# Matching a sum takes time by the square of its length.
_LONGEST_SUM = 1000
_MINUS = "[-\N{MINUS SIGN}\N{EN DASH}]"
# A sign follows a space, so that a word may hold a hyphen. Only a lone word is cut without one.
_SUMS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<a>.+?) +{_MINUS} *(?P<b>.+?) +\+ *(?P<c>.+)",
        rf"(?P<a>.+?) +\+ *(?P<c>.+?) +{_MINUS} *(?P<b>.+)",
        rf"(?P<a>\w+){_MINUS}(?P<b>\w+)\+(?P<c>\w+)",
    )
]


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


def _written_out(text: str) -> Question | None:
    """`A - B + C`, `A + C - B`, or the textbook's `B:A::C`."""
    if match := _TEXTBOOK.fullmatch(text):
        b, a, c = (word.strip() for word in match.groups())
        return Question((a, c), (b,))
    for pattern in _SUMS if len(text) <= _LONGEST_SUM else ():
        if match := pattern.fullmatch(text):
            return Question((match["a"], match["c"]), (match["b"],))
    return None


def analogy_question(words: list[str]) -> Question:
    """`A B C` asks for A - B + C, which may also be written out."""
    if len(words) == 3 and not any(word.endswith("::") for word in words):
        a, b, c = words
        return Question((a, c), (b,))
    if question := _written_out(" ".join(words).strip()):
        return question
    raise UsageError(
        "an analogy is `king man woman`, `king - man + woman` or `man:king::woman`; "
        f"not {quoted(' '.join(words))}"
    )


def analogy_line(line: str) -> Question:
    text = line.strip()
    # Three words are A B C even if they look signed, as a suffix or a number may.
    # So are three cells between tabs, which may be titles.
    may_be_written_out = _TEXTBOOK.fullmatch(text) or (len(text.split()) != 3 and "\t" not in text)
    if may_be_written_out and (question := _written_out(text)):
        return question
    return analogy_question(split_words(line, 3))
