"""Results that are lines of text, and Python's values in place of small files."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, overload

import numpy as np

from wordvec_cli.api.public import as_wv_errors
from wordvec_cli.core.vocabulary import decode_word, encode_word
from wordvec_cli.errors import WvError
from wordvec_cli.extras import need_extra
from wordvec_cli.formats.names import checked_suffix
from wordvec_cli.options.common import (
    FileOrItems,
)
from wordvec_cli.streams import table_output
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.outputs import Output, open_output
from wordvec_cli.streams.spool import spooled_file
from wordvec_cli.streams.table_output import Columns
from wordvec_cli.streams.text import Block, whole_lines

COUNTS = {"word": str, "count": int}


class Rows[Row]:
    """The lines that a command would write, which may be more than fit in memory.

    Loop over them, as in `list(rows)`, or `save` them. The work is done then, and each time.
    """

    def __init__(
        self,
        pieces: Callable[[], Iterable[bytes | memoryview]],
        parse: Callable[[bytes], Row],
        sources: Iterable[PathLike] = (),
        columns: Columns | None = None,
        is_json: bool = False,
    ) -> None:
        """Rows with `columns` make a table. With `is_json`, the lines are JSON already."""
        self._pieces, self._parse, self._sources = pieces, parse, list(sources)
        self._columns, self._is_json = columns, is_json

    def __repr__(self) -> str:
        return "<Rows: loop over them, or save them>"

    def __iter__(self) -> Iterator[Row]:
        with as_wv_errors():
            for block in whole_lines(Block(bytes(piece), "", 0) for piece in self._pieces()):
                yield from map(self._parse, block.data.split(b"\n")[:-1])

    def save(self, path: PathLike) -> None:
        """Write them as the command does, or as the name asks. `-` is standard output."""
        save_rows(self, path)


def save_rows(rows: Rows[Any], path: PathLike, form: str | None = None) -> None:
    """`form` is the suffix to write as, unless the name asks for JSON itself."""
    suffix = rows_suffix(path, is_table=rows._columns is not None)
    with as_wv_errors(), open_output(path, sources=rows._sources) as output:
        write_rows(rows, output, suffix if suffix == "json" else form or suffix)


def rows_suffix(path: PathLike | None, is_table: bool) -> str | None:
    fitting = ["txt", "tsv", *["csv", "parquet"] * is_table, "json", "jsonl", "ndjson"]
    # Text that was cut into pieces is often called corpus.bpe.
    what, others = ("this table", []) if is_table else ("lines of tokens", ["bpe"])
    if (suffix := checked_suffix(path, what, fitting + others)) == "parquet":
        need_extra("arrow", "writing parquet")
    return suffix


def write_rows(rows: Rows[Any], output: Output, suffix: str | None) -> None:
    columns = rows._columns or {}
    if suffix == "csv":
        table_output.write_csv(output, columns, rows)
    elif suffix == "parquet":
        table_output.write_parquet(output, columns, rows)
    elif suffix == "json" or (suffix in ("jsonl", "ndjson") and not rows._is_json):
        records = (dict(zip(columns, row, strict=True)) for row in rows) if columns else rows
        table_output.write_json(output, records, as_lines=suffix != "json")
    else:
        output.write_all(rows._pieces())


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
