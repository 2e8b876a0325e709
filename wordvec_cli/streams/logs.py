"""A record of a job that is written as the job goes, and whose failure never ends the job."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from typing import Self

from wordvec_cli import progress
from wordvec_cli.errors import ReaderLeft, WvError
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.outputs import is_written_in_place, open_output


class Log:
    """A bad path fails at once. An earlier run's log stays until there is a line to replace it."""

    def __init__(self, path: str, sources: Iterable[PathLike] = ()) -> None:
        self._path, self._closing = path, ExitStack()
        self._output = self._closing.enter_context(open_output(path, sources=sources, appends=True))
        self._holds_old_lines = not is_written_in_place(path)
        self._has_failed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._closing.close()
        except (WvError, ReaderLeft) as error:
            self._give_up(error)

    def write(self, line: str) -> None:
        if self._has_failed:
            return
        try:
            if self._holds_old_lines:
                self._holds_old_lines = False
                with suppress(FileNotFoundError):
                    os.truncate(self._path, 0)
            self._output.write(line.encode() + b"\n")
            self._output.flush()
        except (WvError, ReaderLeft, OSError) as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        if not (self._has_failed or isinstance(error, ReaderLeft)):
            progress.note(f"{error}; going on without the log")
        self._has_failed = True


def is_old_log(path: PathLike, start: bytes) -> bool:
    """Whether a file is empty, or begins as a log's lines do."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(start)) in (start, b"")
