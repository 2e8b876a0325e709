"""Holding BLAS to one thread, and giving the program that called wv its own setting back."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from threading import Lock
from typing import Any

from threadpoolctl import OpenBLASController, ThreadpoolController

_lock = Lock()
_holders = 0
_restoring_for_all = ExitStack()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Where calls overlap, a setting of the whole process is restored by the last to end."""
    global _holders
    libraries = _libraries(len(sys.modules))
    with ExitStack() as restoring:
        with _lock:
            _holders += 1
            restoring.callback(_leave)
            # Not only for the first holder: an import since then may have brought another BLAS.
            for library in libraries:
                if (threads := library.num_threads) != 1:
                    stack = restoring if _is_set_by_thread(library) else _restoring_for_all
                    stack.callback(_set_threads, library, threads)
                    _set_threads(library, 1)
        yield


@lru_cache(maxsize=1)
def _libraries(modules: int) -> list[Any]:
    """Finding them takes longer than a search, and only an import can bring another."""
    return ThreadpoolController().lib_controllers


def _leave() -> None:
    global _holders
    with _lock:
        _holders -= 1
        if not _holders:
            _restoring_for_all.close()


def _is_set_by_thread(library: Any) -> bool:
    if library.internal_api == "openblas":
        return library.threading_layer == "openmp"
    return library.internal_api in ("openmp", "mkl")


def _set_threads(library: Any, threads: int) -> None:
    # threadpoolctl ignores every thread but the one that set OpenBLAS first, until that lets go.
    OpenBLASController.clear_controlling_thread(force=True)
    library.set_num_threads(threads)
    OpenBLASController.clear_controlling_thread()
