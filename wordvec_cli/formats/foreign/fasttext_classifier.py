"""fastText's supervised models, as .bin or as quantised .ftz."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.classifiers import FastTextClassifier
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.fasttext_layout import SUPERVISED, Cursor, read_head
from wordvec_cli.streams.inputs import Input

_LOSSES: dict[int, Any] = {1: "hs", 2: "ns", 3: "softmax", 4: "ova"}
_CENTROIDS = 256
_LONGEST_WORD_NGRAM = 100


class _Matrix(NamedTuple):
    size: int
    rows: Callable[[Longs], Floats]


def read(source: Input) -> FastTextClassifier:
    cursor = Cursor(source)
    head = read_head(source, cursor)
    given, words, labels = head.arguments, head.word_count, len(head.entries) - head.word_count
    if given.model != SUPERVISED:
        raise WvError(f"{source.name} holds fastText's word vectors, and no classifier")
    is_quantised = cursor.has_magic and cursor.numbers("?", "input matrix")[0]
    inputs = _matrix(cursor, given.dim, is_quantised, "input matrix")
    has_flag = cursor.has_magic and cursor.numbers("?", "output matrix")[0]
    outputs = _matrix(cursor, given.dim, is_quantised and has_flag, "output matrix")

    kept, buckets = head.kept_buckets, given.buckets
    if kept is not None:
        kept = kept[:, np.argsort(kept[0])]
        buckets = inputs.size - words
        if not (kept[1].min(initial=0) >= 0 and kept[1].max(initial=-1) < buckets):
            raise cursor.broken("dictionary")
    is_sound = given.loss in _LOSSES and given.word_ngrams <= _LONGEST_WORD_NGRAM and buckets >= 0
    if not (is_sound and inputs.size == words + buckets and 0 < labels == outputs.size):
        raise cursor.broken("header")
    if not np.isfinite(output_rows := outputs.rows(np.arange(labels))).all():
        raise cursor.broken("output matrix")
    names = [label.removeprefix(b"__label__") for label in head.entries[words:]]
    return FastTextClassifier(
        labels=Vocabulary.of(names, head.counts[words:]),
        words=Vocabulary.of(head.entries[:words], head.counts[:words]),
        input_rows=inputs.rows,
        outputs=output_rows,
        loss=_LOSSES[given.loss],
        buckets=given.buckets,
        kept_buckets=kept,
        ngram_lengths=head.ngram_lengths,
        word_ngrams=given.word_ngrams if given.buckets > 0 else 1,
        name=source.name,
    )


def _matrix(cursor: Cursor, dim: int, is_quantised: int, where: str) -> _Matrix:
    if not is_quantised:
        matrix = cursor.matrix(dim, where)
        return _Matrix(len(matrix), matrix.__getitem__)
    has_norms, size, columns, code_bytes = cursor.numbers("<?2qi", where)
    if columns != dim:
        raise cursor.broken(where)
    directions = _product_codes(cursor, cursor.take(code_bytes, where), size, dim, where)
    if not has_norms:
        return _Matrix(size, directions)
    norms = _product_codes(cursor, cursor.take(size, where), size, 1, where)
    return _Matrix(size, lambda ids: directions(ids) * norms(ids))


def _product_codes(
    cursor: Cursor, data: memoryview, size: int, dim: int, where: str
) -> Callable[[Longs], Floats]:
    """A row is cut into parts, each of which names a centroid. The last part may be shorter."""
    columns, parts, width, last = cursor.numbers("<4i", where)
    is_whole = columns == dim == (parts - 1) * width + last and 0 < last <= width
    if not (is_whole and parts > 0 and len(data) == size * parts):
        raise cursor.broken(where)
    numbers = np.frombuffer(cursor.take(4 * dim * _CENTROIDS, where), "<f4")
    pieces = np.split(numbers, np.arange(1, parts) * width * _CENTROIDS)
    centroids = np.hstack([piece.reshape(_CENTROIDS, -1) for piece in pieces])
    codes, part_of = np.frombuffer(data, np.uint8).reshape(size, parts), np.arange(dim) // width
    return lambda ids: centroids[codes[ids][:, part_of], np.arange(dim)]
