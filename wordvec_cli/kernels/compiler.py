"""How kernels are compiled and cached."""

import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import llvmlite.binding
import numba
from numba.core import event, serialize
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.codegen import get_host_cpu_features

from wordvec_cli import progress
from wordvec_cli.kernels.pipeline import Helper, KernelCompiler

CPU_FEATURES: str = (
    get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
)

# Kernels allocate nothing, so they can do without numba's runtime (`_nrt`), whose atomic
# reference counts would make threads fight over every shared array.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}

# Kernels loop over a handful of vectors at a time, where unrolling only adds set-up and remainders.
llvmlite.binding.set_option("", "-unroll-runtime=false")


def _spare_blas() -> None:
    """numba imports scipy.linalg to see if it has BLAS. That is a fifth of a small job's time."""
    probe = "scipy.linalg.cython_blas"
    if probe not in sys.modules:
        sys.modules[probe] = cast(Any, None)
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[probe]


_spare_blas()


def _fingerprint() -> str:
    digest = hashlib.sha256(CPU_FEATURES.encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


_FINGERPRINT = _fingerprint()


class _ChecksummedCode(CompileResultCacheImpl):
    """Damaged machine code can unpickle without an error, and then crash or compute nonsense."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        data = serialize.dumps(super().reduce(compiled))
        return zlib.crc32(data), data

    def rebuild(self, target_context: Any, payload: tuple[int, bytes]) -> Any:
        checksum, data = payload
        if zlib.crc32(data) != checksum:
            raise ValueError("the cached code does not match its checksum")
        return super().rebuild(target_context, pickle.loads(data))


class _DispensableCache(FunctionCache):
    """A cache that cannot be read or written costs a compilation, and never the job."""

    _impl_class = _ChecksummedCode
    _has_complained = False

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(signature, target_context)
        except Exception:  # A damaged pickle can raise anything.
            # Saving reads the index first, so a damaged one would never be replaced.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:  # The same, if the index could not be replaced.
            if not _DispensableCache._has_complained:
                _DispensableCache._has_complained = True
                progress.note(
                    f"{self.cache_path} cannot keep the kernels; "
                    "set NUMBA_CACHE_DIR to a writable folder with room"
                )


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    # numba names its cache files after the function, and misses edits to helpers in other files.
    function.__qualname__ += f"_{_FINGERPRINT}"
    compiled = numba.njit(pipeline_class=KernelCompiler, **_OPTIONS)(function)
    try:
        compiled._cache = _DispensableCache(function)
    except RuntimeError:
        _ANNOUNCER.message = (
            "compiling kernels; set NUMBA_CACHE_DIR to a writable folder to keep them"
        )
    return cast(Function, compiled)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, Helper(function, **_OPTIONS))


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """A helper that is merged into its callers, so that its vectors stay in registers."""
    return cast(Function, Helper(function, forceinline=True, **_OPTIONS))


class _Announcer(event.Listener):
    """Explains the wait, once, when a kernel is not in the cache."""

    message: str | None = "compiling kernels for this CPU; only a first run does this"

    def on_start(self, _: event.Event) -> None:
        message, self.message = self.message, None
        if message:
            progress.note(message)

    def on_end(self, _: event.Event) -> None:
        pass


_ANNOUNCER = _Announcer()
event.register("numba:compile", _ANNOUNCER)
