"""JSON, other programs' safetensors, GloVe's binary, and `--from`."""

import csv
import json
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from safetensors.numpy import save as safetensors_of

import wordvec_cli as api
from wordvec_cli.formats.registry import readable

ROWS = {"sun": [1.0, -0.5], "full moon": [0.25, 3.0], "é": [0.0, 2.0]}
MATRIX = np.array(list(ROWS.values()), np.float32)
NUMBERED = dict(zip("012", ROWS.values(), strict=True))
RECORDS = [{"id": n, "Word": key, "embedding": row} for n, (key, row) in enumerate(ROWS.items())]
ANSWER = [
    {"object": "embedding", "index": n, "embedding": row} for n, row in enumerate(ROWS.values())
]

KEYS = st.lists(st.text('a1é ,;"\\\n\r\t{', min_size=1), min_size=3, max_size=3, unique=True)
NUMBERS = arrays(np.float32, (3, 2), elements=st.floats(-(2.0**60), 2.0**60, width=32))


def rows_in(path, **options):
    vectors = api.convert(path, **options)
    return dict(zip(vectors, vectors.rows().tolist(), strict=True))


@given(KEYS, NUMBERS)
def test_json_and_csv_hold_any_key_exactly(wv, keys, matrix):
    for name in ("v.json", "v.csv"):
        api.Vectors(keys, matrix).save(name)
    assert rows_in("v.json") == dict(zip(keys, matrix.tolist(), strict=True))
    assert list(json.loads(Path("v.json").read_text())) == keys
    with open("v.csv", newline="") as file:
        header, *rows = csv.reader(file)
    assert (header, [row[0] for row in rows]) == (["word", "0", "1"], keys)
    assert np.array_equal(np.array([row[1:] for row in rows], np.float32), matrix)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("\ufeff" + json.dumps(ROWS, indent=2), ROWS),
        (json.dumps(RECORDS), ROWS),
        ("\r\n\n".join(map(json.dumps, RECORDS)), ROWS),
        (json.dumps(RECORDS[0]), {"sun": ROWS["sun"]}),
        (json.dumps({"model": "m", "data": ANSWER}), NUMBERED),
        (json.dumps(MATRIX.tolist()), NUMBERED),
        ('[[ 1 2\n{" 3 4\n', {"[[": [1, 2], '{"': [3, 4]}),
    ],
    ids=["object", "records", "lines", "one record", "wrapped", "lists", "not JSON"],
)
def test_the_shapes_of_json(write, text, rows):
    assert rows_in(write(text)) == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": [1, 2], "b": [1]}', "row 2 is not a list of 2 numbers"),
        ('{"a": [1, 2], "b": [1, "2"]}', "row 2"),
        ('{"a": [1, 2], "b": null}', "row 2"),
        ('{"a": [1, 1e39]}', "too large"),
        ('{"a": [1, 2],\n"b": [1, ', "line 2: not sound JSON"),
        ('{"k": "a", "v": [1]}\n{"k": "b", "v": [2]}\n{"k": ', "line 3"),
        ('[{"k": "a", "v": [1]}, {"v": [2]}]', "row 2 has no key"),
        ('[{"k": "a", "u": [1], "v": [1]}]', "'u', 'v' all hold lists"),
        ('{"text": "no numbers"}', "holds no vectors"),
    ],
)
def test_faults_in_json_are_named(write, text, message):
    with pytest.raises(api.WvError, match=message):
        api.load(write(text))


def test_fields_that_are_left_out_are_named(write, notes):
    api.load(write(json.dumps(RECORDS)))
    assert "the keys are 'Word'; left out: 'id'" in notes[0]


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_the_one_matrix_of_a_safetensors_file(write, notes, dtype):
    path = write(safetensors_of({"emb.weight": MATRIX.astype(dtype), "scale": np.ones(3, "f2")}))
    assert rows_in(path, labels=list(ROWS)) == ROWS
    assert "left out: 'scale'" in notes[0]
    assert rows_in(path) == NUMBERED


def test_safetensors_that_are_not_one_matrix(wv, write):
    several = safetensors_of({"dense": MATRIX, "embed_tokens": MATRIX})
    assert "['embed_tokens']" in wv.error("info", write(several))
    assert "no matrix" in wv.error("info", write(safetensors_of({"bias": MATRIX[0]})))
    assert "cut off" in wv.error("info", write(safetensors_of({"w": MATRIX})[:-1]))
    assert "did not write" in wv.error("train", write(several))


def glove_binary():
    return np.pad([MATRIX, -MATRIX], ((0, 0), (0, 0), (0, 1)), constant_values=9).astype("<f8")


def test_gloves_binary_is_read_only_when_it_is_named(write):
    path, named = write(glove_binary().tobytes()), {"from_format": "glove-bin"}
    with pytest.raises(api.WvError, match="--from glove-bin"):
        api.load(path, list(ROWS))
    assert rows_in(path, labels=list(ROWS), **named) == ROWS
    contexts = api.convert(path, labels=list(ROWS), contexts="only", **named)
    assert np.array_equal(contexts.rows(), -MATRIX)
    with pytest.raises(api.WvError, match="another vocabulary"):
        api.convert(path, labels=["a", "b"], **named)
    with pytest.raises(api.WvError, match="--labels"):
        api.convert(path, **named)


def test_from_overrides_what_the_content_suggests(wv, write):
    path = write("1\t2\t3\n4\t5\t6\n")
    assert wv("info", path, "--json").json["kind"] == "vectors"
    assert wv("info", path, "--json", "--from", "cells").json["kind"] == "matrix"
    assert wv("convert", path, "--from", "cells", "--to", "mtx").text.endswith("1 1 6\n2 2 3\n")
    for form in ("npy", "wv"):
        assert f"does not start as {form}" in wv.error("info", path, "--from", form)


SAMPLES = [
    json.dumps(ROWS).encode(),
    json.dumps(RECORDS).encode(),
    safetensors_of({"w": MATRIX}),
    glove_binary().tobytes(),
    struct.pack("<2id", 1, 2, 1.0),
    b"1 2\na " + MATRIX[0].tobytes(),
    b"plain words\n",
]


@given(
    st.sampled_from(SAMPLES),
    st.sampled_from([None, *readable()]),
    st.floats(0, 0.999),
    st.binary(max_size=2) | st.sampled_from([b"-", b"[", b"]", b"9", b'"']),
    st.booleans(),
)
@settings(max_examples=1000)
def test_no_reader_crashes_on_a_damaged_or_a_wrong_file(write, data, form, place, new, is_labelled):
    cut = int(place * len(data))
    path, labels = write(data[:cut] + new + data[cut + 1 :]), list(ROWS) if is_labelled else None
    with suppress(api.WvError):
        assert api.info(path, from_format=form, labels=labels)["words"] > 0
