"""SciPy's sparse matrices."""

import zipfile
from typing import Any

import numpy as np
import scipy.sparse

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.sparse import LIBRARY_ERRORS, labelled_matrix
from wordvec_cli.formats.labels import Labels, check_keys
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output


def read(source: Input, labels: Labels) -> Matrix:
    try:
        stream = source.seekable()
        with np.load(stream) as arrays:
            words, contexts = (_stored_labels(arrays, side) for side in ("words", "contexts"))
        stream.seek(0)
        cells = scipy.sparse.load_npz(stream)
        if hasattr(cells, "check_format"):
            cells.check_format(full_check=True)
    except LIBRARY_ERRORS as error:
        raise WvError(f"{source.name}: not a sound SciPy sparse matrix: {error}") from None
    return labelled_matrix(cells, labels, source.name, words, contexts)


def _stored_labels(arrays: Any, side: str) -> Vocabulary | None:
    if side not in arrays or f"{side}_counts" not in arrays:
        return None
    words, counts = arrays[side].tobytes().split(b"\n"), arrays[f"{side}_counts"].astype(np.int64)
    if counts.shape != (len(set(words)),) or len(counts) != len(words):
        raise ValueError(f"its {side} do not match their counts")
    return Vocabulary.of(words, counts)


def write(matrix: Matrix, output: Output) -> None:
    """What `scipy.sparse.save_npz` writes, and the labels beside it, which `load_npz` ignores."""
    cells = matrix.to_scipy()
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
