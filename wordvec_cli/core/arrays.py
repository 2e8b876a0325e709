"""Array types, and allocation for the large arrays that kernels walk at random."""

import math
import mmap
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordvec_cli.errors import WvError
from wordvec_cli.limits import usable_memory
from wordvec_cli.progress import byte_size

Bytes = NDArray[np.uint8]
Ids = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

_CACHE_LINE = 64
_MAPPED_AROUND = 2 << 20


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line. Pages cost memory only once they are written."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def forget_pages(piece: NDArray[Any]) -> None:
    """Let go of a piece of a mapped file, whose pages would count as the process's memory."""
    owner: Any = piece
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.obj if isinstance(owner, memoryview) else owner.base
    # Only a read-only mapping is sure to give the same bytes again.
    is_mapped = isinstance(owner, mmap.mmap) and memoryview(owner).readonly
    if is_mapped and hasattr(mmap, "MADV_DONTNEED") and piece.size and piece.flags.c_contiguous:
        start = piece.ctypes.data - np.frombuffer(owner, np.uint8).ctypes.data
        # The system maps the pages around one that is read, some of which were let go before.
        first = max(0, start - _MAPPED_AROUND) // mmap.PAGESIZE * mmap.PAGESIZE
        owner.madvise(mmap.MADV_DONTNEED, first, start + piece.nbytes - first)


def check_memory(needed: int, what: str, remedy: str) -> None:
    """Refuse a job that cannot fit, which the system would otherwise kill without a word."""
    limit = usable_memory()
    if needed > limit:
        raise WvError(
            f"{what} needs {byte_size(needed)} of memory, and there is {byte_size(limit)}; {remedy}"
        )
