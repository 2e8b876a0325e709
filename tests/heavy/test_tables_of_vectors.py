"""Parquet and Arrow against pandas and Polars, and the lines that convert pickles."""

import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import safetensors.torch
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pyarrow import ipc, parquet

import wordvec_cli as api
from tests.support import FOUR_SENTENCES
from wordvec_cli.formats.foreign import arrow

WORDS, IDS = ["sun", "full moon", "é"], [30, 10, 20]
MATRIX = np.array([[1, -0.5], [0.25, 3], [0, 2]], np.float32)
LISTS, WIDE = MATRIX.tolist(), {"x": MATRIX[:, 0], "y": MATRIX[:, 1]}


def contents(path, **options):
    vectors = api.load(path, **options)
    return list(vectors), vectors.rows().tolist()


@given(
    st.lists(st.text(min_size=1), min_size=5, max_size=5, unique=True),
    arrays(np.float32, (5, 3), elements=st.floats(-(2.0**60), 2.0**60, width=32)),
    st.sampled_from(["v.parquet", "v.arrow", "v.feather.gz"]),
    st.integers(1, 20),
)
def test_a_round_trip_is_exact(wv, monkeypatch, words, matrix, name, batch):
    monkeypatch.setattr(arrow, "_NUMBERS_IN_A_BATCH", batch)
    api.Vectors(words, matrix).save(name)
    assert contents(name) == (words, matrix.tolist())


def test_pandas_and_polars_open_what_wv_writes(wv):
    api.Vectors(WORDS, MATRIX).save("v.wv")
    wv.shell("wv convert v.wv --to parquet | cat > v.parquet; wv convert v.parquet -o v.arrow")
    for table in (pl.read_parquet("v.parquet"), pl.read_ipc("v.arrow")):
        assert table.to_dict(as_series=False) == {"word": WORDS, "vector": LISTS}
    assert np.array_equal(np.stack(pd.read_parquet("v.parquet")["vector"]), MATRIX)


TABLES = {
    "pandas index": (pd.DataFrame(MATRIX, WORDS), WORDS),
    "pandas ids": (pd.DataFrame(MATRIX, IDS), IDS),
    "pandas named index": (pd.DataFrame(WIDE, pd.Index(IDS, name="item")), IDS),
    "pandas no keys": (pd.DataFrame(MATRIX), range(3)),
    "pandas filtered": (pd.DataFrame({"name": WORDS, **WIDE}, IDS), WORDS),
    "pandas arrays": (pd.DataFrame({"e": list(MATRIX), "text": WORDS, "id": IDS}), IDS),
    "pandas categories": (pd.DataFrame({"w": pd.Categorical(WORDS), "n": IDS, **WIDE}), WORDS),
    "polars lists": (pl.DataFrame({"w": WORDS, "v": LISTS, "tags": [["a"]] * 3}), WORDS),
    "polars arrays": (pl.DataFrame({"item": IDS, "v": MATRIX}), IDS),
    "polars wide": (pl.DataFrame({**WIDE, "w": WORDS}), WORDS),
}


@pytest.mark.parametrize("as_parquet", [True, False])
@pytest.mark.parametrize("case", TABLES)
def test_what_pandas_and_polars_write_by_default(wv, case, as_parquet):
    table, keys = TABLES[case]
    if isinstance(table, pd.DataFrame):
        (table.to_parquet if as_parquet else table.to_feather)("data")
    else:
        (table.write_parquet if as_parquet else table.write_ipc)("data")
    assert contents("data") == (list(map(str, keys)), LISTS)


def test_a_stream_of_half_floats_takes_labels(wv):
    table = pa.table({"v": pa.FixedSizeListArray.from_arrays(MATRIX.astype("f2").ravel(), 2)})
    with ipc.new_stream("data", table.schema) as writer:
        writer.write_table(table, max_chunksize=2)
    assert contents("data", labels=WORDS) == (WORDS, LISTS)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"w": WORDS, "v": [[1.0], [2.0], [3.0, 4.0]]}, "row 3 is not a list of 1"),
        ({"w": WORDS, "v": [[1.0], None, [3.0]]}, "row 2"),
        ({"w": WORDS, "v": [[1.0], [None], [3.0]]}, "row 2 .* NaN"),
        ({"w": WORDS, "x": [1, 2, None], "y": IDS}, "row 3 .* NaN"),
        ({"w": ["a", "b", None], "v": LISTS}, "row 3 has no key"),
        ({"w": WORDS, "a": LISTS, "b": LISTS}, "all hold lists"),
        ({"word": WORDS, "count": IDS}, "no vectors"),
        ({"word": WORDS, "context": WORDS, "count": [1.0] * 3}, "a matrix of counts"),
        ({"a": WORDS, "b": WORDS, "score": [1.0] * 3}, "no vectors"),
        ({"v": pa.array([], pa.list_(pa.float32()))}, "no vectors"),
    ],
)
def test_a_fault_is_named(wv, columns, message):
    parquet.write_table(pa.table(columns), "data", row_group_size=2)
    with pytest.raises(api.WvError, match=message):
        api.load("data")


