"""One column of a CSV, TSV or JSON Lines file, as text with a line for each row."""

import json
from collections.abc import Iterator
from itertools import chain, islice

from wordvec_cli.errors import WvError, quoted
from wordvec_cli.streams.tables import SEPARATORS, find_column, is_blank, read_rows, split_row

_LINES_ABOVE_HEADER = 30


def column_cells(lines: Iterator[str], file: str, columns: list[str]) -> Iterator[list[str]]:
    """Each row's cells under some headings. A number picks a column of a table with no header."""
    top = list(islice(lines, _LINES_ABOVE_HEADER))
    first = next((line.strip() for line in top if line.strip()), None)
    if first is None:
        return iter(())
    if first.startswith("{"):
        return _json_values(chain(top, lines), file, columns)
    return _table_cells(top, lines, file, columns)


def _json_values(lines: Iterator[str], file: str, keys: list[str]) -> Iterator[list[str]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise WvError(f"{file}, line {number}: not a JSON object; JSON Lines has one a line")
        yield [_json_text(record, key, f"{file}, line {number}") for key in keys]


def _json_text(record: dict[str, object], key: str, where: str) -> str:
    place = find_column(list(record), key)
    if place is None:
        raise WvError(f"{where}: no key {quoted(key)}; {_listing(list(record))}")
    value = list(record.values())[place]
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list) for item in items):
        raise WvError(f"{where}: {quoted(key)} holds nested data, not text")
    return " ".join(str(item) for item in items if item is not None)


def _table_cells(
    top: list[str], rest: Iterator[str], file: str, columns: list[str]
) -> Iterator[list[str]]:
    layouts = [_layout(top, file, column) for column in columns]
    (skipped, separator, _, width), places = layouts[0], [layout[2] for layout in layouts]
    lines = chain(top[skipped:], rest)
    for number, row in read_rows(lines, separator, file, first_line=skipped + 1):
        if len(row) <= max(places) or not is_blank(row[width:]):
            raise WvError(
                f"{file}, line {number}: {len(row)} cells where {width} were expected; "
                "a cell that holds the separator needs quotes"
            )
        yield [row[place] for place in places]


def _layout(top: list[str], file: str, column: str) -> tuple[int, str, int, int]:
    """The lines before the data, the separator, the column's place, and the number of columns."""
    readings = [
        (number, separator, split_row(line, separator))
        for number, line in enumerate(top, 1)
        for separator in SEPARATORS
        if line.strip()
    ]
    # A title may spell the column's name too, so a row with several headings comes first.
    for least in (2, 1):
        for number, separator, row in readings:
            place = find_column(row, column)
            if place is not None and sum(bool(cell.strip()) for cell in row) >= least:
                is_single = len(row) == 1
                return number, "\t" if is_single else separator, place, len(row)
    split = [reading for reading in readings if len(reading[2]) > 1]
    _, separator, row = (split or readings)[0]
    if column.isdecimal() and 1 <= int(column) <= len(row):
        return 0, separator, int(column) - 1, len(row)
    raise WvError(f"{file}: no column {quoted(column)}; {_listing(row)}")


def _listing(names: list[str]) -> str:
    return "found " + (", ".join(quoted(name, 20) for name in names[:12]) or "none")
