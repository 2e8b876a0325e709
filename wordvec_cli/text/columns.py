"""Some columns of a table, as text with a line for each row."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, Literal

from wordvec_cli.errors import UsageError, WvError, quoted
from wordvec_cli.streams.arrow import UNNAMED_INDEX, ArrowTable, column_names
from wordvec_cli.streams.cells import SPACES, WHOLE_LINE, Cutting
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.records import Listed, is_json, json_records, text_of
from wordvec_cli.streams.tables import (
    COUNT_HEADING,
    SAMPLE_LINES,
    Dialect,
    Expected,
    Table,
    find_column,
    find_table,
    trimmed,
)
from wordvec_cli.streams.text import blocks_of, lines_of

TableFormat = Literal["csv", "tsv", "json"]

_ITEM = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?[0-9]+\b"""
_ITEMS, _LIST = re.compile(_ITEM), re.compile(rf"\[\s*+(?:(?:{_ITEM}),?\s*+)*+\]")
_MARKS = "\t;,|"
_SNIFFED_BYTES = 1 << 10
_SHORT_NAME = re.compile(r"[\w.:/-]*( \w+)?")
_USUAL_HEADING = re.compile(
    r"(\w+_)?(text|sentence|review|comment|tweet|message|body|content|title|description|abstract"
    r"|question|document|token|label|category|id)s?",
    re.IGNORECASE,
)


def text_cells(
    lines: Iterator[str],
    file: str,
    columns: Sequence[str],
    dialect: Dialect,
    form: TableFormat | None,
    optional: str | None = None,
) -> Iterator[list[str]]:
    """Each row's cells under some headings, or in some columns that are numbered from 1.

    JSON's records, but for the first, may lack the key `optional`.
    """
    top = list(islice(lines, SAMPLE_LINES))
    if not "".join(top).strip():
        return iter(())
    if form == "json" or (form is None and dialect == Dialect() and is_json(top)):
        return _json_cells(top, lines, file, lambda keys: _keys_for(keys, columns), optional)
    dialect = dialect._replace(separator="\t") if form == "tsv" else dialect
    return _table_cells(_table_for(top, file, columns, dialect), chain(top, lines), file, columns)


def arrow_cells(table: ArrowTable, file: str, columns: Sequence[str]) -> Iterator[list[str]]:
    names = table.schema.names
    if not columns:
        raise WvError(
            f"{file} is a table in Parquet or Arrow; name its text with --column: {_listing(names)}"
        )
    chosen = [names[_place(names, len(names), file, column)] for column in columns]
    for batch in table.batches(list(dict.fromkeys(chosen))):
        for values in zip(*(batch.column(name).to_pylist() for name in chosen), strict=True):
            yield [text_of(value, name, file) for value, name in zip(values, chosen, strict=True)]


def pair_cells(source: Input, encoding: str) -> Iterator[list[str]] | None:
    """Each record's word, context and any count. None unless it is JSON, Parquet or Arrow."""
    if names := column_names(source):
        return arrow_cells(ArrowTable(source), source.name, _pair_keys(names))
    start = source.peek(_SNIFFED_BYTES).decode(errors="ignore").removeprefix("\ufeff")
    # A word may start with a brace, but then no colon follows.
    if not (is_json([start]) and re.search(r'"\s*:', start)):
        return None
    lines = lines_of(blocks_of(source, encoding))
    return _json_cells(list(islice(lines, SAMPLE_LINES)), lines, source.name, _pair_keys)


def _pair_keys(names: list[str]) -> list[str]:
    counts = list(filter(COUNT_HEADING.fullmatch, names))[: len(names) > 2]
    others = [name for name in names if name not in (UNNAMED_INDEX, *counts)]
    return others[:2] + counts if counts else others


def _keys_for(keys: list[str], columns: Sequence[str]) -> list[str]:
    """A number counts the keys of the first record, since the others may have another order."""
    numbered = {str(number): key for number, key in enumerate(keys, 1)}
    return [column if column in keys else numbered.get(column, column) for column in columns]