@given(st.sampled_from(["v.parquet", "v.arrow"]), st.floats(0, 0.999), st.integers(0, 255))
@settings(max_examples=400)
def test_a_changed_byte_is_no_crash(wv, write, name, place, byte):
    api.Vectors(WORDS, MATRIX).save(name)
    data = bytearray(Path(name).read_bytes())
    data[int(place * len(data))] = byte
    with suppress(api.WvError):
        assert len(api.load(write(bytes(data)))) <= len(WORDS)


def test_rows_and_cells_go_to_parquet(wv, write):
    text = write(FOUR_SENTENCES)
    wv("vocab", text, "-o", "v.parquet"), wv("cooc", text, "--min-count", 1, "-o", "m.parquet")
    assert pl.read_parquet("v.parquet").rows() == list(api.vocab(text))
    cells = pl.read_parquet("m.parquet")
    assert cells.columns == ["word", "context", "count"]
    assert cells["count"].sum() == pytest.approx(api.cooc(text, min_count=1).to_scipy().sum())


def test_bfloat16_from_pytorch(wv):
    safetensors.torch.save_file({"weight": torch.tensor(MATRIX).bfloat16()}, "data")
    assert contents("data", labels=WORDS) == (WORDS, LISTS)


SAVED = {
    "state": (lambda path: torch.save({"w": torch.tensor(MATRIX)}, path), "PyTorch", "vectors.npy"),
    "old": (
        lambda path: torch.save(torch.tensor(MATRIX), path, _use_new_zipfile_serialization=False),
        "PyTorch",
        "vectors.npy",
    ),
    "frame": (pd.DataFrame(MATRIX, ["a", "b", "c"]).to_pickle, "pandas", "table.csv"),
    "dict": (
        lambda path: Path(path).write_bytes(pickle.dumps(dict(zip(WORDS, MATRIX, strict=True)))),
        "Python pickle",
        "vectors.wv",
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_line_that_converts_a_pickle_works(wv, name):
    save, called, converted = SAVED[name]
    save(name)
    message = wv.error("neighbors", "a", "-e", name)
    assert called in message.partition(",")[0]
    wv.shell(message[message.index("python -c") :])
    assert contents(converted)[1] == LISTS


FRAMES = {
    "cluster": (pd.DataFrame(MATRIX).assign(word=WORDS, cluster=[0, 1, 1]), WORDS),
    "only a cluster": (pd.DataFrame(MATRIX).assign(cluster=[0, 1, 1]), range(3)),
    "id last": (pd.DataFrame(MATRIX).assign(movieId=IDS), IDS),
    "float id": (pd.DataFrame({"id": [1.0, 2.0, 3.0], **WIDE}), [1.0, 2.0, 3.0]),
    "label first": (pd.DataFrame({"label": list("aab"), "word": WORDS, **WIDE}), WORDS),
    "id and class": (pd.DataFrame({"item_id": IDS, **WIDE, "kind": list("aab")}), IDS),
    "terms": (pd.DataFrame(MATRIX, WORDS, ["count", "id"]), WORDS),
    "measures": (pd.DataFrame(MATRIX, columns=["height", "width"]), range(3)),
}


@pytest.mark.parametrize("form", ["csv", "parquet", "json"])
@pytest.mark.parametrize("case", FRAMES)
def test_every_format_takes_the_same_columns(wv, case, form):
    frame, keys = FRAMES[case]
    frame = frame.rename(columns=str)
    if form == "json":
        frame = frame.reset_index(names="name") if case == "terms" else frame
        frame.to_json("data", orient="records")
    else:
        getattr(frame, f"to_{form}")("data", index=case == "terms")
    assert contents("data") == (list(map(str, keys)), LISTS)


def test_the_json_that_pandas_writes_by_default(wv):
    for frame in (pd.DataFrame(MATRIX, WORDS), pd.DataFrame({"word": WORDS, "v": LISTS})):
        frame.to_json("data")
        assert contents("data") == (WORDS, LISTS)
    pd.DataFrame(MATRIX, WORDS).to_json("data", orient="index")
    assert "may be the keys or the dimensions" in wv.error("info", "data")
