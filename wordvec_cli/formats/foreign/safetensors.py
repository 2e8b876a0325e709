"""The one matrix in a safetensors file that another program wrote."""

import json
import math

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.container import LENGTH_BYTES, header_of, is_container, is_foreign
from wordvec_cli.formats.foreign.records import listing
from wordvec_cli.formats.foreign.rows import as_stored, labelled_vectors
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import Input

# numpy has no bfloat16, which is the upper half of a float32.
_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "I8": "i1"}


def recognizes(source: Input) -> bool:
    return is_container(source) and is_foreign(source)


def read(source: Input, labels: Labels) -> VectorSet:
    name, header = source.name, header_of(source)
    data = source.whole()[LENGTH_BYTES + len(header) :]
    try:
        tensors = {key: one for key, one in json.loads(header).items() if key != "__metadata__"}
        key = _only_matrix([key for key in tensors if len(tensors[key]["shape"]) == 2], name)
        dtype, shape, (first, end) = (
            tensors[key][one] for one in ("dtype", "shape", "data_offsets")
        )
        if dtype not in _DTYPES:
            raise WvError(f"{name}: its matrix is {dtype}; wv reads {', '.join(_DTYPES)}")
        size = math.prod(shape) * np.dtype(_DTYPES[dtype]).itemsize
        if min(*shape, first) < 0 or not first + size == end <= len(data):
            raise ValueError
        matrix = np.frombuffer(data[first:end], _DTYPES[dtype]).reshape(shape)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise WvError(
            f"{name}: this safetensors file is cut off or corrupt; copy it again"
        ) from None
    if others := [one for one in tensors if one != key]:
        progress.note(f"{name}: the vectors are {quoted(key)}; left out: {listing(others)}")
    if dtype == "BF16":
        matrix = (matrix.astype(np.uint32) << 16).view(np.float32)
    return labelled_vectors(as_stored(matrix), labels, name)


def _only_matrix(matrices: list[str], name: str) -> str:
    if not matrices:
        raise WvError(f"{name} is another program's safetensors file, and holds no matrix")
    if len(matrices) > 1:
        likeliest = next((key for key in matrices if "embed" in key or "wte" in key), matrices[0])
        raise WvError(
            f"{name} is another program's safetensors file, with {len(matrices):,} matrices; take "
            'one out with: python -c "import numpy; from safetensors.numpy import load_file; '
            f"numpy.save('vectors.npy', load_file({name!r})[{likeliest!r}])\""
        )
    return matrices[0]
