"""A long sequence of ids, in memory while it is small and in a temporary file beyond that."""

import tempfile
from threading import Lock
from types import TracebackType
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.errors import WvError

_MEMORY_BYTES = 16 << 20
_ID_BYTES = 4


class Spool:
    """Threads may share one. Its file has no name, so nothing is left however the process ends.

    It is read rather than mapped, because mapped pages count as the process's memory.
    """

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        self._lock = Lock()
        self._length = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        try:
            self._file.close()
        except OSError:
            # Closing flushes, and would repeat the error of a full disk.
            if kind is None:
                raise

    def __len__(self) -> int:
        return self._length

    def append(self, ids: NDArray[np.int32]) -> None:
        self.write(self._length, ids)

    def write(self, start: int, ids: NDArray[np.int32]) -> None:
        with self._lock:
            try:
                self._file.seek(start * _ID_BYTES)
                self._file.write(ids.data)
                self._file.flush()
            except OSError as error:
                raise WvError(
                    f"{tempfile.gettempdir()}: cannot hold the encoded corpus: {error.strerror}; "
                    "set TMPDIR to a folder with more room"
                ) from error
            self._length = max(self._length, start + ids.size)

    def read(self, start: int, end: int) -> NDArray[np.int32]:
        ids = np.empty(min(end, self._length) - start, np.int32)
        with self._lock:
            self._file.seek(start * _ID_BYTES)
            self._file.readinto(ids.data)
        return ids

    def truncate(self, length: int) -> None:
        self._file.truncate(length * _ID_BYTES)
        self._length = length
