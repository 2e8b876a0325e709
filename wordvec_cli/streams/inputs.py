"""Finding and opening input: files, folders and pipes, compressed or not."""

import io
import mmap
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, BinaryIO, NamedTuple, Self, cast

from xopen import xopen

from wordvec_cli import progress
from wordvec_cli.errors import UsageError, WvError

PathLike = str | os.PathLike[str]

STANDARD = "-"
_PIECE_BYTES = 1 << 20


def display_name(path: PathLike) -> str:
    if isinstance(path, PiecePath):
        return path.piece.name
    return "standard input" if path == STANDARD else os.fspath(path)


def input_paths(*values: object) -> list[PathLike]:
    """Those of a job's inputs that are files. Standard input can serve only one of them."""
    paths = [value for value in values if isinstance(value, str | os.PathLike)]
    if paths.count(STANDARD) > 1:
        raise UsageError("two inputs cannot both come from standard input; name a file for one")
    return [path for path in paths if not isinstance(path, MemoryPath)]


def has_standard_input() -> bool:
    """Whether a pipe or a file was connected, rather than a terminal or /dev/null."""
    return not stat.S_ISCHR(os.fstat(0).st_mode)


def is_same_file(first: PathLike | int, second: PathLike | int) -> bool:
    """Of paths or descriptors. One that is missing or closed is reported when it is opened."""
    try:
        return os.path.samestat(os.stat(first), os.stat(second))
    except OSError:
        return False


def list_files(paths: Iterable[PathLike]) -> list[str]:
    """Expand folders, and check that every path exists before any is read.

    No path at all means standard input.
    """
    files: list[str] = []
    for path in [os.fspath(path) for path in paths] or [STANDARD]:
        if path == STANDARD or isinstance(path, OpenedPath | MemoryPath):
            files.append(path)
        elif stat.S_ISDIR(os.stat(path).st_mode):
            inside = list(_walk(path))
            if not inside:
                raise WvError(f"{path}: the folder holds no files")
            files += inside
        else:
            files.append(path)
    return files


def _walk(folder: str) -> Iterator[str]:
    # Hidden entries are other programs' (.git, .DS_Store), or wv's own unfinished output.
    for name in sorted(os.listdir(folder)):
        if not name.startswith("."):
            path = os.path.join(folder, name)
            if os.path.isdir(path):
                yield from _walk(path)
            elif _receives_own_output(path):
                progress.note(f"{path} is left out, because this command writes to it")
            else:
                yield path


def _receives_own_output(path: str) -> bool:
    """As after `> folder/new` or `2>> folder/log`. Appending results to a text is refused later."""
    return is_same_file(path, 2) or (is_same_file(path, 1) and not os.path.getsize(path))


def stored_size(files: Iterable[str]) -> int | None:
    """The bytes that the files take on disk, or None if one of them is a pipe."""
    sizes = [_size_of(path) for path in files]
    return None if None in sizes else sum(filter(None, sizes))


def _size_of(path: str) -> int | None:
    if isinstance(path, OpenedPath):
        return path.input.stored_size
    if isinstance(path, MemoryPath):
        return path.size
    return _regular_size(os.fstat(0) if path == STANDARD else os.stat(path))


def _regular_size(status: os.stat_result) -> int | None:
    return status.st_size if stat.S_ISREG(status.st_mode) else None


