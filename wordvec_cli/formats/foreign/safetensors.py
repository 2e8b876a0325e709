"""The vectors in a safetensors file that another program wrote."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.container import LENGTH_BYTES, header_of, is_container, is_foreign
from wordvec_cli.formats.foreign.records import listing
from wordvec_cli.formats.foreign.rows import as_stored, labelled_vectors
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import Input

# numpy has no bfloat16, which is the upper half of a float32.
_DTYPES = {
    "F64": "<f8",
    "F32": "<f4",
    "F16": "<f2",
    "BF16": "<u2",
    "I8": "i1",
    "I32": "<i4",
    "I64": "<i8",
}
_INPUT_EMBEDDINGS = re.compile(
    r"(^|\.)(shared|word_embeddings?|embed_tokens|tok_embeddings|token_embedding|wte|embed_in)\.weight$"
    r"|^embeddings$|^embeddings?\.weight$"
)


class Tensors:
    """Those of one file, which are mapped when they are asked for."""

    def __init__(self, source: Input) -> None:
        self._name, header = source.name, header_of(source)
        self._data = source.whole()[LENGTH_BYTES + len(header) :]
        with self._checked():
            self._entries = json.loads(header)
            self._entries.pop("__metadata__", None)
            self.ranks = {key: len(one["shape"]) for key, one in self._entries.items()}

    @contextmanager
    def _checked(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise WvError(
                f"{self._name}: this safetensors file is cut off or corrupt; copy it again"
            ) from None

    def __getitem__(self, key: str) -> NDArray[Any]:
        with self._checked():
            entry = self._entries[key]
            dtype, shape, (first, end) = entry["dtype"], entry["shape"], entry["data_offsets"]
            if dtype not in _DTYPES:
                raise WvError(f"{self._name}: its matrix is {dtype}; wv reads {', '.join(_DTYPES)}")
            size = math.prod(shape) * np.dtype(_DTYPES[dtype]).itemsize
            if min(*shape, first, 0) < 0 or not first + size == end <= len(self._data):
                raise ValueError
            tensor = np.frombuffer(self._data[first:end], _DTYPES[dtype]).reshape(shape)
        return (tensor.astype(np.uint32) << 16).view(np.float32) if dtype == "BF16" else tensor

    def vectors_key(self) -> str:
        """That of the only matrix, or else of a model's input embeddings."""
        matrices = [key for key, rank in self.ranks.items() if rank == 2]
        if not matrices:
            raise WvError(
                f"{self._name} is another program's safetensors file, and holds no matrix"
            )
        if key := matrices[0] if len(matrices) == 1 else input_embeddings(matrices):
            return key
        likeliest = next((key for key in matrices if "embed" in key), matrices[0])
        raise WvError(
            f"{self._name} is another program's safetensors file, with {len(matrices):,} matrices; "
            'take one out with: python -c "import numpy; from safetensors.numpy import load_file; '
            f"numpy.save('vectors.npy', load_file({self._name!r})[{likeliest!r}])\""
        )


def input_embeddings(keys: Iterable[str]) -> str | None:
    """Of an encoder's and a decoder's, the former."""
    found = filter(_INPUT_EMBEDDINGS.search, keys)
    return min(found, key=lambda key: ("decoder" in key, len(key), key), default=None)


def recognizes(source: Input) -> bool:
    return is_container(source) and is_foreign(source)


def read(source: Input, labels: Labels) -> VectorSet:
    tensors = Tensors(source)
    matrix = tensors[key := tensors.vectors_key()]
    if others := [one for one in tensors.ranks if one != key]:
        progress.note(f"{source.name}: the vectors are {quoted(key)}; left out: {listing(others)}")
    return labelled_vectors(as_stored(matrix), labels, source.name)
