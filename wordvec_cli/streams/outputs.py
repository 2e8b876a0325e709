"""Writing output so that a failure never leaves half a file or harms an existing one."""

import errno
import os
import shutil
import stat
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from typing import BinaryIO, Literal

from wordvec_cli import progress
from wordvec_cli.errors import ReaderLeft, UsageError, WvError
from wordvec_cli.progress import byte_size
from wordvec_cli.streams import compression
from wordvec_cli.streams.inputs import STANDARD, PathLike, is_same_file
from wordvec_cli.streams.terminal import printable

_STANDARD_OUTPUT = 1
_open_outputs = ContextVar("open_outputs", default=0)


class Output:
    """An open destination for bytes."""

    def __init__(self, name: str, stream: BinaryIO, binary: bool, folder: str | None) -> None:
        self.name = name
        self._stream = stream
        self.is_binary = False
        self.must_reach_disk = False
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
            self._stream.write(data)
        return memoryview(data).nbytes

    def write_all(self, pieces: Iterable[bytes | memoryview]) -> None:
        for piece in pieces:
            self.write(piece)

    def flush(self) -> None:
        with _explained(self.name, self.is_binary):
            self._stream.flush()

    def reach_disk(self) -> None:
        """Have the file, and its name, outlive a crash of the machine once it is closed."""
        self.must_reach_disk = True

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
        if binary:
            raise WvError(f"{name}: the reader closed the pipe early; use -o to save") from None
        # While another output waits for its data, the job goes on without this reader.
        if _open_outputs.get() <= 1:
            raise ReaderLeft from None
    except OSError as error:
        raise WvError(f"{name}: cannot be written: {error.strerror or error}") from error


@contextmanager
def open_output(
    path: PathLike | None,
    *,
    binary: bool = False,
    sources: Iterable[PathLike] = (),
    appends: bool = False,
) -> Iterator[Output]:
    """Open `path`, or standard output, at once, so that a bad path fails before the work starts.

    A file appears only when the block ends without an error, unless this `appends` to it. It may
    not be one of `sources`.
    """
    target = STANDARD if path is None else os.fspath(path)
    if not target:
        raise UsageError("the name of an output is empty")
    name = "standard output" if target == STANDARD else target
    folder = None
    with _counted(), ExitStack() as storing, ExitStack() as compressing:
        with _explained(name, binary):
            _refuse_own_input(name, _STANDARD_OUTPUT if target == STANDARD else target, sources)
            if _is_standard_output(target):
                with suppress(BrokenPipeError):
                    os.write(_STANDARD_OUTPUT, b"")  # Fails now if it was never open.
                stored = storing.enter_context(_opened(_STANDARD_OUTPUT, "wb"))
            elif appends or is_written_in_place(target):
                stored = storing.enter_context(_opened(target, "ab"))
            else:
                stored = storing.enter_context(_replacing(name, os.path.realpath(target)))
                folder = os.path.dirname(stored.name)
            stream = stored
            if target.lower().endswith(compression.SUFFIXES):
                stream = compressing.enter_context(_compressing(stored, target))
        output = Output(name, stream, binary, folder if stream is stored else None)
        yield output
        with _explained(name, output.is_binary):
            compressing.close()
            if output.must_reach_disk:
                stored.flush()
                _sync(stored.fileno())
        with _explained(name, output.is_binary):
            storing.close()
            if output.must_reach_disk and folder is not None:
                _sync_folder(folder)


def optional_output(
    path: PathLike | None, *, binary: bool = False, sources: Iterable[PathLike] = ()
) -> AbstractContextManager[Output | None]:
    """For a result that a caller in Python may not want written."""
    return nullcontext() if path is None else open_output(path, binary=binary, sources=sources)


@contextmanager
def open_folder(path: PathLike, names: Iterable[str]) -> Iterator[dict[str, Output]]:
    """Several files that belong together. None appears before all are written."""
    if is_new := not os.path.isdir(path):
        with _explained(os.fspath(path), binary=True):
            os.mkdir(path)
    try:
        with ExitStack() as stack:
            paths = {name: os.path.join(path, name) for name in names}
            outputs = {name: stack.enter_context(open_output(one)) for name, one in paths.items()}
            yield outputs
            for output in outputs.values():
                output.flush()
    except BaseException:
        if is_new:
            with suppress(OSError):
                os.rmdir(path)
        raise


