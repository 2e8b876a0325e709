"""Vectors in Parquet and Arrow: a column of keys, and one of lists or one for each dimension."""

from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign import records
from wordvec_cli.formats.foreign.rows import text_keys
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.arrow import ArrowTable
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_NUMBERS_IN_A_BATCH = 1 << 22
_PANDAS_UNNAMED_INDEX = "__index_level_0__"


class _Layout(NamedTuple):
    key: str | None
    numbers: list[str]
    are_lists: bool


def read(source: Input, labels: Labels) -> VectorSet:
    name, table = source.name, ArrowTable(source)
    key, numbers, are_lists = _layout(table.schema, name)
    used = numbers if key is None else [key, *numbers]
    records.note_unused([one for one in table.names if one not in used], key, name)
    keys: list[Any] = []
    # It grows in place, where joining the batches would need twice the memory.
    data, count, dim = bytearray(), 0, None
    for batch in table.batches(used):
        if are_lists:
            rows = _unpacked(batch[numbers[0]], count, dim, name)
        else:
            rows = np.stack([_floats(batch[column]) for column in numbers], axis=1)
        keys += [] if key is None else batch[key].to_pylist()
        data += rows.data
        count, dim = count + len(rows), rows.shape[1]
    matrix = np.frombuffer(data, np.float32).reshape(count, dim or 0)
    return records.vectors_of(None if key is None else keys, matrix, labels, name)


def _layout(schema: Any, name: str) -> _Layout:
    if len(set(schema.names)) < len(schema.names):
        raise WvError(f"{name}: two of its columns have the same name")
    found: dict[str, list[str]] = {"text": [], "integer": [], "float": [], "list": [], "other": []}
    for field in schema:
        found[_kind(field.type)].append(field.name)
    index = [one for one in _pandas_index(schema) if one in found["text"] + found["integer"]]
    # What pandas stores after a filter is the rows' old numbers, and a last resort as keys.
    integers = [one for one in found["integer"] if one != _PANDAS_UNNAMED_INDEX]
    vector = records.vector_field(found["list"], name)
    # Where all the numbers are whole, a column of them is a key only by its name.
    is_whole = vector is None and not found["float"]
    key = (
        records.first_named(found["text"] + integers, records.KEY_NAMES)
        or next((one for one in index if one in found["text"] + integers), None)
        or records.key_field(found["text"], [] if is_whole else integers + index)
    )
    if vector is not None:
        return _Layout(key, [vector], True)
    numbers = [one for one in found["float"] or integers if one != key]
    # One number beside two keys is a table of cells or of scores, and a whole one is a count.
    if not numbers or (len(numbers) == 1 and (is_whole or len(schema) > 2)):
        raise WvError(
            f"{name}: this table holds no vectors, which are a column of lists of numbers, or a "
            f"column for each dimension; it has {records.listing(schema.names)}"
        )
    return _Layout(key, numbers, False)


def _kind(kind: Any) -> str:
    from pyarrow import types

    if types.is_dictionary(kind):
        return "text" if _kind(kind.value_type) in ("text", "integer") else "other"
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return "list" if _kind(kind.value_type) in ("float", "integer") else "other"
    if types.is_floating(kind) or types.is_integer(kind):
        return "float" if types.is_floating(kind) else "integer"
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
