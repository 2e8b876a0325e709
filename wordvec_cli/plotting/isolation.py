"""Borrowing matplotlib, whose settings belong to the whole process, and so to wv's caller."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

_ONE_AT_A_TIME = Lock()


@contextmanager
def default_matplotlib() -> Iterator[None]:
    """matplotlib is imported, quiet and at its defaults. Afterwards it is as the caller had it."""
    with _ONE_AT_A_TIME:
        logger = logging.getLogger("matplotlib")
        level = logger.level
        logger.setLevel(logging.ERROR)
        try:
            _import_whatever_the_backend()
            import matplotlib

            with matplotlib.rc_context():
                matplotlib.rcdefaults()
                yield
        finally:
            logger.setLevel(level)


def _import_whatever_the_backend() -> None:
    """The import fails if $MPLBACKEND names what is not installed, and wv needs no back end."""
    if "matplotlib" in sys.modules or not (backend := os.environ.get("MPLBACKEND")):
        return
    del os.environ["MPLBACKEND"]
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = backend
