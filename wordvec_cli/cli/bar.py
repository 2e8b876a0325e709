"""The progress bar. Of all the wv processes on one terminal, one at a time draws it."""

import os
import sys
from contextlib import suppress
from time import monotonic

from rich.console import Console
from rich.progress_bar import ProgressBar
from rich.table import Table

from wordvec_cli.progress import Task

_SECONDS_BETWEEN_FRAMES = 0.1


class Bar:
    """One line, drawn in a single write, so that a note from any process can replace it."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False)
        self._terminal: int | None = None
        self._drawn_at = 0.0

    def show(self, task: Task) -> None:
        if monotonic() - self._drawn_at > _SECONDS_BETWEEN_FRAMES and self._take_terminal():
            self._drawn_at = monotonic()
            with self._console.capture() as frame:
                self._console.print(_layout(task), width=self._console.width - 1)
            self._write(frame.get().rstrip("\n"))

    def hide(self) -> None:
        if self._terminal is not None:
            self._write("")
            os.close(self._terminal)
            self._terminal = None

    def _write(self, line: str) -> None:
        sys.stderr.write(f"\r{line}\x1b[K\r")
        sys.stderr.flush()

    def _take_terminal(self) -> bool:
        if self._terminal is not None:
            return True
        if sys.platform != "win32":
            import fcntl

            # A lock belongs to an opening, and the inherited one is shared by the whole pipeline.
            with suppress(OSError):
                self._terminal = os.open(os.ttyname(2), os.O_WRONLY | os.O_NOCTTY)
                try:
                    fcntl.flock(self._terminal, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    os.close(self._terminal)
                    self._terminal = None
                    return False
        self._terminal = os.dup(2) if self._terminal is None else self._terminal
        return True


def _layout(task: Task) -> Table:
    line = Table.grid(padding=(0, 2), expand=True)
    for ratio in (None, 1, None, None):
        line.add_column(ratio=ratio, no_wrap=True)
    line.add_row(task.name, ProgressBar(task.total, task.done), *task.status())
    return line
