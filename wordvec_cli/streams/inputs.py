"""Finding and opening input: files, folders, zip archives and pipes, compressed or not."""

import io
import mmap
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, BinaryIO, NamedTuple, Self

from wordvec_cli import progress
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.streams.compression import compression_of, decompressing
from wordvec_cli.streams.signatures import PAPERWORK, START_BYTES, ZIP, refuse_unreadable

PathLike = str | os.PathLike[str]

STANDARD = "-"
_PIECE_BYTES = 1 << 20
# An archive can be made to hold itself.
_MOST_WRAPPERS = 8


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


def list_files(paths: Iterable[PathLike], are_tables: bool = False) -> list[str]:
    """Expand folders and zip archives, and check that every path exists before any is read.

    No path at all means standard input. A README or a licence among tables is left out.
    """
    files: list[str] = []
    for path in [os.fspath(path) for path in paths] or [STANDARD]:
        if path == STANDARD or isinstance(path, OpenedPath | MemoryPath | PiecePath):
            files.append(path)
            continue
        inside = list(_walk(path)) if stat.S_ISDIR(os.stat(path).st_mode) else [path]
        if not inside:
            raise WvError(f"{path}: the folder holds no files")
        found = [member for file in inside for member in _members(file)]
        tables = [one for one in found if are_tables and not PAPERWORK.search(display_name(one))]
        files += tables or found
    return files


def _members(path: str) -> list[str]:
    """The files of a zip that holds several. Anything else stands for itself."""
    if not os.path.isfile(path):
        return [path]
    with open(path, "rb", buffering=0) as file:
        # Where /dev/stdin shares its position with the descriptor, that must not move.
        place, is_zip = file.tell(), file.read(len(ZIP[0])) in ZIP
        file.seek(place)
    if not is_zip:
        return [path]
    from wordvec_cli.streams.zip_files import archive_at

    archive = archive_at(path)
    if archive.is_matrix or len(archive.members) < 2:
        return [path]
    return [
        PiecePath(Piece(archive.name_of(one), path, None, one, archive.entries[one].file_size))
        for one in archive.members
    ]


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
    if isinstance(path, PiecePath) and path.piece.member is not None:
        return path.piece.member_size
    return _regular_size(os.fstat(0) if path == STANDARD else os.stat(path))


def _regular_size(status: os.stat_result) -> int | None:
    return status.st_size if stat.S_ISREG(status.st_mode) else None


class Input:
    """An open input, read through its decompressor if it has one."""

    def __init__(
        self,
        name: str,
        stream: IO[bytes],
        stored_size: int | None = None,
        *,
        file: BinaryIO | None = None,
        is_packed: bool = False,
        wrapper: "Input | None" = None,
    ) -> None:
        """`file` is the stream itself, if that is a file on disk. A `wrapper` feeds the stream."""
        self.name = name
        self.stored_size = stored_size
        self.is_plain_file = file is not None
        self._stream, self._file, self._wrapper = stream, file, wrapper
        self._is_packed = is_packed
        self._delivered = 0
        self._peeked = b""
        self._has_ended = False
        self._random_access = file

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or all that are left, without consuming them."""
        if len(self._peeked) < size and not self._has_ended:
            self._peeked += self._fetch(size - len(self._peeked))
            # A terminal would wait for another Ctrl-D.
            self._has_ended = len(self._peeked) < size
        return self._peeked[:size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._peeked = self._peeked[size:]
        return data

    def whole(self) -> memoryview:
        """All of an input that nothing was read from. A plain file is mapped, and not read."""
        if self._file is not None and self.peek(1):
            return memoryview(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ))
        data = bytearray()
        while piece := self.read(_PIECE_BYTES):
            data += piece
        return memoryview(data).toreadonly()

    def seekable(self) -> BinaryIO:
        """The same as a stream with random access, which a zip file needs."""
        if self._random_access is None:
            self._random_access = io.BytesIO(self.whole())
        self._random_access.seek(0)
        return self._random_access

    def rewind(self) -> None:
        """Start again, after a look through `seekable`, or before the first `read`."""
        self._stream, self._peeked, self._has_ended = self.seekable(), b"", False

    def inside(self, name: str, stream: IO[bytes]) -> "Input":
        """What this input holds in packed form."""
        return Input(name, stream, self.stored_size, is_packed=True, wrapper=self)

    def _fetch(self, size: int) -> bytes:
        try:
            data = self._stream.read(size)
        except (MemoryError, WvError):
            raise
        except Exception as error:  # Each decompressor has error classes of its own.
            if not self._is_packed:
                raise WvError(f"{self.name}: cannot be read ({error})") from error
            raise WvError(
                f"{self.name}: the archive is truncated or corrupt ({error}); copy it again"
            ) from error
        self._delivered += len(data)
        return data

    @property
    def position(self) -> int:
        """Bytes consumed so far, on the scale of `stored_size`."""
        if self._wrapper is not None and self.stored_size is not None:
            return self._wrapper.position
        return self._delivered if self._file is None else self._file.tell()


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
    """A file, some of its lines or a member of it, as any machine finds it."""

    name: str
    path: str
    span: tuple[int, int] | None = None
    """A range of a plain file's bytes. None is all of any file."""
    member: int | None = None
    """A place among a zip archive's entries."""
    member_size: int = 0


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
        yield Input(str(path), path.open())
        return
    with ExitStack() as stack:
        source = _open_stored(path, stack)
        is_span = isinstance(path, PiecePath) and path.piece.span is not None
        yield source if is_span else _unwrapped(source, stack)


def _open_stored(path: PathLike, stack: ExitStack) -> Input:
    name, piece = display_name(path), path.piece if isinstance(path, PiecePath) else None
    if piece is not None and piece.member is not None:
        from wordvec_cli.streams.zip_files import archive_at

        member = stack.enter_context(archive_at(piece.path).open(piece.member))
        return Input(name, member, piece.member_size, is_packed=True)
    stored: BinaryIO = sys.stdin.buffer
    if path != STANDARD:
        stored = stack.enter_context(open(path, "rb"))  # noqa: SIM115
    if piece is not None and piece.span is not None:
        start, end = piece.span
        stored.seek(start)
        return Input(name, io.BytesIO(stored.read(end - start)), end - start)
    if stored.isatty():
        progress.note("reading what you type; end with Ctrl-D")
    size = _regular_size(os.fstat(stored.fileno()))
    return Input(name, stored, size, file=None if size is None else stored)


def _unwrapped(source: Input, stack: ExitStack) -> Input:
    """What is inside any compression, and inside a zip of one file. The names play no part."""
    for _ in range(_MOST_WRAPPERS):
        start = source.peek(START_BYTES)
        if kind := compression_of(start):
            name, stream = source.name, decompressing(source.read, kind)
        elif start.startswith(ZIP):
            from wordvec_cli.streams.zip_files import Archive

            archive = Archive(source.seekable(), source.name)
            if archive.is_matrix:
                source.rewind()
                return source
            name, stream = archive.name_of(member := archive.only_member()), archive.open(member)
        else:
            refuse_unreadable(start, source.name)
            return source
        source = source.inside(name, stack.enter_context(stream))
    raise WvError(f"{source.name}: archives lie {_MOST_WRAPPERS} deep in it; unpack it first")
