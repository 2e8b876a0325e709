"""How text becomes the keys of rows. Vectors and matrices keep their tokeniser."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from wordvec_cli.streams.text import Block

APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
INNER_MARK = "##"


def normalized(text: str, keep_case: bool) -> str:
    text = text.replace(APOSTROPHES[1], APOSTROPHES[0])
    if not keep_case:
        # Unicode lowers the Turkish dotted I to an i with a second dot, which nobody types.
        text = text.lower().replace("i\N{COMBINING DOT ABOVE}", "i")
    return unicodedata.normalize("NFC", text)


@dataclass(frozen=True, kw_only=True)
class Tokenizer:
    """Takes the tokens between white space as they stand. `text.tokenizers` has the other kinds."""

    cuts_text: ClassVar[bool] = False
    """Whether it takes raw text."""
    has_pieces: ClassVar[bool] = False
    """Whether its tokens are parts of words."""
    marks_inner_pieces: ClassVar[bool] = False
    """Whether those that start no word have INNER_MARK before them."""

    keep_case: bool = True
    phrases: bytes | None = None
    """The phrases to join, one to a line. An empty line ends each pass but the last."""

    def settings(self) -> dict[str, Any] | None:
        """What a file keeps, to make this again."""
        if not self.phrases:
            return None
        return {"keep_case": True, "phrases": self.phrases, "verbatim": True}

    def recorded(self) -> dict[str, Any]:
        """The same, as provenance holds it: by the options that ask for it."""
        return {
            name: hashlib.sha256(value).hexdigest() if isinstance(value, bytes) else value
            for name, value in (self.settings() or {}).items()
            if self.cuts_text or name == "phrases"
        }

    def cutter(self) -> Callable[[bytes], bytes]:
        """A function, for any thread, from a block of text to its tokens, line for line."""
        return lambda block: block

    def whole_blocks(self, blocks: Iterable[Block]) -> Iterable[Block]:
        """The same text, with no cut between blocks that could change its tokens."""
        return blocks

    def decode(self, lines: bytes) -> bytes:
        """Text from whole lines of tokens."""
        return lines

    def normalize(self, text: str) -> str:
        """Spell a word, or several, as the tokens are spelled."""
        return text

    def keys_for(self, word: str) -> Iterator[str]:
        """The keys that a typed word may stand for, the likeliest first."""
        yield word
        yield from (other for other in dict.fromkeys(self._variants(word)) if other != word)

    def pieces_of(self, words: Sequence[str]) -> list[list[str]]:
        """The keys that make up each word."""
        return [[word] for word in words]

    def _variants(self, word: str, *more: str) -> list[str]:
        others = [normalized(word, True), normalized(word, False), word.lower(), *more]
        return others + ["_".join(other.split()) for other in others if " " in other]


NO_TOKENIZER = Tokenizer()
