"""Other tools' sparse matrices: SciPy's .npz, Matrix Market, GloVe's records, and TSV."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
import scipy.io
import scipy.sparse

from wordvec_cli.core.matrix import Cells, Matrix, bad_count
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.formats.labels import Labels, check_keys
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("count", "<f8")])
# A header must not make wv allocate for rows that the file could not fill.
_SPARE_ROWS = 1 << 20
_SHORTEST_ENTRY = 2
_LIBRARY_ERRORS = (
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


def read_npz(source: Input, labels: Labels) -> Matrix:
    try:
        stream = source.seekable()
        with np.load(stream) as arrays:
            words, contexts = (_stored_labels(arrays, side) for side in ("words", "contexts"))
        stream.seek(0)
        cells = scipy.sparse.load_npz(stream)
        if hasattr(cells, "check_format"):
            cells.check_format(full_check=True)
    except _LIBRARY_ERRORS as error:
        raise WvError(f"{source.name}: not a sound SciPy sparse matrix: {error}") from None
    return _labelled(cells, labels, source.name, words, contexts)


def _stored_labels(arrays: Any, side: str) -> Vocabulary | None:
    if side not in arrays or f"{side}_counts" not in arrays:
        return None
    words, counts = arrays[side].tobytes().split(b"\n"), arrays[f"{side}_counts"].astype(np.int64)
    if counts.shape != (len(set(words)),) or len(counts) != len(words):
        raise ValueError(f"its {side} do not match their counts")
    return Vocabulary.of(words, counts)


def read_mtx(source: Input, labels: Labels) -> Matrix:
    data = bytes(source.whole())
    try:
        entries = scipy.io.mminfo(io.BytesIO(data))[2]
        if entries * _SHORTEST_ENTRY > 2 * len(data):
            raise ValueError(f"its header promises {entries:,} entries, more than it can hold")
        cells = scipy.sparse.coo_array(scipy.io.mmread(io.BytesIO(data)))
    except _LIBRARY_ERRORS as error:
        raise WvError(f"{source.name}: not a sound Matrix Market file: {error}") from None
    return _labelled(cells, labels, source.name)


def read_records(source: Input, labels: Labels) -> Matrix:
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
    return _labelled(cells, Labels(), source.name, words, contexts)


def _labelled(
    cells: Any,
    labels: Labels,
    name: str,
    words: Vocabulary | None = None,
    contexts: Vocabulary | None = None,
) -> Matrix:
    given_words, given_contexts = labels.read()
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


def _whole(matrix: Matrix) -> Any:
    return matrix.cells.band(slice(0, len(matrix.words))).to_scipy(len(matrix.contexts))


def write_npz(matrix: Matrix, output: Output) -> None:
    """What `scipy.sparse.save_npz` writes, and the labels beside it, which `load_npz` ignores."""
    cells = _whole(matrix)
    arrays = {name: getattr(cells, name) for name in ("data", "indices", "indptr", "shape")}
    arrays |= {"format": b"csr", "_is_array": True}
    for side, words in {"contexts": matrix.contexts, "words": matrix.words}.items():
        if side == "words" or words is not matrix.words:
            check_keys(words, b"\n", "an .npz file")
            arrays[side] = np.frombuffer(b"\n".join(words.encoded()), np.uint8)
            arrays[f"{side}_counts"] = words.counts
    with zipfile.ZipFile(output, "w") as archive:  # type: ignore[call-overload]
        for name, array in arrays.items():
            # A ZipInfo of our own carries no date, so a rerun gives the same bytes.
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array))


def _cell_lines(
    matrix: Matrix, words: list[bytes], contexts: list[bytes], line: bytes
) -> Iterator[bytes]:
    row_names, column_names = np.array(words, object), np.array(contexts, object)
    for band in filter(lambda band: len(band.values), matrix.cells.bands()):
        text = orjson.dumps(band.values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
        counts = text.replace(b".0,", b",").split(b",")[:-1]
        cells = zip(row_names[band.row_ids()], column_names[band.columns], counts, strict=True)
        yield b"".join([line % cell for cell in cells])


def write_tsv(matrix: Matrix, output: Output) -> None:
    for side in (matrix.words, matrix.contexts):
        check_keys(side, b"\t\n\r", "TSV")
    output.write_all(
        _cell_lines(matrix, matrix.words.encoded(), matrix.contexts.encoded(), b"%b\t%b\t%b\n")
    )


def write_mtx(matrix: Matrix, output: Output) -> None:
    shape = len(matrix.words), len(matrix.contexts)
    output.write(
        b"%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n" % (*shape, len(matrix.cells))
    )
    rows, columns = (Vocabulary.numbered(size, 1).encoded() for size in shape)
    output.write_all(_cell_lines(matrix, rows, columns, b"%b %b %b\n"))


def write_records(matrix: Matrix, output: Output) -> None:
    for band in matrix.cells.bands():
        fields: list[Any] = [band.row_ids() + 1, band.columns + 1, band.values]
        output.write(np.rec.fromarrays(fields, dtype=_RECORD).tobytes())


READERS = {"npz": read_npz, "mtx": read_mtx, "glove-records": read_records}
WRITERS = {"npz": write_npz, "mtx": write_mtx, "tsv": write_tsv, "glove": write_records}
