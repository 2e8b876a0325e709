"""The tokens of a classifier, for which a question mark or a dollar sign says as much as a word."""

import re
import unicodedata

from wordvec_cli.kernels import characters as entries
from wordvec_cli.text.chinese import HAN
from wordvec_cli.text.tokenizers.word_cutter import WordCutter

_HAN = re.compile(f"[{HAN}]")
_NOTHING = re.compile("(?!)")


class SymbolCutter(WordCutter):
    """Words, each symbol alone, and each Chinese character alone. It needs no segmenter.

    Classifiers depend on these tokens, so a change needs a new version of their format.
    """

    def __init__(self, keep_case: bool) -> None:
        super().__init__(2, keep_case, False, False, unspaced=_NOTHING)

    def _cleaned(self, block: bytes) -> bytes:
        return block

    def _classify(self, character: str) -> int:
        entry = super()._classify(character)
        is_mark = entry & entries.KIND in (entries.SEPARATOR, entries.PUNCTUATION)
        if _HAN.match(character) or (is_mark and unicodedata.category(character)[0] in "PS"):
            # The kernel makes a token of each emoji.
            return ord(character) << entries.SHIFT | entries.EMOJI
        return entry
