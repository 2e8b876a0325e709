"""Words and their counts, in arrays that can be mapped straight from a file."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.errors import WvError

_SCANS_BEFORE_SORTING = 30
_DICT_ENTRIES_PER_SEARCH = 50
"""How many words go into a dict in the time of one binary search."""


def encode_word(word: str) -> bytes:
    # Published files hold keys that were cut inside a character; they must survive a round trip.
    return word.encode("utf-8", "surrogateescape")


def decode_word(word: bytes) -> str:
    return word.decode("utf-8", "surrogateescape")


class Vocabulary:
    """An ordered set of words. Word `i` is `spelling[offsets[i]:offsets[i + 1]]`, in UTF-8."""

    def __init__(
        self,
        spelling: Bytes,
        offsets: Longs,
        counts: Longs,
        index: Ids | None = None,
        origin: str = "the vocabulary",
    ) -> None:
        self._origin = origin
        self._scans = 0
        self.spelling = spelling
        self.offsets = offsets
        self.counts = counts
        if index is not None:
            self.index = index

    @classmethod
    def of(cls, words: Sequence[bytes], counts: Longs) -> Self:
        """Keep the given order."""
        offsets = np.zeros(len(words) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, words), np.int64, len(words)), out=offsets[1:])
        return cls(np.frombuffer(b"".join(words), np.uint8), offsets, counts)

    @classmethod
    def numbered(cls, size: int, first: int) -> Self:
        """For rows that have no names."""
        return cls.of([b"%d" % n for n in range(first, first + size)], np.zeros(size, np.int64))

    def with_counts(self, counts: Longs) -> Self:
        return type(self)(self.spelling, self.offsets, counts, origin=self._origin)

    @cached_property
    def index(self) -> Ids:
        """The ids in the byte order of their words: a lookup is a binary search, with no dict."""
        words = self.encoded()
        return np.array(sorted(range(len(words)), key=words.__getitem__), np.int32)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, word_id: int) -> str:
        return decode_word(self._bytes_of(word_id))

    def __iter__(self) -> Iterator[str]:
        return map(decode_word, self.encoded())

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def find(self, word: str) -> int | None:
        """The id of a word, spelled exactly."""
        wanted = encode_word(word)
        if "index" not in vars(self) and self._scans < _SCANS_BEFORE_SORTING:
            self._scans += 1
            return self._scan(wanted)
        place = bisect_left(self.index, wanted, key=self._bytes_of)
        if place < len(self) and self._bytes_of(self.index[place]) == wanted:
            return int(self.index[place])
        return None

    def find_all(self, words: Sequence[bytes]) -> Longs:
        """The ids of many words; -1 for each that is absent."""
        if len(words) * _DICT_ENTRIES_PER_SEARCH < len(self) and "index" in vars(self):
            found = (self.find(decode_word(word)) for word in words)
            return np.array([-1 if word_id is None else word_id for word_id in found], np.int64)
        ids = dict(zip(self.encoded(), range(len(self)), strict=True))
        return np.array([ids.get(word, -1) for word in words], np.int64)

    def encoded(self, limit: int | None = None) -> list[bytes]:
        """The first `limit` words, or all of them, in UTF-8."""
        offsets = self.offsets if limit is None else self.offsets[: limit + 1]
        self._check(offsets)
        spelling = self.spelling[: offsets[-1]].tobytes()
        return [spelling[start:end] for start, end in pairwise(offsets.tolist())]

    def take(self, ids: Longs) -> Self:
        """The words with these ids, in this order."""
        self._check(self.offsets)
        lengths = self.offsets[ids + 1] - self.offsets[ids]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        sources = np.repeat(self.offsets[ids] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return type(self)(self.spelling[sources], offsets, self.counts[ids])

    def ranking(self) -> Longs:
        """The ids by falling count, then by bytes: the order of every vocabulary that wv makes."""
        return self.index[np.argsort(-self.counts[self.index], kind="stable")].astype(np.int64)

    def _scan(self, wanted: bytes) -> int | None:
        """Words from another tool's file have no index, and one query is not worth making it."""
        ids = np.flatnonzero(np.diff(self.offsets) == len(wanted))
        for place, byte in enumerate(wanted):
            ids = ids[self.spelling[self.offsets[ids] + place] == byte]
        return int(ids[0]) if len(ids) else None

    def _bytes_of(self, word_id: int) -> bytes:
        # A mapped file is checked only where it is read, so that opening it costs nothing.
        if 0 <= word_id < len(self):
            start, end = self.offsets[word_id : word_id + 2].tolist()
            if 0 <= start <= end <= len(self.spelling):
                return self.spelling[start:end].tobytes()
        raise self._corrupt()

    def _check(self, offsets: Longs) -> None:
        if (
            offsets[0] != 0
            or offsets[-1] > len(self.spelling)
            or (offsets[1:] < offsets[:-1]).any()
        ):
            raise self._corrupt()

    def _corrupt(self) -> WvError:
        return WvError(f"{self._origin}: its word index is corrupt; copy or make the file again")
