"""Vectors in Parquet and Arrow: a column of keys, and one of lists or one for each dimension."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign import records
from wordvec_cli.formats.foreign.rows import text_keys
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.arrow import UNNAMED_INDEX, ArrowTable
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_NUMBERS_IN_A_BATCH = 1 << 22


def read(source: Input, labels: Labels) -> VectorSet:
    name, table = source.name, ArrowTable(source)
    columns = _columns(table.schema, name)
    key = None if columns.key is None else table.names[columns.key]
    numbers = [table.names[n] for n in columns.numbers]
    keys: list[Any] = []
    # It grows in place, where joining the batches would need twice the memory.
    data, count, dim = bytearray(), 0, None
    for batch in table.batches(numbers if key is None else [key, *numbers]):
        if columns.are_lists:
            rows = _unpacked(batch[numbers[0]], count, dim, name)
        else:
            rows = np.stack([_floats(batch[column]) for column in numbers], axis=1)
        keys += [] if key is None else batch[key].to_pylist()
        data += rows.data
        count, dim = count + len(rows), rows.shape[1]
    matrix = np.frombuffer(data, np.float32).reshape(count, dim or 0)
    return records.vectors_of(None if key is None else keys, matrix, labels, name)


def _columns(schema: Any, name: str) -> records.Columns:
    if len(set(schema.names)) < len(schema.names):
        raise WvError(f"{name}: two of its columns have the same name")
    index = (schema.names.index(one) for one in _pandas_index(schema) if one in schema.names)
    names = ["" if one == UNNAMED_INDEX else one for one in schema.names]
    return records.typed_columns(names, list(map(_kind, schema.types)), next(index, None), name)


def _kind(kind: Any) -> records.Kind:
    from pyarrow import types

    if types.is_dictionary(kind):
        return "text" if _kind(kind.value_type) in ("text", "whole") else "other"
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return "vector" if _kind(kind.value_type) in ("fraction", "whole") else "other"
    if types.is_floating(kind) or types.is_integer(kind):
        return "fraction" if types.is_floating(kind) else "whole"
    is_text = str(kind).removeprefix("large_").removesuffix("_view") in ("string", "binary")
    return "text" if is_text else "other"


def _pandas_index(schema: Any) -> list[Any]:
    with suppress(ValueError, TypeError, KeyError):
        return list(schema.pandas_metadata["index_columns"])
    return []


def _floats(column: Any) -> Floats:
    """A missing number becomes NaN, and one that is too large infinity. Both are refused later."""
    with np.errstate(over="ignore"):
        return column.to_numpy(zero_copy_only=False).astype(np.float32, copy=False)


def _unpacked(lists: Any, first_row: int, dim: int | None, name: str) -> Floats:
    from pyarrow import compute

    lengths = compute.list_value_length(lists).fill_null(0).to_numpy()
    dim = dim or int(lengths[0])
    for bad in np.flatnonzero((lengths != dim) | (lengths == 0))[:1]:
        raise records.ragged(name, first_row + int(bad), dim)
    return _floats(lists.flatten()).reshape(len(lists), dim)


def _write(vectors: VectorSet, output: Output, as_parquet: bool) -> None:
    import pyarrow

    from wordvec_cli.streams.table_output import write_columns

    keys, dim = text_keys(vectors.words, "Parquet" if as_parquet else "Arrow"), vectors.dim
    lists = pyarrow.list_(pyarrow.float32(), dim)
    schema = pyarrow.schema({records.key_heading(vectors): pyarrow.string(), "vector": lists})
    batches = (
        [keys[span], pyarrow.FixedSizeListArray.from_arrays(vectors.rows(span).ravel(), dim)]
        for span in tiles(len(keys), max(1, _NUMBERS_IN_A_BATCH // dim))
    )
    write_columns(output, schema, batches, as_parquet)


write_parquet = partial(_write, as_parquet=True)
write_arrow = partial(_write, as_parquet=False)
