"""Tables whose columns are named and typed: JSON, Parquet and Arrow."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from wordvec_cli.errors import WvError, quoted
from wordvec_cli.streams.arrow import UNNAMED_INDEX, ArrowTable, is_arrow, is_parquet
from wordvec_cli.streams.inputs import PathLike, open_input
from wordvec_cli.streams.text import DEFAULT_ENCODING, blocks_of, lines_of

_RECORDS = r'\s*(\[\s*)?\{\s*["}]'
_TOKEN_LISTS = r'\s*\[\s*\[\s*["\]]|(\[\]\n)*\["[^\t\n]*"\]$'
_JSON_START = re.compile(f"{_RECORDS}|{_TOKEN_LISTS}", re.MULTILINE)
_BREAKS = re.compile("[\t\n\r\0]")


def read_table_lines(path: PathLike, encoding: str = DEFAULT_ENCODING) -> list[str]:
    """A file's lines, or its records as TSV, so that one reader takes every kind of table."""
    with open_input(path) as source:
        if is_parquet(source) or is_arrow(source):
            table = ArrowTable(source)
            records = [one for batch in table.batches(table.names) for one in batch.to_pylist()]
        else:
            lines = list(lines_of(blocks_of(source, encoding)))
            found = json_records(lines, iter(()), source.name) if is_json(lines[:2]) else ()
            records = [record for _, record in found]
            if not (records and all(isinstance(record, dict) for record in records)):
                return lines
    names = list(dict.fromkeys(chain(*records)))
    if UNNAMED_INDEX in names:
        names.remove(UNNAMED_INDEX)
        names[:0] = [UNNAMED_INDEX] * isinstance(records[0].get(UNNAMED_INDEX), str)
    rows = [
        [_BREAKS.sub(" ", text_of(record.get(name), name, source.name)) for name in names]
        for record in records
    ]
    # Above words alone, a header could pass for a row.
    if len(names) > 1 and any(isinstance(value, int | float) for value in records[0].values()):
        rows = [names, *([_quoted_cell(cell) for cell in row] for row in rows)]
    return list(map("\t".join, rows))


def _quoted_cell(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell


def is_json(first_lines: list[str]) -> bool:
    return bool(_JSON_START.match("\n".join(first_lines)))


def json_records(top: list[str], rest: Iterator[str], file: str) -> Iterator[tuple[str, Any]]:
    """JSON Lines, an array of objects, or the object of columns that pandas writes."""
    filled = [line for line in top if line.strip()]
    if len(filled) > 1 and isinstance(_parsed(filled[0]), dict | list):
        numbered = enumerate(chain(top, rest), 1)
        return ((f"{file}, line {n}", _parsed(line)) for n, line in numbered if line.strip())
    whole = _parsed("\n".join(chain(top, rest)))
    if isinstance(whole, dict) and whole and all(isinstance(one, dict) for one in whole.values()):
        keys = dict.fromkeys(chain(*whole.values()))
        if all(map(str.isdecimal, keys)):
            whole = [{name: column.get(key) for name, column in whole.items()} for key in keys]
    if not isinstance(whole, list):
        return iter([(f"{file}, line 1", whole)])
    return ((f"{file}, record {number}", record) for number, record in enumerate(whole, 1))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None


class Listed(str):
    """A list's items with spaces between them. Labels need the items, which may hold spaces."""

    items: tuple[str, ...]

    @classmethod
    def of(cls, items: Iterable[str]) -> "Listed":
        listed = cls(" ".join(kept := tuple(items)))
        listed.items = kept
        return listed


def text_of(value: Any, key: str, where: str) -> str:
    if isinstance(value, str):
        return value
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict | list | tuple | bytes) for item in items):
        raise WvError(f"{where}: {quoted(key)} holds nested data or bytes, not text")
    return Listed.of(str(item) for item in items if item is not None)
