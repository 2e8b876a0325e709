"""wv's own tokeniser, which cuts raw text into words."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any
from unicodedata import category

from wordvec_cli.core.tokenizer import APOSTROPHES, Tokenizer, normalized

JOINERS = APOSTROPHES + "_\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
"""These stay between two letters, and separate words anywhere else."""


@dataclass(frozen=True, kw_only=True)
class WordTokenizer(Tokenizer):
    cuts_text = True

    keep_case: bool = False
    simplified: bool = False
    """Write Chinese in its simplified script."""

    def settings(self) -> dict[str, Any]:
        others = {name: value for name, value in sorted(asdict(self).items()) if value}
        return {"keep_case": self.keep_case} | others

    def cutter(self) -> Callable[[bytes], bytes]:
        from wordvec_cli.text.tokenizers.word_cutter import WordCutter

        return WordCutter(self.normalize)

    def normalize(self, text: str) -> str:
        text = normalized(text, self.keep_case)
        if self.simplified:
            from wordvec_cli.text.chinese import simplify

            return simplify(text)
        return text

    def _variants(self, word: str, *more: str) -> list[str]:
        spelled = self.normalize(word)
        return super()._variants(word, *more, spelled) + (
            _as_phrase(spelled) if self.phrases else []
        )


def _as_phrase(text: str) -> list[str]:
    """`st. louis` was joined without its punctuation. The cutter itself would load numba."""
    kept = (one if one in JOINERS or category(one)[0] in "LMN" else " " for one in text)
    words = "".join(kept).split()
    return ["_".join(words)] if len(words) > 1 else []
