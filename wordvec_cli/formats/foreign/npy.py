"""A plain matrix in numpy's format."""

import io
import math
from collections.abc import Iterable
from tokenize import TokenError

import numpy as np

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.rows import as_stored, labelled_vectors, row_blocks
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_LONGEST_HEADER = 1 << 14


def read(source: Input, labels: Labels) -> VectorSet:
    head, npy = io.BytesIO(source.peek(_LONGEST_HEADER)), np.lib.format
    try:
        is_first_version = npy.read_magic(head) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, is_by_columns, dtype = read_header(head)
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise WvError(f"{source.name}: its .npy header is corrupt: {error}") from None
    if len(shape) != 2 or min(shape) < 1 or dtype.kind not in "fiu":
        raise WvError(
            f"{source.name}: vectors are a matrix of numbers, not {dtype} of shape {shape}"
        )
    data, size = source.whole()[head.tell() :], math.prod(shape) * dtype.itemsize
    if len(data) != size:
        raise WvError(
            f"{source.name}: its header promises {size:,} bytes of numbers, but it has "
            f"{len(data):,}; it is cut off, or the header is wrong"
        )
    matrix = np.frombuffer(data, dtype).reshape(shape, order="F" if is_by_columns else "C")
    return labelled_vectors(as_stored(matrix), labels, source.name)


def write_blocks(
    blocks: Iterable[Floats], shape: tuple[int, int], output: Output, dtype: str = "<f4"
) -> None:
    np.lib.format.write_array_header_1_0(
        output, {"descr": dtype, "fortran_order": False, "shape": shape}
    )
    output.write_all(np.ascontiguousarray(rows, dtype).data for rows in blocks)


def write(vectors: VectorSet, output: Output) -> None:
    dtype = "<f2" if vectors.storage.dtype == "float16" else "<f4"
    blocks = (rows for _, rows in row_blocks(vectors))
    write_blocks(blocks, (len(vectors.words), vectors.dim), output, dtype)
