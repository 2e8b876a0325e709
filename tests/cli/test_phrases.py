"""Phrases, from the commands that join them to the files that remember them."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open

import wordvec_cli as api
from tests.support import FIXTURES, cells_of, load_matrix, make_vectors, save, train_parts
from wordvec_cli.api.vectors import wrap
from wordvec_cli.conversion.describe import describe
from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.errors import WvError
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.formats.labels import Labels
from wordvec_cli.text.tokenizers.words import WordTokenizer

RAW = "I read the New York Times, in New York.\nNew\nYork is in St. Louis\n" * 20
JOINED = "i read the new_york_times in new_york\nnew\nyork is in st_louis\n" * 20
TABLES = ("--phrases", "one", "--phrases", "two")
TRAIN = ("train", "--dim", 8, "--epochs", 2)


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(RAW, "raw")
    write(JOINED, "joined")
    write("New York\t0.9\t40\nSt. Louis\nred herring\n", "one")
    write("new_york times\n", "two")


def rows_in(path):
    vectors = load_vectors(path)
    return dict(zip(vectors.words, vectors.rows().tolist(), strict=True))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("command", "read"),
    [
        (("vocab",), Path.read_text),
        (("pairs",), Path.read_text),
        (("cooc",), lambda path: cells_of(load_matrix(path))),
        (TRAIN, rows_in),
    ],
)
def test_the_result_is_that_of_the_joined_text(wv, monkeypatch, command, read, threads):
    wv(*command, "joined", "-o", "wanted")
    # Blocks shorter than a line cut through phrases.
    monkeypatch.setattr("wordvec_cli.streams.text.BLOCK_BYTES", 13)
    wv(*command, "raw", "--tokenize", *TABLES, "--threads", threads, "-o", "found")
    assert read(Path("found")) == read(Path("wanted"))


def test_without_tokenize_tokens_and_phrases_stand_as_they_are(wv, write):
    write("SKU-1 SKU-2 sku-1 sku-2 #nlp a.i.\n", "tokens")
    write("# ids\nSKU-1 SKU-2\n#nlp a.i.\t1.0\t1\n", "table")
    wv("vocab", "tokens", "--phrases", "table", "-o", "words")
    assert Path("words").read_text().split()[::2] == ["#nlp_a.i.", "SKU-1_SKU-2", "sku-1", "sku-2"]


def test_phrases_travel_through_a_matrix_to_embed_and_the_queries(
    wv,
):
    wv("cooc", "raw", "--tokenize", *TABLES, "--min-count", 1, "-o", "a.cooc")
    wv("merge", "a.cooc", "a.cooc", "-o", "sum.cooc")
    wv(*TRAIN, "sum.cooc", "--model", "glove", "-o", "v.wv")
    vectors, rows = load_vectors("v.wv"), rows_in("v.wv")
    assert api.embed(wrap(vectors), ["New York Times!"])[0].tolist() == rows["new_york_times"]
    assert api.vector(wrap(vectors), "St. Louis").tolist() == rows["st_louis"]

    wv("cooc", "raw", "--tokenize", *TABLES[:2], "--min-count", 1, "-o", "b.cooc")
    assert "other settings" in wv.error("merge", "a.cooc", "b.cooc", "-o", "sum.cooc")


def test_training_on_keeps_joining_the_phrases():
    settings = api.Settings(dim=8, epochs=1)
    first = train_parts("raw", settings, tokenize=True, phrases=["one", "two"])
    second = train_parts(["A red herring, in New York."] * 20, settings, init=first)
    assert list(second.words)[len(first.words) :] == ["a", "red_herring"]
    assert second.tokenizer == first.tokenizer


def test_vectors_of_ready_tokens_take_raw_text_only_when_asked(write):
    table = write("new york\n")
    vectors = train_parts(["in new york"] * 20, api.Settings(dim=8, epochs=1), phrases=table)
    assert vectors.provenance[0]["options"].keys() & {"phrases", "tokenize", "verbatim"} == {
        "phrases"
    }
    inside, phrase = api.vector(wrap(vectors), "in"), api.vector(wrap(vectors), "new york")
    assert np.array_equal(api.embed(wrap(vectors), ["in new york.", "new york"]), [inside, phrase])
    assert np.array_equal(api.embed(wrap(vectors), ["New York."], tokenize=True), [phrase])


def test_a_phrase_without_a_vector_is_embedded_as_its_words():
    tokenizer = WordTokenizer(phrases=b"a b\nc d\n\na_b c_d")
    vectors = make_vectors(
        {"a": [8, 0], "b": [0, 4], "c": [9, 9], "c_d": [1, 2]}, tokenizer=tokenizer
    )
    assert api.embed(wrap(vectors), ["a b c d", "a b x a", "a_c"]) == pytest.approx(
        np.array([[3, 2], [16 / 3, 4 / 3], [0, 0]])
    )
    plain = replace(vectors, tokenizer=NO_TOKENIZER)
    assert api.embed(wrap(vectors), ["a b c d"], weighting="sif") == pytest.approx(
        api.embed(wrap(plain), ["a b c_d"], weighting="sif")
    )


@pytest.mark.parametrize("packed", [b"a", b"a b\n\n\nc d", b"a \0b", b"a " * 101])
def test_corrupt_phrases_are_refused(packed):
    path = save(make_vectors({"a": [1]}, tokenizer=WordTokenizer(phrases=packed)), "v.wv")
    with pytest.raises(WvError, match="corrupt"):
        api.embed(wrap(load_vectors(path)), ["a b"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--pairs", "-o", "v.wv"), "--phrases does not apply to --pairs"),
        (("-o", "one"), "also an input"),
    ],
)
def test_what_phrases_cannot_go_with(wv, arguments, message):
    assert message in wv.error(*TRAIN, "joined", *TABLES, *arguments, status=2)


@pytest.mark.parametrize("command", [TRAIN, ("cooc",)])
@pytest.mark.parametrize(("tables", "version"), [((), 1), (TABLES, 2)])
def test_only_a_file_with_phrases_needs_the_second_version(wv, command, tables, version):
    wv(*command, "raw", "--tokenize", "--rules", 1, *tables, "-o", "file")
    with safe_open("file", "np") as file:
        assert json.loads(file.metadata()["wv"])["version"] == version
    assert describe("file", Labels())["version"] == version


def test_version_2_opens_whole():
    vectors = load_vectors(FIXTURES / "vectors-2-phrases.wv")
    assert api.embed(wrap(vectors), ["New York Times", "New York"]).tolist() == [[3, 4], [0, 1]]
    matrix = load_matrix(FIXTURES / "matrix-2-phrases.cooc")
    assert matrix.tokenizer == Tokenizer(phrases=b"New York")
    assert cells_of(matrix) == {("in", "New_York"): 1, ("New_York", "in"): 1}
