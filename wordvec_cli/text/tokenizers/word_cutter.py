"""Cutting words: a kernel does the bulk, and Python the few whose spelling needs context."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from threading import Lock

import numpy as np

from wordvec_cli.core.arrays import Bytes
from wordvec_cli.kernels import characters as entries
from wordvec_cli.kernels import tokenize as kernels
from wordvec_cli.kernels.punctuation import GERSHAYIM
from wordvec_cli.streams.text import Block
from wordvec_cli.text.chinese import HAN_RUN, simplify
from wordvec_cli.text.tokenizers import rules
from wordvec_cli.text.tokenizers.markup import may_end_in_markup, without_markup
from wordvec_cli.text.tokenizers.segmenting import HAN_OR_KANA, HAS_KANA, UNSPACED_RUN, Segmenter

# Vowels and finals that combine with the Hangul letter before them.
_HANGUL_JAMO = range(0x1160, 0x1200)
_NEIGHBOURS = 4
_NARROW_KANA = re.compile("[\uff66-\uff9f]")
_ELIDED = np.array(sorted(map(entries.key_of, rules.ELIDED)), np.int64)
_ENTRIES = {
    rules.SEPARATOR: entries.SEPARATOR,
    rules.INVISIBLE: entries.IGNORED,
    rules.JOINER: entries.JOINER,
    rules.ZERO_WIDTH_JOINER: entries.JOINER,
    rules.APOSTROPHE: entries.JOINER | entries.ELIDES,
    rules.MARK: entries.MARK | entries.NEEDS_CONTEXT,
    rules.EMOJI: entries.EMOJI,
    rules.HALF_FLAG: entries.HALF_FLAG,
    rules.OTHER_LETTER: entries.LETTER,
    rules.HEBREW: entries.LETTER | entries.HEBREW,
    rules.DIGIT: entries.LETTER | entries.DIGIT,
    **dict.fromkeys(rules.VOWELS, entries.LETTER | entries.CASED | entries.VOWEL),
    **dict.fromkeys(rules.PUNCTUATION, entries.PUNCTUATION),
}


class WordCutter:
    """Threads may share one."""

    def __init__(
        self,
        version: int,
        keep_case: bool,
        simplified: bool,
        japanese: bool,
        unspaced: re.Pattern[str] | None = None,
    ) -> None:
        self._version, self._keep_case = version, keep_case
        unspaced = unspaced or (UNSPACED_RUN if version > 1 else HAN_RUN)
        self._segment = Segmenter(unspaced, simplified, japanese)
        if simplified:
            # Queries will need the extra, even if this text has no Chinese.
            simplify("")
        # Classifying all of Unicode takes a second, so characters are classified as they appear.
        self._characters, self._learning = np.zeros(sys.maxunicode + 1, np.int32), Lock()
        self._plain = np.zeros(256, np.uint8)
        for point in range(128):
            self._characters[point] = entry = self._classify(chr(point))
            if entry & entries.KIND in (entries.LETTER, entries.SEPARATOR):
                self._plain[point] = entry >> entries.SHIFT or ord(" ")

    def __call__(self, block: bytes) -> bytes:
        """The words of a block of text, line for line, with single spaces between them."""
        text = np.frombuffer(self._cleaned(block), np.uint8)
        # A lower-case letter can take half as many bytes again as its capital.
        out = np.empty(2 * len(text), np.uint8)
        spans = np.empty((len(out) // kernels.SPAN_GAP + 1, 2), np.int64)
        while True:
            size, count = kernels.tokenize(text, self._characters, self._plain, _ELIDED, out, spans)
            if size >= 0:
                break
            self._learn(text)
        bounds = spans[:count].tolist()
        passages = self._passages(out, bounds)
        if any(map(HAS_KANA.search, passages)):
            bounds = _one_to_a_line(out.tobytes(), bounds)
            passages = self._passages(out, bounds)
        pieces: list[bytes | memoryview] = []
        done = 0
        for (start, end), words in zip(bounds, self._segment(passages, size), strict=True):
            pieces += out.data[done:start], words
            done = end
        return b"".join([*pieces, out.data[done:size]])

    def _cleaned(self, block: bytes) -> bytes | memoryview:
        return without_markup(block) if self._version > 1 else block

    def _passages(self, out: Bytes, bounds: list[list[int]]) -> list[str]:
        return [self._spelled(out[start:end].tobytes().decode()) for start, end in bounds]

    def _spelled(self, text: str) -> str:
        return rules.spelled(text, self._keep_case, self._version)

    def _learn(self, text: Bytes) -> None:
        with self._learning:
            unknown = np.zeros(len(self._characters), np.bool_)
            kernels.find_unclassified(text, self._characters, unknown)
            # A copy, since another thread's kernel must see a character the same way each time.
            characters = self._characters.copy()
            for point in np.flatnonzero(unknown).tolist():
                # Its neighbours too, because they are likely to follow it.
                if not characters[point]:
                    points = range(point & -_NEIGHBOURS, (point & -_NEIGHBOURS) + _NEIGHBOURS)
                    characters[points] = [self._classify(chr(point)) for point in points]
            self._characters = characters

    def _classify(self, character: str) -> int:
        if character == "\n":
            return entries.NEWLINE
        shape = rules.shape_of(character, self._version)
        entry = _ENTRIES.get(shape, entries.LETTER | entries.CASED)
        if entry in (entries.SEPARATOR, entries.IGNORED):
            return entry
        if shape == '"':
            return GERSHAYIM << entries.SHIFT | entry
        spelled = self._spelled(character)
        if (
            shape == rules.MARK
            or len(spelled) > 1
            or self._segment.runs.match(spelled)
            or character == "\N{GREEK CAPITAL LETTER SIGMA}"
            or ord(character) in _HANGUL_JAMO
            or unicodedata.combining(spelled)
        ):
            return ord(character) << entries.SHIFT | entry | entries.NEEDS_CONTEXT
        return ord(spelled) << entries.SHIFT | entry


def _one_to_a_line(tokens: bytes, bounds: list[list[int]]) -> list[list[int]]:
    joined = bounds[:1]
    for start, end in bounds[1:]:
        if tokens.find(b"\n", joined[-1][1], start) < 0:
            joined[-1] = [joined[-1][0], end]
        else:
            joined.append([start, end])
    return joined


def with_safe_cuts(blocks: Iterable[Block]) -> Iterator[Block]:
    """Join the blocks of a long line across markup, and while it may yet prove to be Japanese."""
    held: list[bytes] = []
    awaits_line_end = False
    for block in blocks:
        held.append(block.data)
        if b"\n" in block.data:
            awaits_line_end = False
        if not block.data.endswith(b"\n"):
            if awaits_line_end:
                continue
            held = [b"".join(held)]
            line = held[0][held[0].rfind(b"\n") + 1 :]
            awaits_line_end = _has_han_or_kana(line)
            if awaits_line_end or may_end_in_markup(line):
                continue
        yield replace(block, data=b"".join(held))
        held = []


def _has_han_or_kana(line: bytes) -> bool:
    text = np.frombuffer(without_markup(line), np.uint8)
    # Searching only the characters of three bytes or more spares other scripts the time.
    starts = np.flatnonzero(text >= 0xE3)
    found = text[np.minimum(starts[:, None] + np.arange(4), len(text) - 1)].tobytes()
    long_characters = found.decode(errors="ignore")
    return bool(HAN_OR_KANA.search(long_characters) or _NARROW_KANA.search(long_characters))
