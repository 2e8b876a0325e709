"""The tokeniser that cuts raw text into the pieces of a SentencePiece model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wordvec_cli.core.tokenizer import Tokenizer
from wordvec_cli.text.bpe import WORD_START, decode, pieces_of


@dataclass(frozen=True, kw_only=True)
class PieceTokenizer(Tokenizer):
    cuts_text = has_pieces = True

    keep_case: bool = False
    """Only the model decides that."""
    bpe: bytes = field(repr=False)

    def settings(self) -> dict[str, Any]:
        return {"bpe": self.bpe, "keep_case": self.keep_case}

    def cutter(self) -> Callable[[bytes], bytes]:
        from wordvec_cli.text.tokenizers.piece_cutter import PieceCutter

        return PieceCutter(self.bpe)

    def decode(self, lines: bytes) -> bytes:
        return decode(self.bpe, lines)

    def keys_for(self, word: str) -> Iterator[str]:
        # A bare `cat` is a key too, but only as the inside of a longer word.
        (pieces,) = self.pieces_of([word])
        yield from pieces if len(pieces) == 1 else ()

    def pieces_of(self, words: Sequence[str]) -> list[list[str]]:
        """A piece that is typed with its mark stands for itself. The mark alone says nothing."""
        cut = pieces_of(self.bpe, [word.encode(errors="replace") for word in words])
        return [
            [word] if word.startswith(WORD_START) else [one for one in pieces if one != WORD_START]
            for word, pieces in zip(words, cut, strict=True)
        ]
