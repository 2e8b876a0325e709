"""Writing rows as CSV, JSON, Parquet or Arrow."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from wordvec_cli.streams.outputs import Output

type Columns = Mapping[str, type]
"""Each column's heading, and whether it holds str, int or float."""

_ROWS_AT_ONCE = 1 << 16


def write_csv(output: Output, columns: Columns, rows: Iterable[Sequence[Any]]) -> None:
    output.write(",".join(columns).encode() + b"\n")
    for batch in _batches(rows):
        output.write(csv_lines(batch))


def csv_lines(rows: Sequence[Sequence[Any]]) -> bytes:
    def spelled(quoting: Any) -> str:
        csv.writer(text := io.StringIO(), quoting=quoting, lineterminator="\n").writerows(rows)
        return text.getvalue()

    # Before Python 3.13, a CR gets quotes only if it is part of the line end.
    if "\r" in (text := spelled(csv.QUOTE_MINIMAL)):
        text = spelled(csv.QUOTE_NONNUMERIC)
    return text.encode(errors="surrogateescape")


def write_json(output: Output, values: Iterable[Any], as_lines: bool) -> None:
    """An array with a value to a line; or JSON Lines, which lack the brackets and commas."""
    start, between, end = (b"", b"\n", b"\n") if as_lines else (b"[\n", b",\n", b"\n]\n")
    spell, is_empty = json.JSONEncoder(ensure_ascii=False).encode, True
    for batch in _batches(values):
        lines = (spell(value).encode(errors="backslashreplace") for value in batch)
        output.write((start if is_empty else between) + between.join(lines))
        is_empty = False
    output.write((b"" if as_lines else b"[]\n") if is_empty else end)


def write_parquet(output: Output, columns: Columns, rows: Iterable[Sequence[Any]]) -> None:
    import pyarrow

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
    schema = pyarrow.schema({name: types[kind] for name, kind in columns.items()})
    batches = (list(zip(*batch, strict=True)) for batch in _batches(rows))
    write_columns(output, schema, batches, as_parquet=True)


def write_columns(
    output: Output, schema: Any, batches: Iterable[list[Any]], as_parquet: bool
) -> None:
    """Parquet or an Arrow file. A batch has some rows of each of the schema's columns."""
    import pyarrow
    from pyarrow import ipc, parquet

    output.expect_binary()
    sink = _Sink(output)
    if as_parquet:
        # Numbers hardly repeat, so a dictionary of them would only cost time.
        texts = [field.name for field in schema if field.type == pyarrow.string()]
        writer = parquet.ParquetWriter(sink, schema, use_dictionary=texts)
    else:
        writer = ipc.new_file(sink, schema)
    try:
        for batch in batches:
            writer.write_batch(pyarrow.record_batch(batch, schema=schema))
    except BaseException:
        sink.is_abandoned = True
        raise
    finally:
        writer.close()


class _Sink:
    """As much of a file as pyarrow asks for."""

    closed = False
    is_abandoned = False
    """After a failure no footer may follow, or half a table in a pipe would pass for all of it."""

    def __init__(self, output: Output) -> None:
        self._output = output

    def write(self, data: bytes) -> None:
        if not self.is_abandoned:
            self._output.write(data)


def _batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        yield batch
