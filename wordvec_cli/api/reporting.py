"""Showing the library's notes and progress in a notebook or a script."""

import sys
from time import monotonic

from wordvec_cli import progress
from wordvec_cli.api.public import public
from wordvec_cli.streams.terminal import printable

_SECONDS_BETWEEN_FRAMES = 0.2
_BAR_WIDTH = 20


class _LineReporter(progress.Reporter):
    """Plain text and a carriage return, which notebooks and terminals both understand."""

    def __init__(self) -> None:
        self._width, self._drawn_at = 0, 0.0

    def note(self, message: str) -> None:
        self.make_way()
        print(printable(message), file=sys.stderr, flush=True)

    def update(self, task: progress.Task) -> None:
        if monotonic() - max(self._drawn_at, task.started) >= _SECONDS_BETWEEN_FRAMES:
            filled = round(_BAR_WIDTH * min(1, task.done / task.total)) if task.total else 0
            bar = f"[{'#' * filled:<{_BAR_WIDTH}}]" if task.total else ""
            self._draw("  ".join(filter(None, [task.name, bar, *task.status()])))
            self._drawn_at = monotonic()

    def make_way(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(f"\r{line:<{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)


@public
def show_progress(shown: bool = True) -> None:
    """From now on, print the commands' notes and a progress bar to standard error; or stop."""
    progress.install(_LineReporter() if shown else progress.Reporter())
