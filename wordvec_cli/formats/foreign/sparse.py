"""What the readers and writers of other tools' sparse matrices share."""

import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson

from wordvec_cli.core.matrix import Cells, Matrix, bad_count
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.formats.labels import Labels

# A header must not make wv allocate for rows that the file could not fill.
_SPARE_ROWS = 1 << 20
LIBRARY_ERRORS = (
    ValueError,
    TypeError,
    KeyError,
    OverflowError,
    EOFError,
    OSError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)


def labelled_matrix(
    cells: Any,
    labels: Labels,
    name: str,
    words: Vocabulary | None = None,
    contexts: Vocabulary | None = None,
) -> Matrix:
    given_words, given_contexts = labels.read(cells.shape)
    words, contexts = given_words or words, given_contexts or contexts
    if cells.ndim != 2 or cells.dtype.kind not in "biuf" or not cells.nnz:
        raise WvError(f"{name}: it holds no counts")
    height, width = cells.shape
    contexts = contexts or (words if height == width else None)
    for side, size, what in ((words, height, "rows"), (contexts, width, "columns")):
        if side is not None and len(side) != size:
            raise WvError(
                f"{name} has {size:,} {what}, but there are {len(side):,} labels for them"
            )
        if side is None and size > cells.nnz + _SPARE_ROWS:
            raise WvError(f"{name} declares {size:,} {what} for only {cells.nnz:,} cells")
    # Checked before duplicates are summed, which could hide a negative count.
    loose = cells.tocoo()
    loose.data = loose.data.astype(np.float64)
    for bad in np.flatnonzero(~((loose.data >= 0) & (loose.data < np.inf)))[:1]:
        raise bad_count(name, loose.row[bad], loose.col[bad], loose.data[bad])
    rows = loose.tocsr()
    rows.eliminate_zeros()

    def counted(side: Vocabulary | None, size: int, axis: int) -> Vocabulary:
        if side is not None and side.counts.any():
            return side
        sums = np.ceil(np.minimum(np.ravel(rows.sum(axis=axis)), 2.0**62)).astype(np.int64)
        return (side or Vocabulary.numbered(size, 0)).with_counts(sums)

    row_words = counted(words, height, 1)
    is_shared = height == width and contexts is words
    return Matrix(
        words=row_words,
        contexts=row_words if is_shared else counted(contexts, width, 0),
        cells=Cells(
            rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data, width, name
        ),
        counting={"unit": "pairs"},
        vocabulary="given",
        tokenizer=NO_TOKENIZER,
        provenance=[],
        name=name,
    )


def cell_lines(
    matrix: Matrix, words: list[bytes], contexts: list[bytes], line: bytes
) -> Iterator[bytes]:
    row_names, column_names = np.array(words, object), np.array(contexts, object)
    for band in filter(lambda band: len(band.values), matrix.cells.bands()):
        text = orjson.dumps(band.values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
        counts = text.replace(b".0,", b",").split(b",")[:-1]
        cells = zip(row_names[band.row_ids()], column_names[band.columns], counts, strict=True)
        yield b"".join([line % cell for cell in cells])
