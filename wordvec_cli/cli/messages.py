"""Errors, notes and progress, on standard error."""

import os
import sys
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from wordvec_cli.progress import Reporter, Task, amount
from wordvec_cli.streams.terminal import printable

if TYPE_CHECKING:
    from wordvec_cli.cli.bar import Bar

_SECONDS_BEFORE_BAR = 0.3
_SECONDS_BETWEEN_LINES = 30
_CLEAR_LINE = "\r\x1b[K"


def _is_interactive() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _say(message: str) -> None:
    # The line may hold a bar, this process's or another's, which will then draw itself again.
    start = _CLEAR_LINE if _is_interactive() else ""
    with suppress(OSError):
        sys.stderr.write(f"{start}wv: {printable(message)}\n")
        sys.stderr.flush()


def report_error(message: str) -> None:
    _say(f"error: {message}")


class _LogReporter(Reporter):
    """Plain lines, and few of them."""

    def __init__(self) -> None:
        self._last_line = monotonic()

    def note(self, message: str) -> None:
        self._last_line = monotonic()
        _say(message)

    def update(self, task: Task) -> None:
        if monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            share = f" ({task.done / task.total:.0%})" if task.total else ""
            self.note(f"{task.name}: {amount(task.done, task.unit)}{share}")


class _TerminalReporter(Reporter):
    """A bar for work that turns out to be long. Short work never pays for importing rich."""

    def __init__(self) -> None:
        self._bar: Bar | None = None

    def note(self, message: str) -> None:
        _say(message)

    def update(self, task: Task) -> None:
        if monotonic() - task.started > _SECONDS_BEFORE_BAR:
            from wordvec_cli.cli.bar import Bar

            self._bar = self._bar or Bar()
            with suppress(OSError):  # A job may outlive its terminal.
                self._bar.show(task)

    def make_way(self) -> None:
        if self._bar is not None:
            with suppress(OSError):
                self._bar.hide()


def reporter_for(quiet: bool) -> Reporter:
    if quiet:
        return Reporter()
    return _TerminalReporter() if _is_interactive() else _LogReporter()
