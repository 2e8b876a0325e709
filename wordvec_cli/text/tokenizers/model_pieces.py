"""The tokeniser of a transformer or a static model, which a tokenizer.json describes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from wordvec_cli.core.tokenizer import INNER_MARK, Tokenizer

if TYPE_CHECKING:
    from wordvec_cli.text.tokenizers.block_cutter import BlockCutter
    from wordvec_cli.text.tokenizers.model_cutter import ModelCutter

_JOINT = re.compile(f"(?m)(^| ){INNER_MARK}".encode())


@dataclass(frozen=True, kw_only=True)
class ModelTokenizer(Tokenizer):
    cuts_text = has_pieces = marks_inner_pieces = True

    tokenizer_json: bytes = field(repr=False)
    name: str = field(default="the model", compare=False)
    """For messages."""

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in vars(self).items() if name not in ("model", "_cutter")
        }

    @cached_property
    def model(self) -> "ModelCutter":
        """Loading takes up to a second, which a query for whole words is spared."""
        from wordvec_cli.text.tokenizers.model_cutter import ModelCutter

        return ModelCutter(self.tokenizer_json, self.name)

    def settings(self) -> dict[str, Any]:
        return {"tokenizer_json": self.tokenizer_json}

    def cutter(self) -> "BlockCutter":
        return self._cutter

    @cached_property
    def _cutter(self) -> "BlockCutter":
        from wordvec_cli.text.tokenizers.block_cutter import BlockCutter

        return BlockCutter(self.model)

    def decode(self, lines: bytes) -> bytes:
        return _JOINT.sub(b"", lines)

    def keys_for(self, word: str) -> Iterator[str]:
        yield word
        (pieces,) = self.pieces_of([word])
        yield from pieces if len(pieces) == 1 else ()

    def pieces_of(self, words: Sequence[str]) -> list[list[str]]:
        if not words:
            return []
        starts, ids = self.model.cut_typed(list(words))
        keys = [self.model.keys[token] for token in ids.tolist()]
        return [keys[start:end] for start, end in pairwise(starts.tolist())]
