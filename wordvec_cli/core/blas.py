"""Holding BLAS to one thread, and giving the program that called wv its own setting back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from threadpoolctl import ThreadpoolController

_lock = Lock()
_holders = 0
_shared_limits = ExitStack()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The setting belongs to the whole process, so of calls that overlap, the last restores it."""
    global _holders
    libraries = ThreadpoolController()
    blas = libraries.select(user_api="blas")
    with _lock:
        # Not only for the first holder: an import since then may have brought another BLAS.
        if any(library["num_threads"] != 1 for library in blas.info()):
            _shared_limits.enter_context(blas.limit(limits=1))
        _holders += 1
    try:
        # OpenMP's setting belongs to the thread.
        with libraries.select(user_api="openmp").limit(limits=1):
            yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _shared_limits.close()
