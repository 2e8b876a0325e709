import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors import safe_open

from tests.support import FIXTURES, ROYALS, make_vectors, save
from wordvec_cli.conversion.describe import describe
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import KINDS, write_container
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.formats.labels import Labels
from wordvec_cli.queries.answers import answer, resolve
from wordvec_cli.queries.questions import Question
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.text.tokenizers.words import WordTokenizer


@pytest.fixture
def saved(tmp_path):
    return Path(save(make_vectors(ROYALS, space="s"), tmp_path / "v.wv"))


@given(st.lists(st.text(max_size=5), min_size=1, max_size=9, unique=True), st.integers(1, 5))
def test_any_words_round_trip(tmp_path, words, dim):
    vectors = make_vectors({word: np.arange(dim) + n for n, word in enumerate(words)})
    loaded = load_vectors(save(vectors, tmp_path / "v.wv"), verify=True)
    assert list(loaded.words) == words
    assert [loaded.words.find(word) for word in words] == list(range(len(words)))
    assert loaded.words.find("absent") is None
    assert np.array_equal(loaded.rows(), vectors.rows())


def test_the_safetensors_library_opens_it(saved):
    with safe_open(saved, "np") as file:
        assert np.array_equal(file.get_tensor("vectors"), make_vectors(ROYALS).rows())
        assert json.loads(file.metadata()["wv"])["kind"] == "vectors"
        assert (
            file.get_tensor("sha256").tobytes() == hashlib.sha256(saved.read_bytes()[:-32]).digest()
        )


def test_opening_maps_the_file(saved):
    matrix = load_vectors(saved).rows()
    with saved.open("r+b") as file:
        file.seek(saved.read_bytes().index(matrix.tobytes()))
        file.write(np.float32(42).tobytes())
    assert matrix[0, 0] == 42


def test_every_truncation_is_named(saved, write):
    data = saved.read_bytes()
    for size in range(8, len(data), 7):
        with pytest.raises(WvError, match="truncated"):
            load_vectors(write(data[:size]))


@settings(max_examples=400)
@given(st.floats(0, 0.9999), st.integers(1, 255))
def test_a_changed_byte_fails_verification_and_never_crashes(saved, write, place, change):
    data = bytearray(saved.read_bytes())
    data[int(place * len(data))] ^= change
    path = write(bytes(data), f"{place}-{change}")
    with pytest.raises(WvError):
        load_vectors(path, verify=True)
    try:
        describe(path, Labels())
        vectors = load_vectors(path)
        answer(vectors, [resolve(vectors, Question(("king",)))], 9)
    except WvError as error:
        str(error)


@pytest.mark.parametrize(
    ("entries", "message"),
    [({"version": 99}, "newer wv wrote it"), ({"kind": "hologram"}, "newer wv"), ({}, "corrupt")],
)
def test_other_versions_and_kinds(tmp_path, entries, message):
    with open_output(tmp_path / "v.wv") as output:
        write_container(output, "vectors", entries, {})
    with pytest.raises(WvError, match=message):
        load_vectors(tmp_path / "v.wv")


def test_version_1_opens_whole():
    vectors = load_vectors(FIXTURES / "vectors-1.wv", verify=True)
    assert list(vectors.words) == ["a", "b"]
    assert vectors.words.counts.tolist() == [2, 1]
    assert list(vectors.contexts().words) == ["x", "y", "z"]
    assert vectors.rows().tolist() == [[3, 4], [0, 1]]
    assert vectors.contexts().rows().tolist() == [[1, 0], [0, 1], [1, 1]]
    assert vectors.norms.tolist() == [5, 1]
    assert (vectors.space, vectors.tokenizer) == (
        "0123456789abcdef",
        WordTokenizer(keep_case=True, rules=1),
    )
    assert vectors.provenance[0]["options"] == {"dim": 2}


@pytest.mark.parametrize("name", ["vectors-1.wv", "matrix-1.cooc", "map-1.map", "checkpoint-1"])
def test_info_gives_the_files_own_version(monkeypatch, name):
    for kind in KINDS:
        monkeypatch.setitem(KINDS, kind, KINDS[kind]._replace(version=9))
    assert describe(FIXTURES / name, Labels())["version"] == 1
