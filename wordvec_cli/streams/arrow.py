"""Tables in Parquet, and in Arrow's own file and stream formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wordvec_cli.errors import WvError
from wordvec_cli.extras import need_extra
from wordvec_cli.streams.inputs import Input

UNNAMED_INDEX = "__index_level_0__"
"""Where pandas stores one, last of all: the words, or mere row numbers."""

_PARQUET, _FILE, _STREAM = b"PAR1\x15", b"ARROW1\0\0", b"\xff\xff\xff\xff"
_ROWS_AT_ONCE = 4096


def is_parquet(source: Input) -> bool:
    return source.peek(len(_PARQUET)) == _PARQUET


def is_arrow(source: Input) -> bool:
    return source.peek(len(_FILE)).startswith((_FILE, _STREAM))


def column_names(source: Input) -> list[str]:
    """Of Parquet or Arrow, which stays unread. Anything else has none."""
    if not (is_parquet(source) or is_arrow(source)):
        return []
    source.rewind()
    names = ArrowTable(source).names
    source.rewind()
    return names


class ArrowTable:
    """Its `schema` is known at once, and its rows are read in batches."""

    def __init__(self, source: Input) -> None:
        self._name, self._is_parquet = source.name, is_parquet(source)
        need_extra("arrow", f"{source.name}: reading {'Parquet' if self._is_parquet else 'Arrow'}")
        import pyarrow
        from pyarrow import ipc, parquet

        is_file, data = source.peek(len(_FILE)) == _FILE, pyarrow.py_buffer(source.whole())
        with self._explained():
            if self._is_parquet:
                self._reader = parquet.ParquetFile(pyarrow.BufferReader(data))
                self.schema = self._reader.schema_arrow
            else:
                self._reader = ipc.open_file(data) if is_file else ipc.open_stream(data)
                self.schema = self._reader.schema
            self.names: list[str] = self.schema.names

    def batches(self, columns: list[str]) -> Iterator[Any]:
        """Record batches of some distinct columns."""
        reader = self._reader
        with self._explained():
            if self._is_parquet:
                found = reader.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False)
            elif hasattr(reader, "get_batch"):
                found = map(reader.get_batch, range(reader.num_record_batches))
            else:
                found = reader
            for batch in found:
                chosen = batch.select(columns)
                chosen.validate(full=True)
                for start in range(0, len(chosen), _ROWS_AT_ONCE):
                    yield chosen.slice(start, _ROWS_AT_ONCE)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        import pyarrow

        try:
            yield
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            kind = "Parquet" if self._is_parquet else "Arrow"
            raise WvError(f"{self._name}: the {kind} file is cut off or corrupt: {error}") from None
