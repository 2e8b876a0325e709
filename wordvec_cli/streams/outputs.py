"""Writing output so that a failure never leaves half a file or harms an existing one."""

import os
import shutil
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import BinaryIO, Literal

from xopen import xopen

from wordvec_cli import progress
from wordvec_cli.errors import ReaderLeft, UsageError, WvError
from wordvec_cli.progress import byte_size
from wordvec_cli.streams.inputs import STANDARD, PathLike
from wordvec_cli.streams.terminal import printable

_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


class Output:
    """An open destination for bytes."""

    def __init__(self, name: str, stream: BinaryIO, binary: bool, folder: str | None) -> None:
        self.name = name
        self._stream = stream
        self.is_binary = False
        self._folder = folder
        self._is_terminal = stream.isatty()
        if binary:
            self.expect_binary()

    def expect_binary(self) -> None:
        if self._is_terminal:
            raise UsageError("binary data cannot go to a terminal; name a file with -o")
        self.is_binary = True

    def write(self, data: bytes | memoryview) -> int:
        if self._is_terminal:
            progress.make_way()
            data = printable(bytes(data).decode(errors="surrogateescape"), keep="\t\n").encode()
        with _explained(self.name, self.is_binary):
            return self._stream.write(data)

    def write_all(self, pieces: Iterable[bytes | memoryview]) -> None:
        for piece in pieces:
            self.write(piece)

    def flush(self) -> None:
        with _explained(self.name, self.is_binary):
            self._stream.flush()

    def reach_disk(self) -> None:
        """For a file that must outlive a crash of the machine."""
        with _explained(self.name, self.is_binary):
            self._stream.flush()
            os.fsync(self._stream.fileno())

    def check_room(self, size: int) -> None:
        """Fail now, rather than after a long job, if the disk cannot take `size` bytes."""
        if self._folder is not None and size > (free := shutil.disk_usage(self._folder).free):
            raise WvError(
                f"{self.name}: no space left: it needs {byte_size(size)} and the disk has "
                f"{byte_size(free)}; free some, or write elsewhere"
            )


@contextmanager
def _explained(name: str, binary: bool) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        if not binary:
            raise ReaderLeft from None
        raise WvError(f"{name}: the reader closed the pipe early; use -o to save") from None
    except OSError as error:
        raise WvError(f"{name}: cannot be written: {error.strerror or error}") from error


@contextmanager
def open_output(
    path: PathLike | None, *, binary: bool = False, sources: Iterable[PathLike] = ()
) -> Iterator[Output]:
    """Open `path`, or standard output, at once, so that a bad path fails before the work starts.

    A file appears only when the block ends without an error. It may not be one of `sources`.
    """
    target = STANDARD if path is None else os.fspath(path)
    name = "standard output" if target == STANDARD else target
    folder = None
    with ExitStack() as stack:
        with _explained(name, binary):
            if target == STANDARD or _is_standard_output(target):
                stream = stack.enter_context(_opened(1, "wb"))
            elif _is_written_in_place(target):
                stream = stack.enter_context(_opened(target, "ab"))
            else:
                _refuse_to_replace(target, sources)
                stream = stack.enter_context(_replacing(os.path.realpath(target)))
                folder = os.path.dirname(stream.name)
            if target.endswith(_COMPRESSED_SUFFIXES):
                stream, folder = stack.enter_context(_compressing(stream, target)), None
        output = Output(name, stream, binary, folder)
        yield output
        with _explained(name, output.is_binary):
            stack.close()


def check_distinct_outputs(*paths: PathLike | None) -> None:
    places = [
        os.path.realpath("/dev/stdout" if path == STANDARD else path) for path in paths if path
    ]
    if len(set(places)) < len(places):
        raise UsageError("two outputs would go to the same place")


def _is_standard_output(path: str) -> bool:
    """Opening /dev/stdout again would truncate a file that the shell opened for appending."""
    return os.path.exists(path) and os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno()))


def _is_written_in_place(path: str) -> bool:
    if path.endswith(os.sep) or path.startswith(("/dev/fd/", "/dev/std")):
        return True
    return os.path.exists(path) and not stat.S_ISREG(os.stat(path).st_mode)


def _refuse_to_replace(path: str, sources: Iterable[PathLike]) -> None:
    if not os.path.exists(path):
        return
    if not os.access(path, os.W_OK):
        raise WvError(f"{path}: cannot be written: the file is read-only")
    # One that is missing is reported when it is opened.
    for source in (one for one in sources if one == STANDARD or os.path.exists(one)):
        if os.path.samestat(os.stat(path), os.fstat(0) if source == STANDARD else os.stat(source)):
            raise UsageError(f"{path} is also an input, and would be lost; write to another file")


@contextmanager
def _closed_quietly(stream: BinaryIO) -> Iterator[BinaryIO]:
    """Close a stream, without letting a second failure to write hide the first error."""
    try:
        yield stream
    except BaseException:
        with suppress(OSError):
            stream.close()
        raise
    stream.close()


def _opened(file: str | int, mode: Literal["wb", "ab", "xb"]) -> AbstractContextManager[BinaryIO]:
    return _closed_quietly(open(file, mode, closefd=isinstance(file, str)))


def unfinished_name(path: PathLike, mark: str) -> str:
    """What a file is called while it is written. Files of one folder are told apart by a hash."""
    return f".wv-{zlib.crc32(os.fsencode(os.path.basename(path))):08x}-{mark}.part"


@contextmanager
def _replacing(path: str) -> Iterator[BinaryIO]:
    temporary = os.path.join(os.path.dirname(path), unfinished_name(path, os.urandom(6).hex()))
    try:
        with _opened(temporary, "xb") as stream:
            if os.path.exists(path):
                shutil.copymode(path, temporary)
            yield stream
        os.replace(temporary, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


@contextmanager
def _compressing(stream: BinaryIO, path: str) -> Iterator[BinaryIO]:
    with _closed_quietly(xopen(stream, "wb", threads=0, format=path.rpartition(".")[2])) as packed:
        yield packed
