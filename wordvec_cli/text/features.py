"""Numbering the features of lines of tokens."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Bytes, Floats, Ids, aligned_zeros
from wordvec_cli.kernels import features as kernels
from wordvec_cli.kernels.bags import Bags
from wordvec_cli.kernels.features import KIND, MOST_FEATURES, Keys, Line

_NO_NGRAMS = (1, 0)


class LineFeatures(NamedTuple):
    bags: Bags
    spans: Ids
    """For each entry of the bags, where in the text it starts and ends."""
    misses: Floats
    """For each line and each kind of feature, the squared weights of those that are unknown."""


class FeatureIndex:
    """Ids follow the order of first sight. Threads may share one that does not grow."""

    def __init__(self, keys: Keys | None = None) -> None:
        self._keys = np.empty(0, np.uint64) if keys is None else np.array(keys)
        self._size, self._slots = len(self._keys), np.zeros((0, 2), np.uint64)
        self._index(self._size)

    @property
    def keys(self) -> Keys:
        return self._keys[: self._size]

    def find(self, tokens: bytes, lengths: tuple[int, int] | None) -> LineFeatures:
        """An unknown word gives those of its n-grams that are known."""
        return self._features(tokens, False, lengths or _NO_NGRAMS)

    def add(self, tokens: bytes) -> LineFeatures:
        self._reserve(len(tokens) + 1)
        return self._features(tokens, True, _NO_NGRAMS)

    def add_ngrams(self, words: bytes, lengths: tuple[int, int]) -> Bags:
        """A bag for each line, which is one word."""
        text, ends, longest = _lines(words)
        self._reserve(most := _most_ngrams(len(text), lengths))
        bags, ngrams = Bags.empty(len(ends), most), np.empty(_most_ngrams(longest, lengths), "u8")
        index = self._slots, self._keys, self._size
        self._size = kernels.find_ngrams(text, ends, *index, lengths, ngrams, bags)
        return bags.filled()

    def _features(self, tokens: bytes, grows: bool, lengths: tuple[int, int]) -> LineFeatures:
        text, ends, longest = _lines(tokens)
        most, room = 2 * len(text) + _most_ngrams(len(text), lengths), longest + 8
        bags, spans = Bags.empty(len(ends), most), np.empty((most, 2), np.int32)
        places, counts = np.empty(4 * room, np.int32), np.empty(room, np.int32)
        line = Line(places, np.empty(room, np.uint64), counts, np.empty((room, 2), np.int32))
        ngrams = np.empty(_most_ngrams(longest, lengths), np.uint64)
        index = self._slots, self._keys, self._size, grows
        found = bags, spans, np.zeros((len(ends), KIND + 1), np.float32)
        self._size = kernels.find_features(text, ends, *index, lengths, line, ngrams, *found)
        return LineFeatures(bags.filled(), spans[: bags.starts[-1]], found[2])

    def _reserve(self, more: int) -> None:
        needed = min(self._size + more, MOST_FEATURES)
        if needed > len(self._keys):
            self._keys = np.pad(self.keys, (0, min(2 * needed, MOST_FEATURES) - self._size))
        self._index(needed)

    def _index(self, size: int) -> None:
        if len(self._slots) <= 1.3 * size:
            self._slots = aligned_zeros((1 << int(1.5 * size + 1).bit_length(), 2), np.uint64)
            kernels.index_keys(self.keys, self._slots)


def _lines(tokens: bytes) -> tuple[Bytes, Ids, int]:
    """The bytes, where each line ends, and the size of the longest with its end."""
    text = np.frombuffer(tokens, np.uint8)
    ends = np.flatnonzero(text == ord("\n")).astype(np.int32)
    return text, ends, int(np.diff(ends, prepend=-1).max(initial=0))


def _most_ngrams(size: int, lengths: tuple[int, int]) -> int:
    """A word with the space after it has as many starts of n-grams as bytes."""
    return size * max(0, lengths[1] - lengths[0] + 1)
