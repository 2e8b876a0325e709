"""The container of every file that wv owns: a safetensors file that ends in its own SHA-256.

The layout is simple enough to write and map directly, which the safetensors library cannot do
without copying the data or replacing a pipe.
"""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import forget_pages
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, canonical_json
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output
from wordvec_cli.streams.spool import Spool

Tensor = NDArray[Any] | Spool


class FileKind(NamedTuple):
    version: int
    """The newest format version."""
    called: str
    made_by: str
    reader: str | None
    """A function under `formats.own` that takes a Container."""


KINDS = {
    "vectors": FileKind(4, "vectors", "`wv train` makes those", "vectors:vectors_from"),
    "matrix": FileKind(4, "a matrix of counts", "`wv cooc` makes one", "matrices:matrix_from"),
    "map": FileKind(1, "a map", "`wv align` makes one", "maps:map_from"),
    "classifier": FileKind(1, "a classifier", "`wv classify train` makes one", None),
    "answers": FileKind(1, "a teacher's answers", "`wv distill` keeps those", None),
    "checkpoint": FileKind(2, "a checkpoint", "give --checkpoint an empty folder", None),
}

_DTYPES: dict[str, np.dtype[Any]] = {
    name: np.dtype(code)
    for name, code in {
        "F64": "<f8",
        "I64": "<i8",
        "F32": "<f4",
        "I32": "<i4",
        "F16": "<f2",
        "I8": "i1",
        "U8": "u1",
    }.items()
}
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
LENGTH_BYTES, _DIGEST_BYTES, _ALIGNMENT = 8, 32, 64
_LONGEST_HEADER = 16 << 20
_PIECE_BYTES = 1 << 20


@dataclass(frozen=True)
class Container:
    name: str
    kind: str
    metadata: dict[str, Any]
    tensors: dict[str, NDArray[Any]]
    data: memoryview
    """The whole file."""

    def corrupt(self, cause: str) -> WvError:
        return _corrupt(self.name, cause)

    def expect(self, kind: str) -> None:
        if self.kind != kind:
            found, wanted = KINDS[self.kind], KINDS[kind]
            raise WvError(
                f"{self.name} holds {found.called}, not {wanted.called}; {wanted.made_by}"
            )

    def tensor(self, name: str, dtypes: str, *shape: int | None) -> NDArray[Any]:
        """A tensor, checked against some safetensors dtypes and a shape in which None is free."""
        found = self.tensors.get(name)
        if (
            found is None
            or _DTYPE_NAMES[found.dtype] not in dtypes.split()
            or len(shape) != found.ndim
            or any(
                size not in (None, actual) for size, actual in zip(shape, found.shape, strict=True)
            )
        ):
            raise self.corrupt(f"its {name} tensor is missing or has the wrong shape")
        return found

    def entry(self, name: str, *kinds: type | None) -> Any:
        """A metadata value, checked against the types that it may have."""
        value = self.metadata.get(name)
        if (None if value is None else type(value)) not in kinds:
            raise self.corrupt(f"its {name} entry is missing or malformed")
        return value

    def provenance(self) -> list[Step]:
        steps: list[Step] = self.entry("provenance", list)
        expected = {"command": str, "options": dict, "input_sha256": str}
        for step in steps:
            if not isinstance(step, dict) or {k: type(v) for k, v in step.items()} != expected:
                raise self.corrupt("its provenance is malformed")
        return steps

    def verify(self) -> None:
        digest = hashlib.sha256()
        for start in range(0, len(self.data) - _DIGEST_BYTES, _PIECE_BYTES):
            piece = self.data[:-_DIGEST_BYTES][start : start + _PIECE_BYTES]
            digest.update(piece)
            forget_pages(np.frombuffer(piece, np.uint8))
        if digest.digest() != self.data[-_DIGEST_BYTES:]:
            raise self.corrupt("its contents do not match its digest")


def _corrupt(name: str, cause: str) -> WvError:
    return WvError(f"{name}: the file is corrupt: {cause}; copy or make it again")


def _truncated(name: str, size: int, expected: int) -> WvError:
    return WvError(
        f"{name}: the file is truncated: it has {size:,} of {expected:,} bytes; "
        "copy or make it again"
    )


def write_container(
    output: Output, kind: str, metadata: Mapping[str, Any], tensors: Mapping[str, Tensor]
) -> None:
    digest = hashlib.sha256()
    entry = canonical_json({"kind": kind, "version": KINDS[kind].version, **metadata}).decode()
    with Workers(1) as hasher:
        for piece in safetensors_pieces(tensors, {"wv": entry}, has_digest=True):
            hashing = hasher.start(partial(digest.update, piece))
            output.write(piece)
            hashing.result()
    output.write(digest.digest())