@contextmanager
def _counted() -> Iterator[None]:
    before = _open_outputs.set(_open_outputs.get() + 1)
    try:
        yield
    finally:
        _open_outputs.reset(before)


def check_distinct_outputs(*paths: PathLike | None) -> None:
    places = [
        os.path.realpath("/dev/stdout" if path == STANDARD else path) for path in paths if path
    ]
    if len(set(places)) < len(places):
        raise UsageError("two outputs would go to the same place")


def _is_standard_output(path: str) -> bool:
    """Opening /dev/stdout again would truncate a file that the shell opened for appending."""
    return path == STANDARD or is_same_file(path, _STANDARD_OUTPUT)


def is_written_in_place(path: str) -> bool:
    """Whether it is a stream or a device, which can be neither replaced nor emptied."""
    if _is_standard_output(path) or path.endswith(os.sep):
        return True
    if path.startswith(("/dev/fd/", "/dev/std")):
        return True
    # Any other error, such as a name that is too long, would otherwise wait for the rename.
    with suppress(FileNotFoundError):
        return not stat.S_ISREG(os.stat(path).st_mode)
    return False


def _refuse_own_input(name: str, output: str | int, sources: Iterable[PathLike]) -> None:
    try:
        mode = os.stat(output).st_mode
    except FileNotFoundError:
        return
    # A terminal or a socket is rightly both.
    if stat.S_ISREG(mode) or stat.S_ISFIFO(mode):
        for source in sources:
            if is_same_file(output, 0 if source == STANDARD else source):
                raise UsageError(
                    f"{name if source == STANDARD else os.fspath(source)} is also an input, "
                    "so it cannot be the output; write to another file"
                )


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    except OSError as error:
        # Pipes, devices and some file systems have nothing to sync.
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise


def _sync_folder(folder: str) -> None:
    # Windows opens no folder, and nor does Unix one that may be written but not listed.
    with suppress(PermissionError), ExitStack() as stack:
        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        _sync(descriptor)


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


def _opened(file: str | int, mode: Literal["wb", "ab", "x+b"]) -> AbstractContextManager[BinaryIO]:
    return _closed_quietly(open(file, mode, closefd=isinstance(file, str)))


def unfinished_name(path: PathLike, mark: str) -> str:
    """What a file is called while it is written. Files of one folder are told apart by a hash."""
    return f".wv-{zlib.crc32(os.fsencode(os.path.basename(path))):08x}-{mark}.part"


@contextmanager
def _replacing(name: str, path: str) -> Iterator[BinaryIO]:
    """An unfinished file is removed, but a finished one stays even if it cannot take its name."""
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise WvError(f"{name}: cannot be written: the file is read-only")
    temporary = os.path.join(os.path.dirname(path), unfinished_name(path, os.urandom(6).hex()))
    try:
        with _opened(temporary, "x+b") as stream:
            if os.path.exists(path):
                shutil.copymode(path, temporary)
            yield stream
            if not os.path.exists(temporary):
                raise _kept(name, "its folder was moved or emptied", _rescued(stream, path))
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
    try:
        os.replace(temporary, path)
    except OSError as error:
        raise _kept(name, error.strerror or str(error), temporary) from error


def _rescued(stream: BinaryIO, path: str) -> str:
    """Copy a file that has lost its name, while it is still open."""
    stream.seek(0)
    suffix = os.path.splitext(path)[1]
    with tempfile.NamedTemporaryFile(prefix="wv-", suffix=suffix, delete=False) as copy:
        shutil.copyfileobj(stream, copy)
    return copy.name


def _kept(name: str, cause: str, place: str) -> WvError:
    return WvError(f"{name}: cannot be written: {cause}; the finished file is kept as {place}")


@contextmanager
def _compressing(stream: BinaryIO, path: str) -> Iterator[BinaryIO]:
    from xopen import xopen

    kind = path.rpartition(".")[2].lower()
    with _closed_quietly(xopen(stream, "wb", threads=0, format=kind)) as packed:
        yield packed
