"""A long array, in memory while it is small and in a temporary file beyond that."""

import io
import mmap
import tempfile
import weakref
from collections.abc import Iterable
from contextlib import suppress
from threading import Lock
from typing import IO, Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordvec_cli.errors import WvError
from wordvec_cli.streams.inputs import MemoryPath

_MEMORY_BYTES = 4 << 20


class Spool:
    """Threads may share one. Its file has no name, so nothing is left however the process ends.

    It is read rather than mapped, because mapped pages count as the process's memory.
    """

    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype = np.dtype(dtype)
        self._file = tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)
        self._lock = Lock()
        self._length = 0

    def __len__(self) -> int:
        return self._length

    @property
    def shape(self) -> tuple[int]:
        return (self._length,)

    def __getitem__(self, span: slice) -> NDArray[Any]:
        start, end, _ = span.indices(self._length)
        items = np.empty(end - start, self.dtype)
        with self._lock:
            self._file.seek(start * self.dtype.itemsize)
            self._file.readinto(items.data)
        return items

    def append(self, items: NDArray[Any]) -> None:
        self.write(self._length, items)

    def write(self, start: int, items: NDArray[Any]) -> None:
        with self._lock:
            try:
                self._file.seek(start * self.dtype.itemsize)
                self._file.write(np.ascontiguousarray(items, self.dtype).ravel().data)
                self._file.flush()
            except OSError as error:
                raise WvError(
                    f"{tempfile.gettempdir()}: cannot hold wv's temporary data: {error.strerror}; "
                    "set TMPDIR to a folder with more room"
                ) from error
            self._length = max(self._length, start + items.size)

    def mapped(self) -> NDArray[Any]:
        """All of it as an array that cannot be changed, and that may be larger than memory."""
        if self._length * self.dtype.itemsize <= _MEMORY_BYTES:
            return self[:]
        return np.frombuffer(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ), self.dtype)

    def truncate(self, length: int) -> None:
        self._file.truncate(length * self.dtype.itemsize)
        self._length = length


def _discard(file: IO[bytes]) -> None:
    # Closing flushes, and would repeat the error of a full disk.
    with suppress(OSError):
        file.close()


class _Reader(io.RawIOBase):
    def __init__(self, spool: Spool) -> None:
        self._spool, self._place = spool, 0

    def read(self, size: int = -1) -> bytes:
        data = self._spool[self._place : None if size < 0 else self._place + size].tobytes()
        self._place += len(data)
        return data


def spooled_file(name: str, pieces: Iterable[bytes | memoryview]) -> MemoryPath:
    spool = Spool(np.uint8)
    for piece in pieces:
        spool.append(np.frombuffer(piece, np.uint8))
    return MemoryPath(name, lambda: cast(IO[bytes], _Reader(spool)), len(spool))
