"""What fastText's files of vectors and its classifiers share: the header and the dictionary."""

import re
import struct
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.core.parameters import LONGEST_NGRAM
from wordvec_cli.errors import WvError
from wordvec_cli.streams.inputs import Input

MAGIC = struct.pack("<i", 793712314)
VERSION = 12
NEGATIVE_SAMPLING, SOFTMAX = 2, 3
_SKIPGRAM, SUPERVISED = 2, 3
ARGUMENTS = "<12id"
_ENTRY = re.compile(rb"([^\0]*+)\0(.{8}).", re.DOTALL)


class Arguments(NamedTuple):
    dim: int
    window: int = 5
    epochs: int = 5
    min_count: int = 1
    negatives: int = 5
    word_ngrams: int = 1
    loss: int = NEGATIVE_SAMPLING
    model: int = _SKIPGRAM
    buckets: int = 0
    shortest: int = 0
    longest: int = 0
    rate_interval: int = 100
    sample: float = 1e-4


class Cursor:
    def __init__(self, source: Input) -> None:
        self._name, self._data, self._place = source.name, source.whole(), 0
        self.has_magic = self._data[:4] == MAGIC
        """The oldest files lack it, and also the byte that says whether a matrix is quantised."""

    def broken(self, where: str) -> WvError:
        return WvError(f"{self._name}: this fastText file is cut off or corrupt in its {where}")

    def take(self, size: int, where: str) -> memoryview:
        if not 0 <= size <= len(self._data) - self._place:
            raise self.broken(where)
        self._place += size
        return self._data[self._place - size : self._place]

    def numbers(self, layout: str, where: str) -> tuple[int, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout), where))

    def dictionary(self, size: int) -> tuple[list[bytes], Longs]:
        words, counts = [], []
        for _ in range(size):
            if (entry := _ENTRY.match(self._data, self._place)) is None:
                raise self.broken("dictionary")
            words.append(entry[1])
            counts.append(entry[2])
            self._place = entry.end()
        return words, np.frombuffer(b"".join(counts), "<i8")

    def matrix(self, dim: int, where: str) -> Floats:
        rows, columns = self.numbers("<2q", where)
        if columns != dim or dim < 1:
            raise self.broken(where)
        return np.frombuffer(self.take(4 * rows * dim, where), "<f4").reshape(rows, dim)


class Head(NamedTuple):
    arguments: Arguments
    entries: list[bytes]
    """The words, and then any labels."""
    counts: Longs
    word_count: int
    kept_buckets: Ids | None
    """After pruning, the buckets, and below them their new numbers."""
    ngram_lengths: tuple[int, int] | None


def is_supervised(source: Input) -> bool:
    """Without consuming anything."""
    start, size = 8 * (source.peek(4) == MAGIC), struct.calcsize(ARGUMENTS)
    data = source.peek(start + size)[start:]
    return len(data) == size and Arguments(*struct.unpack(ARGUMENTS, data)).model == SUPERVISED


def read_head(source: Input, cursor: Cursor) -> Head:
    version = cursor.numbers("<2i", "header")[1] if cursor.has_magic else 0
    if version > VERSION:
        raise WvError(
            f"{source.name}: fastText format {version} is newer than wv reads ({VERSION})"
        )
    given = Arguments(*cursor.numbers(ARGUMENTS, "header"))
    size, words, _, _ = cursor.numbers("<3iq", "header")
    kept = cursor.numbers("<q", "header")[0] if cursor.has_magic else -1
    entries, counts = cursor.dictionary(size)
    pairs = np.frombuffer(cursor.take(8 * max(0, kept), "dictionary"), "<i4").reshape(-1, 2).T
    # Before version 12 a classifier recorded n-gram lengths that it did not use.
    has_ngrams = not (version < VERSION and given.model == SUPERVISED) and given.buckets > 0
    has_ngrams = has_ngrams and given.longest >= max(1, given.shortest)
    if not 0 <= words <= size or (has_ngrams and given.longest > LONGEST_NGRAM):
        raise cursor.broken("header")
    lengths = (max(1, given.shortest), given.longest) if has_ngrams else None
    return Head(given, entries, counts, words, None if kept < 0 else pairs, lengths)
