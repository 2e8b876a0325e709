"""Reading text as checked UTF-8 with LF line ends, in blocks or in lines."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

import numpy as np

from wordvec_cli import progress
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.streams.inputs import Input, PathLike, open_input, stored_size
from wordvec_cli.streams.signatures import START_BYTES, refuse_as_text

BLOCK_BYTES = 1 << 20
LONGEST_TOKEN = 16 << 20
DEFAULT_ENCODING = "utf-8"
_HIGH_BITS = np.uint64(0x8080808080808080)


@dataclass(frozen=True)
class Block:
    """A stretch of text that ends in white space, so that no token is split between two."""

    data: bytes
    file: str
    line: int
    """The number of the line in which the block starts."""
    file_number: int = 0
    labels: Sequence[str] = ()
    """The names of the lines that end in it, where lines are documents that have names."""


type FileReader = Callable[[Input, str, int], Iterator[Block]]
"""From a file, its encoding and its number."""


def read_blocks(
    files: list[str],
    encoding: str = DEFAULT_ENCODING,
    reader: FileReader | None = None,
) -> Iterator[Block]:
    """Read several files as one text, showing progress. Each file ends its last line.

    Every file gives at least one block, which may be empty.
    """
    with progress.task("reading", stored_size(files), "bytes") as task:
        for number, path in enumerate(files):
            with open_input(path) as source:
                before = task.done
                for block in (reader or blocks_of)(source, encoding, number):
                    yield block
                    task.reach(before + source.position)


def read_lines(path: PathLike, encoding: str = DEFAULT_ENCODING) -> Iterator[str]:
    with open_input(path) as source:
        yield from lines_of(blocks_of(source, encoding))


def lines_of(blocks: Iterable[Block]) -> Iterator[str]:
    """Each line, without its line end."""
    for block in whole_lines(blocks):
        yield from block.data.decode().split("\n")[:-1]


def by_file(blocks: Iterable[Block]) -> Iterator[Iterator[Block]]:
    return (group for _, group in groupby(blocks, attrgetter("file_number")))


def whole_lines(blocks: Iterable[Block]) -> Iterator[Block]:
    """Cut blocks afresh, so that each ends a line."""
    unfinished: list[bytes] = []
    for block in blocks:
        cut = block.data.rfind(b"\n") + 1
        if cut:
            yield replace(block, data=b"".join([*unfinished, block.data[:cut]]))
            unfinished.clear()
        unfinished.append(block.data[cut:])


def blocks_of(source: Input, encoding: str, number: int = 0) -> Iterator[Block]:
    decoder = _Decoder(source.name, encoding, source.peek(START_BYTES))
    line, rest, line_is_open = 1, b"", False
    while raw := source.read(BLOCK_BYTES):
        data = decoder.decode(raw, line)
        cut = data.rfind(b"\n") + 1 or max(map(data.rfind, (b" ", b"\t"))) + 1
        if cut:
            block = Block(b"".join((rest, memoryview(data)[:cut])), source.name, line, number)
            yield block
            line += int(np.count_nonzero(np.frombuffer(block.data, np.uint8) == ord("\n")))
            rest, line_is_open = b"", not block.data.endswith(b"\n")
        rest += data[cut:]
        if len(rest) > LONGEST_TOKEN:
            raise WvError(
                f"{source.name}, line {line}: more than {LONGEST_TOKEN >> 20} MB without a space "
                "or a line end; wv reads text whose words are separated"
            )
    rest += decoder.decode(b"", line)
    if (rest or line_is_open) and not rest.endswith(b"\n"):
        rest += b"\n"
    if rest or line == 1:
        yield Block(rest, source.name, line, number)


def _with_less_ascii(raw: bytes) -> bytes:
    """Bytes that are UTF-8 just if these are. Fewer are better, since decoding holds the GIL."""
    words = np.frombuffer(raw, np.uint64, len(raw) // 8)
    is_kept = words & _HIGH_BITS != 0
    if 4 * np.count_nonzero(is_kept) > len(words):
        return raw
    # The start of each run of ASCII stays, to show a character that was cut short before it.
    is_kept[1:] |= is_kept[:-1]
    is_kept[:1] = True
    return words[is_kept].tobytes() + raw[words.nbytes :]


class _Decoder:
    """Turns a file's bytes into UTF-8 with no BOM and no CRLF. Empty bytes end the file."""

    def __init__(self, name: str, encoding: str, start: bytes) -> None:
        try:
            "".encode(encoding)
        except LookupError:
            raise UsageError(f"--encoding: there is no text encoding called {encoding}") from None
        self._name, self._encoding, self._start = name, encoding, start
        self._decoder = codecs.getincrementaldecoder(encoding)()
        self._is_utf8 = codecs.lookup(encoding).name == "utf-8"
        self._at_start = True
        self._held = b""
        self._has_line_feeds = False

    def decode(self, raw: bytes, line: int) -> bytes:
        try:
            data = self._as_utf8(raw)
        except UnicodeError as error:
            offset = error.start if isinstance(error, UnicodeDecodeError) else 0
            raise self._not_text(line + raw.count(b"\n", 0, offset)) from None
        if (offset := data.find(b"\0")) >= 0:
            raise self._not_text(line + data.count(b"\n", 0, offset))
        if self._at_start:
            data, self._at_start = data.removeprefix(codecs.BOM_UTF8), False
        return self._unify_line_ends(self._held + data, final=not raw)

    def _as_utf8(self, raw: bytes) -> bytes:
        if self._is_utf8:
            # A failure leaves the decoder as it was, so all the bytes can then show the place.
            with suppress(UnicodeError):
                self._decoder.decode(_with_less_ascii(raw), final=not raw)
                return raw
        return self._decoder.decode(raw, final=not raw).encode()

    def _unify_line_ends(self, data: bytes, final: bool) -> bytes:
        self._held = b""
        self._has_line_feeds = self._has_line_feeds or b"\n" in data
        if b"\r" not in data:
            return data
        if data.endswith(b"\r") and not final:
            data, self._held = data[:-1], b"\r"
        # A stray CR must not add a line that `wc -l` and `paste` do not see.
        return data.replace(b"\r\n", b"\n").replace(b"\r", b" " if self._has_line_feeds else b"\n")

    def _not_text(self, line: int) -> WvError:
        refuse_as_text(self._start, self._name)
        return WvError(
            f"{self._name}, line {line}: not {self._encoding.upper()} text. It is binary, or in "
            "another encoding such as UTF-16 or cp1252, which --encoding can name"
        )
