"""The records that GloVe's `cooccur` writes: two ids and a count, with no header."""

from typing import Any

import numpy as np
import scipy.sparse

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.sparse import labelled_matrix
from wordvec_cli.formats.foreign.text_layout import is_binary
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("count", "<f8")])


def recognizes(source: Input) -> bool:
    start = source.peek(_RECORD.itemsize)
    if len(start) < _RECORD.itemsize or not is_binary(source):
        return False
    word, context, count = np.frombuffer(start, _RECORD).item()
    return 0 <= min(word, context) <= max(word, context) < 1 << 28 and not 0 < abs(count) < 1e-100


def read(source: Input, labels: Labels) -> Matrix:
    data = source.whole()
    if len(data) % _RECORD.itemsize:
        raise WvError(f"{source.name}: the file is truncated inside one of GloVe's 16-byte records")
    if labels.rows is None:
        raise WvError(
            f"{source.name}: GloVe's records need their vocabulary; name it with --labels"
        )
    records = np.frombuffer(data, _RECORD)
    words, contexts = labels.read()
    assert words is not None
    shape = len(words), len(contexts or words)
    for side, size in zip(("word", "context"), shape, strict=True):
        for bad in np.flatnonzero((records[side] < 1) | (records[side] > size))[:1]:
            raise WvError(
                f"{source.name}, record {bad + 1}: {side} {records[side][bad]} lies outside the "
                f"vocabulary, whose ids run from 1 to {size}"
            )
    cells = scipy.sparse.coo_array(
        (records["count"], (records["word"] - 1, records["context"] - 1)), shape
    )
    return labelled_matrix(cells, Labels(), source.name, words, contexts)


def write(matrix: Matrix, output: Output) -> None:
    for band in matrix.cells.bands():
        fields: list[Any] = [band.row_ids() + 1, band.columns + 1, band.values]
        output.write(np.rec.fromarrays(fields, dtype=_RECORD).tobytes())
