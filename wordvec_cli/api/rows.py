"""Results that are lines of text, and Python's values in place of small files."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import (
    Any,
    Generic,
    TypeVar,
    overload,
)

import numpy as np

from wordvec_cli.api.public import as_wv_errors
from wordvec_cli.core.vocabulary import decode_word, encode_word
from wordvec_cli.errors import WvError
from wordvec_cli.options.common import (
    FileOrItems,
)
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.streams.spool import spooled_file
from wordvec_cli.streams.text import Block, whole_lines

Row = TypeVar("Row", covariant=True)


class Rows(Generic[Row]):
    """The lines that a command would write, which may be more than fit in memory.

    Loop over them, as in `list(rows)`, or `save` them. The work is done then, and each time.
    """

    def __init__(
        self,
        pieces: Callable[[], Iterable[bytes | memoryview]],
        parse: Callable[[bytes], Row],
        sources: Iterable[PathLike] = (),
    ) -> None:
        self._pieces, self._parse, self._sources = pieces, parse, list(sources)

    def __repr__(self) -> str:
        return "<Rows: loop over them, or save them>"

    def __iter__(self) -> Iterator[Row]:
        with as_wv_errors():
            for block in whole_lines(Block(bytes(piece), "", 0) for piece in self._pieces()):
                yield from map(self._parse, block.data.split(b"\n")[:-1])

    def save(self, path: PathLike) -> None:
        """Write them as the command does. The path `-` is standard output."""
        with as_wv_errors(), open_output(path, sources=self._sources) as output:
            output.write_all(self._pieces())


def tokens_of(line: bytes) -> list[str]:
    return list(map(decode_word, line.split()))


def count_of(line: bytes) -> tuple[str, int]:
    word, _, count = line.rpartition(b"\t")
    return decode_word(word), int(count)


@overload
def as_file(value: FileOrItems, name: str) -> PathLike: ...
@overload
def as_file(value: FileOrItems | None, name: str) -> PathLike | None: ...
def as_file(value: FileOrItems | None, name: str) -> PathLike | None:
    """Words, rows or a dict become the file that would hold them, so that one reader takes both."""
    if value is None or isinstance(value, str | os.PathLike):
        return value
    if isinstance(value, Rows):
        return spooled_file(name, value._pieces())
    if is_table(value):
        raise WvError(f"{name} cannot be a whole table; give a column, or a list of rows")
    rows = _entries(value) if isinstance(value, Mapping) else value
    return spooled_file(name, [b"".join(map(_as_line, rows))])


def is_table(value: object) -> bool:
    """Looping over a DataFrame gives its headings or its columns, and not its rows."""
    return hasattr(value, "columns") or hasattr(value, "column_names")


def _entries(mapping: Mapping[Any, Any]) -> Iterator[tuple[Any, Any]]:
    """A word may have a list of translations."""
    for key, value in mapping.items():
        yield from ((key, one) for one in (value if isinstance(value, list | tuple) else [value]))


def _as_line(row: Any) -> bytes:
    if isinstance(row, bool | np.bool_):
        raise WvError("give the words themselves, and not True or False for each")
    is_one = isinstance(row, str) or not isinstance(row, Iterable)
    return b"\t".join(encode_word(str(cell)) for cell in ([row] if is_one else row)) + b"\n"