def _json_cells(
    top: list[str],
    rest: Iterator[str],
    file: str,
    choose: Callable[[list[str]], list[str]],
    optional: str | None = None,
) -> Iterator[list[str]]:
    keys: list[str] = []
    for where, found in json_records(top, rest, file):
        is_tokens = isinstance(found, list) and all(isinstance(one, str) for one in found)
        if not isinstance(record := {"tokens": found} if is_tokens else found, dict):
            raise WvError(f"{where}: not a JSON object; JSON Lines has one a line")
        if keys and optional and find_column(list(record), optional) is None:
            record = {**record, optional: None}
        keys = keys or choose(list(record))
        yield [text_of(_value(record, key, where), key, where) for key in keys]


def _table_for(top: list[str], file: str, columns: Sequence[str], dialect: Dialect) -> Table:
    names = [name for name in columns if not name.isdecimal()]
    if names and dialect.has_header is False:
        raise UsageError("with --no-header, give --column a number")

    def is_heading(row: list[str]) -> bool:
        if names:
            return any(find_column(row, name) is not None for name in names)
        return all(map(_SHORT_NAME.fullmatch, row)) and any(map(_USUAL_HEADING.fullmatch, row))

    # Only R puts spaces between the cells of a text, and it quotes them.
    separators = _MARKS + SPACES * bool(
        re.match(r'"[^"]*" ', "".join(top[1:2])) and top[0].endswith('"')
    )
    expected, column = Expected(None, is_heading, separators), Cutting(WHOLE_LINE)
    start = next(number for number, line in enumerate(top) if line.strip())
    is_one_heading = is_heading(column.split(top[start]))
    table = find_table(top, file, expected._replace(is_named=True), dialect) if names else None
    if table and (table.records or not is_one_heading):
        return table
    table = None if is_one_heading else find_table(top, file, expected, dialect)
    if table and (dialect.separator or not table.is_prose):
        if names:  # It has no such column, and the first row says best which it has.
            return replace(table, header=table.header or table.records[0])
        table.note_start(top, file)
        return table
    has_header = (
        (bool(names) or is_one_heading) if dialect.has_header is None else dialect.has_header
    )
    header = column.split(top[start]) if has_header else None
    table = Table(column, header, 1 + (start + 1) * has_header, False, [[""]])
    if not names:
        table.note_start(top, file)
    return table


def _table_cells(
    table: Table, lines: Iterable[str], file: str, columns: Sequence[str]
) -> Iterator[list[str]]:
    """A row of empty cells keeps its place. A blank line is such a row only in a single column."""
    width = len(table.header) if table.header else table.width
    places = [_place(table.header, width, file, column) for column in columns]
    for line, row in table.raw_rows(lines, file):
        is_blank = not row or (len(row) == 1 < width and row[0].isspace())
        if is_blank and table.cutting.separator != WHOLE_LINE:
            continue
        row = row[table.has_index :]
        if len(row) != width and (
            len(trimmed(row)) > width or (len(row) <= max(places) and trimmed(row))
        ):
            raise WvError(
                f"{file}, line {line}: {len(row)} cells where {width} were expected; "
                "a cell that holds the separator needs quotes"
            )
        yield [_unlisted(row[place]) if place < len(row) else "" for place in places]


def _place(header: list[str] | None, width: int, file: str, column: str) -> int:
    if (place := find_column(header or [], column)) is not None:
        return place
    if column.isdecimal() and len(column) < 9 and 1 <= int(column) <= width:
        return int(column) - 1
    found = _listing(header) if header else f"it has no header, and {width} column(s)"
    raise WvError(f"{file}: no column {quoted(column)}; {found}")


def _unlisted(cell: str) -> str:
    """pandas writes a list of tokens as Python or numpy prints it."""
    if not (cell.startswith("[") and _LIST.fullmatch(cell)):
        return cell
    try:
        return Listed.of(
            ast.literal_eval(one) if "\\" in one else one[1:-1] if one[0] in "'\"" else one
            for one in _ITEMS.findall(cell)
        )
    except SyntaxError:
        return cell


def _value(record: dict[str, Any], key: str, where: str) -> Any:
    if key in record:
        return record[key]
    if (place := find_column(list(record), key)) is None:
        raise WvError(f"{where}: no key {quoted(key)}; {_listing(list(record))}")
    return list(record.values())[place]


def _listing(names: list[str]) -> str:
    return "found " + (", ".join(quoted(name, 20) for name in names[:12]) or "none")