def safetensors_pieces(
    tensors: Mapping[str, Tensor],
    metadata: Mapping[str, str] | None = None,
    has_digest: bool = False,
) -> Iterator[bytes | memoryview]:
    """With `has_digest`, the header promises one, which the caller must append."""
    # safetensors allows no gaps, so only this order keeps every tensor aligned.
    ordered = sorted(tensors.items(), key=lambda item: -item[1].dtype.itemsize)
    header: dict[str, Any] = {"__metadata__": metadata} if metadata else {}
    size = 0
    for name, tensor in [*ordered, *[("sha256", np.empty(_DIGEST_BYTES, np.uint8))] * has_digest]:
        place = [size, size := size + math.prod(tensor.shape) * tensor.dtype.itemsize]
        header[name] = dict(
            dtype=_DTYPE_NAMES[tensor.dtype], shape=tensor.shape, data_offsets=place
        )
    text = canonical_json(header)
    text += b" " * (-(LENGTH_BYTES + len(text)) % _ALIGNMENT)
    yield len(text).to_bytes(LENGTH_BYTES, "little") + text
    for _, tensor in ordered:
        step = max(1, _PIECE_BYTES // (math.prod(tensor.shape[1:]) * tensor.dtype.itemsize))
        for start in range(0, len(tensor), step):
            piece = tensor[start : start + step]
            yield np.ascontiguousarray(piece).data
            forget_pages(piece)


def is_container(source: Input) -> bool:
    """Text holds no NUL, and other binary formats have no brace in the ninth place."""
    start = source.peek(LENGTH_BYTES + 1)
    return start[4:8] == bytes(4) and start[8:] in (b"{", b"")


def is_foreign(source: Input) -> bool:
    """Whether another program wrote a container. Damage leaves one of wv's two marks."""
    header = header_of(source)
    return b'"wv":' not in header and b'"sha256":{' not in header


def header_of(source: Input) -> bytes:
    """Without consuming anything."""
    start = LENGTH_BYTES + int.from_bytes(source.peek(LENGTH_BYTES), "little")
    if start > _LONGEST_HEADER:
        raise _corrupt(source.name, "its header is too long")
    head = source.peek(start)
    if len(head) < start:
        raise _truncated(source.name, len(head), start)
    return head[LENGTH_BYTES:]


def kind_of(source: Input) -> str:
    """Without consuming anything."""
    return _read_header(source)[1]["kind"]


def version_of(source: Input) -> int:
    """Without consuming anything."""
    return int(_read_header(source)[1]["version"])


def _read_header(source: Input) -> tuple[int, dict[str, Any], "_Layout"]:
    if is_foreign(source):
        raise WvError(f"{source.name}: a safetensors file that wv did not write; see `wv info`")
    header = header_of(source)
    return LENGTH_BYTES + len(header), *_parse_header(header, source.name)


def read_container(source: Input) -> Container:
    """Map a plain file, reading only its header. A pipe or an archive is read whole."""
    name, (start, metadata, layout) = source.name, _read_header(source)
    size = start + max(end for _, _, _, end in layout.values())
    data = source.whole()
    if len(data) < size:
        raise _truncated(name, len(data), size)
    if len(data) > size:
        raise _corrupt(name, "other data follows its end")
    tensors = {
        key: np.frombuffer(data[start + first : start + end], dtype).reshape(shape)
        for key, (dtype, shape, first, end) in layout.items()
    }
    return Container(name, metadata["kind"], metadata, tensors, data)


_Layout = dict[str, tuple["np.dtype[Any]", list[int], int, int]]


def _parse_header(text: bytes, name: str) -> tuple[dict[str, Any], _Layout]:
    try:
        header = json.loads(text)
        metadata = json.loads(header.pop("__metadata__")["wv"])
        kind, version = metadata["kind"], metadata["version"]
        if kind not in KINDS or version > KINDS[kind].version:
            raise WvError(
                f"{name}: a newer wv wrote it ({kind} format version {version}); upgrade wv"
            )
        layout: _Layout = {}
        for key, tensor in header.items():
            dtype, shape, (first, end) = (
                _DTYPES[tensor["dtype"]],
                tensor["shape"],
                tensor["data_offsets"],
            )
            sizes = [*shape, first, end, version]
            if len(shape) > 2 or not all(type(size) is int and 0 <= size < 2**56 for size in sizes):
                raise ValueError
            if end - first != math.prod(shape) * dtype.itemsize or first % dtype.itemsize:
                raise ValueError
            layout[key] = dtype, shape, first, end
        spans = sorted((first, end) for _, _, first, end in layout.values())
        if [first for first, _ in spans] != [0, *(end for _, end in spans[:-1])]:
            raise ValueError
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise _corrupt(name, "its header is malformed") from None
    return metadata, layout