class Input:
    """An open input, read through its decompressor if it has one."""

    def __init__(
        self, name: str, stored: BinaryIO, decompressed: IO[bytes], is_file: bool = True
    ) -> None:
        self.name = name
        self._stored = stored
        self._stream = decompressed
        self.stored_size = _regular_size(os.fstat(stored.fileno())) if is_file else None
        self._is_file = self.stored_size is not None
        self.is_plain_file = self._is_file and decompressed is stored
        self._delivered = 0
        self._peeked = b""
        self._random_access: BinaryIO | None = None

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or all that are left, without consuming them."""
        if len(self._peeked) < size:
            self._peeked += self._fetch(size - len(self._peeked))
        return self._peeked[:size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._peeked = self._peeked[size:]
        return data

    def whole(self) -> memoryview:
        """All of an input that nothing was read from. A plain file is mapped, and not read."""
        if self.is_plain_file and self.peek(1):
            return memoryview(mmap.mmap(self._stored.fileno(), 0, access=mmap.ACCESS_READ))
        data = bytearray()
        while piece := self.read(_PIECE_BYTES):
            data += piece
        return memoryview(data).toreadonly()

    def seekable(self) -> BinaryIO:
        """The same as a stream with random access, which a zip file needs."""
        if self._random_access is None:
            self._random_access = self._stored if self.is_plain_file else io.BytesIO(self.whole())
        self._random_access.seek(0)
        return self._random_access

    def inside(self, name: str, member: IO[bytes]) -> "Input":
        """A member of this archive."""
        return Input(f"{self.name} ({name})", self._stored, member)

    def _fetch(self, size: int) -> bytes:
        try:
            data = self._stream.read(size)
        except MemoryError:
            raise
        except Exception as error:  # Each decompressor has error classes of its own.
            if self._stream is self._stored:
                raise WvError(f"{self.name}: cannot be read ({error})") from error
            raise WvError(
                f"{self.name}: the archive is truncated or corrupt ({error}); copy it again"
            ) from error
        self._delivered += len(data)
        return data

    @property
    def position(self) -> int:
        """Bytes consumed so far, on the scale of `stored_size`."""
        return self._stored.tell() if self._is_file else self._delivered


class OpenedPath(str):
    """A path with its open input, for whoever opens it next: a pipe cannot be opened twice."""

    input: Input

    def __new__(cls, path: PathLike, opened: Input) -> Self:
        made = super().__new__(cls, os.fspath(path))
        made.input = opened
        return made


class MemoryPath(str):
    """The name of some data from Python, which any reader can open, and open again, as a file."""

    open: Callable[[], IO[bytes]]
    size: int

    def __new__(cls, name: str, opener: Callable[[], IO[bytes]], size: int) -> Self:
        made = super().__new__(cls, name)
        made.open, made.size = opener, size
        return made


class Piece(NamedTuple):
    """A file, or some of its lines, as another machine finds it."""

    name: str
    path: str
    span: tuple[int, int] | None = None
    """A range of a plain file's bytes. None is all of any file."""


class PiecePath(str):
    """A piece's real path, which opens under the name that the user gave."""

    piece: Piece

    def __new__(cls, piece: Piece) -> Self:
        made = super().__new__(cls, piece.path)
        made.piece = piece
        return made


@contextmanager
def open_ahead(path: PathLike) -> Iterator[OpenedPath]:
    """Open an input to peek at it, before it is handed to the reader that suits it."""
    with open_input(path) as source:
        yield OpenedPath(path, source)


@contextmanager
def open_input(path: PathLike) -> Iterator[Input]:
    if isinstance(path, OpenedPath):
        yield path.input
        return
    if isinstance(path, MemoryPath):
        yield Input(str(path), cast(BinaryIO, stream := path.open()), stream, is_file=False)
        return
    with ExitStack() as stack:
        stored = sys.stdin.buffer if path == STANDARD else stack.enter_context(open(path, "rb"))
        if isinstance(path, PiecePath) and path.piece.span is not None:
            start, end = path.piece.span
            stored.seek(start)
            yield Input(path.piece.name, stored, io.BytesIO(stored.read(end - start)))
            return
        if stored.isatty():
            progress.note("reading what you type; end with Ctrl-D")
        # threads=0 keeps decompression in this process, where its failure cannot pass for an end.
        decompressed = xopen(stored, "rb", threads=0)
        if decompressed is not stored:
            stack.enter_context(decompressed)
        yield Input(display_name(path), stored, decompressed)
