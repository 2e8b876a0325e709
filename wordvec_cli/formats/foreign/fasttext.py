"""fastText's .bin files, with their character n-grams."""

import re
import struct
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.parameters import LONGEST_NGRAM
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.rows import keyed_vectors, row_blocks
from wordvec_cli.formats.labels import Labels, check_keys
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_MAGIC = struct.pack("<i", 793712314)
_VERSION = 12
_NEGATIVE_SAMPLING, _SOFTMAX = 2, 3
_SKIPGRAM, _SUPERVISED = 2, 3
_ARGUMENTS = "<12id"
_ENTRY = re.compile(rb"([^\0]*+)\0(.{8}).", re.DOTALL)
_WORDS_AT_ONCE = 2048


class _Arguments(NamedTuple):
    dim: int
    window: int = 5
    epochs: int = 5
    min_count: int = 1
    negatives: int = 5
    word_ngrams: int = 1
    loss: int = _NEGATIVE_SAMPLING
    model: int = _SKIPGRAM
    buckets: int = 0
    shortest: int = 0
    longest: int = 0
    rate_interval: int = 100
    sample: float = 1e-4


class _Cursor:
    def __init__(self, source: Input) -> None:
        self._name, self._data, self._place = source.name, source.whole(), 0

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


def recognizes(source: Input) -> bool:
    """The oldest files start with their arguments, and no signature."""
    start = source.peek(size := struct.calcsize(_ARGUMENTS))
    if start.startswith(_MAGIC) or len(start) < size:
        return start.startswith(_MAGIC)
    given = _Arguments(*struct.unpack(_ARGUMENTS, start))
    is_known = 1 <= given.loss <= _SOFTMAX and 1 <= given.model <= _SUPERVISED
    return is_known and given.dim > 0 and min(given.buckets, given.shortest, given.longest) >= 0


def read(source: Input, labels: Labels) -> VectorSet:
    labels.refuse(source.name)
    has_magic, cursor = source.peek(4) == _MAGIC, _Cursor(source)
    version = cursor.numbers("<2i", "header")[1] if has_magic else 0
    if version > _VERSION:
        raise WvError(
            f"{source.name}: fastText format {version} is newer than wv reads ({_VERSION})"
        )
    given = _Arguments(*cursor.numbers(_ARGUMENTS, "header"))
    size, count, _, _ = cursor.numbers("<3iq", "header")
    pruned = max(0, cursor.numbers("<q", "header")[0]) if has_magic else 0
    words, counts = cursor.dictionary(size)
    cursor.take(8 * pruned, "dictionary")
    if has_magic and cursor.numbers("?", "input matrix")[0]:
        raise WvError(
            f"{source.name} is a quantised fastText classifier (.ftz); use the model's .bin"
        )
    inputs = cursor.matrix(given.dim, "input matrix")
    cursor.take(has_magic, "output matrix")
    outputs = cursor.matrix(given.dim, "output matrix")
    if not (0 < count <= size and given.buckets >= 0 and len(inputs) == count + given.buckets):
        raise cursor.broken("header")

    # Before version 12 a classifier recorded n-gram lengths that it did not use.
    uses_ngrams = not (version < _VERSION and given.model == _SUPERVISED)
    words, matrix, subwords = words[:count], inputs[:count].copy(), None
    if uses_ngrams and given.buckets and given.longest >= max(1, given.shortest):
        if given.longest > LONGEST_NGRAM:
            raise cursor.broken("header")
        subwords = Subwords(max(1, given.shortest), given.longest, inputs[count:], given.buckets)
        _add_ngrams(matrix, words, subwords)
    vectors = keyed_vectors(words, matrix, source.name, np.maximum(counts[:count], 0))
    has_contexts = given.model != _SUPERVISED and given.loss in (_NEGATIVE_SAMPLING, _SOFTMAX)
    is_kept = has_contexts and len(outputs) == len(vectors.words) and outputs.any()
    contexts = VectorSet(vectors.words, Storage(outputs), name=source.name) if is_kept else None
    return replace(vectors, subwords=subwords, context_vectors=contexts)


def _add_ngrams(rows: Floats, words: list[bytes], subwords: Subwords) -> None:
    """A word's vector is the mean of its own row and its n-grams' rows."""
    from wordvec_cli.text.subwords import ngram_sums

    def compose(span: slice) -> None:
        sums, counts = ngram_sums(subwords, words[span])
        with np.errstate(all="ignore"):
            rows[span] = (rows[span] + sums) / (counts[:, None] + 1)

    spans = tiles(len(words), _WORDS_AT_ONCE)
    with Workers() as workers:
        deque(progress.counted(workers.map(compose, spans), "composing", spans, "words"), maxlen=0)


def write(vectors: VectorSet, output: Output) -> None:
    from wordvec_cli.text.subwords import ngram_sums

    check_keys(vectors.words, b"\0", "fastText's format")
    words, subwords, dim = vectors.words.encoded(), vectors.subwords, vectors.dim
    given = _Arguments(dim)
    if subwords is not None:
        given = given._replace(
            buckets=subwords.buckets, shortest=subwords.shortest, longest=subwords.longest
        )
    counts = np.maximum(vectors.words.counts, 1).tolist()
    output.write(_MAGIC + struct.pack("<i", _VERSION) + struct.pack(_ARGUMENTS, *given))
    output.write(struct.pack("<3i2q", len(words), len(words), 0, min(sum(counts), 2**62), -1))
    entries = zip(words, counts, strict=True)
    output.write(b"".join(word + struct.pack("<xqb", count, 0) for word, count in entries))

    output.write(struct.pack("<?2q", False, len(words) + given.buckets, dim))
    for span, rows in row_blocks(vectors):
        if subwords is not None:
            # The row that, averaged with the word's n-grams, gives its vector.
            sums, ngrams = ngram_sums(subwords, words[span])
            rows = (rows * (ngrams[:, None] + 1) - sums).astype(np.float32)
        output.write(rows.data)
    for span in tiles(given.buckets, _WORDS_AT_ONCE):
        assert subwords is not None
        output.write(subwords.rows(np.arange(span.start, span.stop)).data)

    output.write(struct.pack("<?2q", False, len(words), dim))
    has_contexts = vectors.shares_words_with_contexts
    for _, rows in row_blocks(vectors.contexts() if has_contexts else vectors):
        output.write(rows.data if has_contexts else bytes(rows.nbytes))
