"""Cutting words: a kernel does the bulk, and Python the few whose spelling needs context."""

import sys
import unicodedata
from collections.abc import Callable

import numpy as np

from wordvec_cli.kernels import tokenize as kernels
from wordvec_cli.text.chinese import HAN_RUN, segment
from wordvec_cli.text.tokenizers.words import JOINERS

# Vowels and finals that combine with the Hangul letter before them.
_HANGUL_JAMO = range(0x1160, 0x1200)


class WordCutter:
    """Threads may share one."""

    def __init__(self, normalize: Callable[[str], str]) -> None:
        self._normalize = normalize
        # Classifying all of Unicode takes a second, so characters are classified as they appear.
        self._characters = np.zeros(sys.maxunicode + 1, np.int32)
        self._plain = np.zeros(256, np.uint8)
        for point in range(128):
            self._characters[point] = entry = self._classify(chr(point))
            if entry & 0xFF in (kernels.LETTER, kernels.SEPARATOR):
                self._plain[point] = entry >> 8 or ord(" ")

    def __call__(self, block: bytes) -> bytes:
        """The words of a block of text, line for line, with single spaces between them."""
        text = np.frombuffer(block, np.uint8)
        # A lower-case letter can take half as many bytes again as its capital.
        out = np.empty(2 * len(text), np.uint8)
        spans = np.empty((len(out) // kernels.SPAN_GAP + 1, 2), np.int64)
        size, span_count = kernels.tokenize(text, self._characters, self._plain, out, spans)
        if size < 0:
            self._learn(block)
            return self(block)
        bounds = spans[:span_count].tolist()
        passages = [self._normalize(out[start:end].tobytes().decode()) for start, end in bounds]
        pieces: list[bytes | memoryview] = []
        done = 0
        for (start, end), words in zip(bounds, segment(passages, size), strict=True):
            pieces += out.data[done:start], words
            done = end
        return b"".join([*pieces, out.data[done:size]])

    def _learn(self, block: bytes) -> None:
        unknown = np.zeros(len(self._characters), np.bool_)
        kernels.find_unclassified(np.frombuffer(block, np.uint8), self._characters, unknown)
        # Whole pages, because a character's neighbours are likely to follow it.
        for page in np.unique(np.flatnonzero(unknown) >> 8).tolist():
            points = range(page << 8, page + 1 << 8)
            self._characters[points] = [self._classify(chr(point)) for point in points]

    def _classify(self, character: str) -> int:
        category = unicodedata.category(character)
        if character == "\n":
            return kernels.NEWLINE
        if character in JOINERS:
            return ord(self._normalize(character)) << 8 | kernels.JOINER
        if _is_invisible(character, category):
            return kernels.IGNORED
        if category[0] == "M":
            return ord(character) << 8 | kernels.NEEDS_CONTEXT | kernels.MARK
        if category[0] not in "LN":
            return kernels.SEPARATOR
        if HAN_RUN.match(character):
            return ord(character) << 8 | kernels.NEEDS_CONTEXT | kernels.LETTER
        spelled = self._normalize(character)
        is_sigma = character == "\N{GREEK CAPITAL LETTER SIGMA}"
        if len(spelled) > 1 or is_sigma or ord(character) in _HANGUL_JAMO:
            return ord(character) << 8 | kernels.NEEDS_CONTEXT | kernels.LETTER
        return ord(spelled) << 8 | kernels.LETTER


def _is_invisible(character: str, category: str) -> bool:
    """Soft hyphens, direction marks and the like, which must neither split nor change a word."""
    if category == "Mn":
        return "VARIATION SELECTOR" in unicodedata.name(character, "")
    return category == "Cf" and character != "\N{ZERO WIDTH SPACE}"
