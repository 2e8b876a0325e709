"""Vectors in JSON: an object from keys to lists, or an array or lines of records or of lists."""

import codecs
import re
from array import array
from contextlib import suppress
from typing import Any

import numpy as np
import orjson

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign import records
from wordvec_cli.formats.foreign.rows import row_blocks, spelled_rows, text_keys
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_SAMPLE_BYTES, _SAMPLE_ROWS = 1 << 16, 200
# A bracket alone is not enough, since it may be the first key of a text file.
_START = re.compile(rb'\s*((\[\s*)?\{\s*"([^"\\]|\\.)*+"\s*:|\[\s*\[\s*-?[0-9][-+.0-9eE]*\s*[,\]])')


def recognizes(source: Input) -> bool:
    return _START.match(source.peek(_SAMPLE_BYTES).removeprefix(codecs.BOM_UTF8)) is not None


def read(source: Input, labels: Labels) -> VectorSet:
    name, content, keys = source.name, _parsed(source), None
    if isinstance(content, dict) and _is_vector(next(iter(content.values()), None)):
        keys, rows = list(content), list(content.values())
    else:
        indexed = _indexed_rows(content, name)
        rows = indexed or _rows_in(content, name)
        if isinstance(rows[0], dict):
            keys, rows = _fields(rows, 0 if indexed else None, name)
    return records.vectors_of(keys, _matrix(rows, name), labels, name)


def _parsed(source: Input) -> Any:
    start = len(codecs.BOM_UTF8) * source.peek(3).startswith(codecs.BOM_UTF8)
    data = source.whole()[start:]
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        place, cause = error.lineno, error.msg
    values: list[Any] = []
    for number, line in enumerate(bytes(data).split(b"\n"), 1):
        try:
            values += [orjson.loads(line)] if line.strip() else []
        except orjson.JSONDecodeError as error:
            # Only a sound first line makes the file JSON Lines.
            place, cause = (number, error.msg) if values else (place, cause)
            raise WvError(f"{source.name}, line {place}: not sound JSON: {cause}") from None
    return values


def _is_vector(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and type(value[0]) in (int, float)


def _indexed_rows(content: Any, name: str) -> list[Any]:
    """pandas writes an object for each column, from its index to the cells."""
    columns = list(content.values()) if isinstance(content, dict) else []
    if not (columns and all(isinstance(one, dict) and one for one in columns)):
        return []
    # Numbers alone could as well be an object for each row, unless the outer keys count from 0.
    if "0" not in content and {_kind([*one.values()]) for one in columns} <= {"whole", "fraction"}:
        raise WvError(
            f"{name}: {records.listing(list(content))} may be the keys or the dimensions; "
            "from pandas, write it with reset_index().to_json(orient='records')"
        )
    return [
        {"": int(key) if re.fullmatch("0|[1-9][0-9]{0,17}", key) else key}
        | {field: column.get(key) for field, column in content.items()}
        for key in columns[0]
    ]


def _rows_in(content: Any, name: str) -> list[Any]:
    """An object is one record, or wraps the records, as the answer of a web service does."""
    if isinstance(content, dict):
        inner = [one for one in content.values() if isinstance(one, list) and one]
        wrapped = [one for one in inner if isinstance(one[0], dict)]
        content = wrapped[0] if len(wrapped) == 1 else [content]
    if not isinstance(content, list) or not content:
        raise WvError(f"{name}: this JSON holds no vectors")
    return content


def _kind(values: list[Any]) -> records.Kind:
    types = set(map(type, values)) - {type(None)}
    if _is_vector(values[0]):
        return "vector"
    if types and types <= {int, float}:
        return "fraction" if float in types else "whole"
    return "text" if str in types else "other"


def _fields(rows: list[Any], index: int | None, name: str) -> tuple[list[Any] | None, list[Any]]:
    """The first records say which fields to take."""
    rows = [row if isinstance(row, dict) else {} for row in rows]
    names = list(rows[0])
    kinds = [_kind([row.get(field) for row in rows[:_SAMPLE_ROWS]]) for field in names]
    # A field that never changes, such as a record's type, tells no row from another.
    for n, field in enumerate(names):
        if (
            kinds[n] == "text"
            and rows[1:]
            and all(row.get(field) == rows[0][field] for row in rows)
        ):
            kinds[n] = "other"
    columns = records.typed_columns(names, kinds, index, name)
    keys = None if columns.key is None else [row.get(names[columns.key]) for row in rows]
    fields = [names[n] for n in columns.numbers]
    return keys, [
        row.get(fields[0]) if columns.are_lists else list(map(row.get, fields)) for row in rows
    ]


def _matrix(rows: list[Any], name: str) -> Floats:
    numbers, dim = array("f"), len(rows[0]) if _is_vector(rows[0]) else -1
    for place, row in enumerate(rows):
        # Unlike numpy, an array takes no text and no null for a number.
        with suppress(TypeError):
            numbers.fromlist(row)
        if len(numbers) != (place + 1) * dim:
            raise records.ragged(name, place, dim)
    return np.frombuffer(numbers, np.float32).reshape(len(rows), dim)


def write(vectors: VectorSet, output: Output) -> None:
    keys, before = list(map(orjson.dumps, text_keys(vectors.words, "JSON"))), b"{\n"
    for span, rows in row_blocks(vectors):
        entries = zip(keys[span], spelled_rows(b",", rows), strict=True)
        output.write(before + b",\n".join([b"%b: [%b]" % entry for entry in entries]))
        before = b",\n"
    output.write(b"\n}\n")
