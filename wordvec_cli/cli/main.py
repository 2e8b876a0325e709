"""The entry point, and the one boundary at which failures become messages and exit statuses."""

import gc
import os
import signal
import sys
from contextlib import suppress
from types import FrameType
from typing import NoReturn


def main() -> NoReturn:
    _stand_in_for_closed_streams()
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _unwind)
    # wv shares out its own work. Starting a BLAS thread for every core would only delay it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # OpenMP threads that spin while they wait make t-SNE ten times slower on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    # Importing numba makes many objects and no garbage, so the collector should run rarely.
    gc.set_threshold(200_000)
    try:
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except SystemExit as request:
        status = request.code if isinstance(request.code, int) else int(bool(request.code))
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Every file is closed by now. Python's own exit would spend 0.1 s dismantling numba, and wait
    # for any thread that is still compiling.
    os._exit(status)


def _stand_in_for_closed_streams() -> None:
    """Else the next file that is opened takes the descriptor, and with it the notes or results.

    Each opening gets the lowest free number, so the order matters.
    """
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_RDONLY))
    if sys.stdout is None:
        # Writing to the reading end of a pipe fails, so results cannot vanish unnoticed.
        reading_end, writing_end = os.pipe()
        os.close(writing_end)
        sys.stdout = os.fdopen(reading_end, "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="backslashreplace")


def _unwind(number: int, _: FrameType | None) -> None:
    """Leave through the `with` blocks, which remove unfinished files."""
    raise SystemExit(128 + number)


def run(arguments: list[str]) -> int:
    """Carry out a command line, and return its exit status."""
    import typer

    from wordvec_cli.cli.app import make_app
    from wordvec_cli.cli.messages import report_error
    from wordvec_cli.errors import ReaderLeft, UsageError, WvError, describe_failure

    try:
        arguments = arguments or ["--help"]
        return int(make_app(arguments)(arguments, prog_name="wv", standalone_mode=False) or 0)
    except ReaderLeft:
        return 0
    except typer.Abort:
        return 128 + signal.SIGINT
    except typer.TyperException as error:
        report_error(error.format_message())
        return error.exit_code
    except WvError as error:
        report_error(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except (OSError, MemoryError) as error:
        report_error(describe_failure(error))
    return 1
