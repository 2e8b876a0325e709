"""The name of an output chooses its format, in every command."""

import csv
import gzip
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
import scipy.io

import wordvec_cli as api
from tests.support import FIXTURES, FOUR_SENTENCES, ROYALS, cells_of, make_vectors, save

TRAIN = ("train", "text", "--model", "ppmi", "--dim", 2, "--min-count", 1)
COOC = ("cooc", "text", "--min-count", 1)


@pytest.fixture(autouse=True)
def files(wv, write):
    write(FOUR_SENTENCES, "text")
    write("king man\nqueen\n", "lines")
    save(make_vectors(ROYALS, context_matrix=-make_vectors(ROYALS).rows(), space="royal"), "v.wv")


def csv_rows(path):
    return list(csv.reader(Path(path).read_text().splitlines()))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("v.bin", rb"16 2\nthe .{8}\n"),
        ("v.VEC", rb"16 2\nthe -?\d\.\d"),
        ("v.txt.gz", rb"16 2\nthe -?\d\.\d"),
        ("v.tsv", rb"the\t"),
        ("v.csv", rb"word,0,1\nthe,"),
        ("v.json.GZ", rb'\{\n"the": \['),
        ("v.npy", rb"\x93NUMPY"),
        ("v.model", rb'.{8}\{"__metadata__'),
    ],
)
def test_train_writes_what_the_name_asks_for(wv, name, start):
    wv(*TRAIN, "-o", "own.wv"), wv(*TRAIN, "-o", name)
    data = Path(name).read_bytes()
    assert re.match(start, gzip.decompress(data) if name.lower()[-2:] == "gz" else data, re.DOTALL)
    assert np.array_equal(api.load(name).rows(), api.load("own.wv").rows())


@pytest.mark.parametrize(
    "command",
    [
        "train missing -o out.npz",
        "train missing -o out.pkl.gz",
        "convert missing -o out.xlsx",
        "convert missing --to npy -o out.csv",
        "convert v.wv -o out.mtx",
        "convert missing -o out.npy --save-labels words.json",
        "train missing --log out.csv",
        "cooc text -o out.vec",
        "vocab text -o out.npy",
        "pairs text -o out.wv",
        "phrases text -o out.bin",
        "tokenize text -o out.csv",
        "bpe text -o out.json",
        "merge text -o out.npz",
        "embed lines -e missing -o out.npz",
        "align missing missing --identical -o out.npy",
        "reduce missing --dim 2 --save-map out.csv",
        "apply missing missing -o out.map",
        "senses induce text -e missing -o out.png",
        "plot missing -o out.csv",
        "plot missing --to svg -o out.png",
    ],
)
def test_a_name_that_does_not_fit_is_refused_before_the_work(wv, write, command):
    if command.startswith("merge"):
        write("a\t1\n", "text")
    before = os.listdir()
    assert "cannot be written as ." in wv.error(*command.split(), status=2)
    assert os.listdir() == before


@pytest.mark.parametrize(("to", "name"), [("glove", "a.txt"), ("csv", "a.txt"), ("npy", "a.out")])
def test_to_may_use_a_name_that_does_not_contradict_it(wv, to, name):
    wv("convert", "v.wv", "--to", to, "-o", name)
    assert Path(name).read_bytes() == wv("convert", "v.wv", "--to", to).data


def test_python_follows_the_same_rules(wv):
    api.save(api.cooc("text", min_count=1), "m.mtx")
    assert scipy.io.mmread("m.mtx", spmatrix=False).shape == (16, 16)
    with pytest.raises(api.WvError, match=r"as \.npy"):
        api.save_map(api.load_map(FIXTURES / "map-1.map"), "map.npy")
    with pytest.raises(api.WvError, match=r"as \.cooc"):
        api.load("v.wv").save("v.cooc")


def test_a_matrix_goes_to_any_of_its_formats(wv):
    wv(*COOC, "-o", "m.cooc"), wv(*COOC, "-o", "m.npz"), wv("merge", "m.cooc", "-o", "m.csv")
    cells = cells_of(api.load_matrix("m.cooc"))
    assert cells_of(api.load_matrix("m.npz")) == cells
    header, *rows = csv_rows("m.csv")
    assert header == ["word", "context", "count"]
    assert {(word, context): float(count) for word, context, count in rows} == cells
    assert "stores no words" in wv(*COOC, "-o", "m.mtx").messages


def test_train_takes_an_exported_matrix_or_says_what_it_is(wv):
    for name in ("m.npz", "m.tsv", "m.bin"):
        wv(*COOC, "-o", name)
    model = ("--model", "ppmi", "--dim", 2, "-o", "out.wv")
    wv("train", "m.npz", *model)
    assert list(api.load("out.wv")) == list(api.load_matrix("m.npz").words)
    assert "--pairs trains on it" in wv.error("train", "m.tsv", *model)
    wv("train", "m.tsv", "--pairs", "--min-count", 1, *model)
    assert "GloVe's records" in wv.error("train", "m.bin", *model)
    assert "sparse matrix" in wv.error("vocab", "m.npz")


def test_rows_become_csv_and_json(wv, write):
    write('a,b "c" a,b\n', "odd")
    for name in ("o.csv", "o.json", "o.jsonl", "o.txt"):
        wv("vocab", "odd", "-o", name)
    records = [{"word": "a,b", "count": 2}, {"word": '"c"', "count": 1}]
    assert csv_rows("o.csv") == [["word", "count"], ["a,b", "2"], ['"c"', "1"]]
    assert json.loads(Path("o.json").read_text()) == records
    assert list(map(json.loads, Path("o.jsonl").read_text().splitlines())) == records
    assert Path("o.txt").read_text() == wv("vocab", "odd").text
    wv("merge", write("x\t2\n", "x"), "x", "-o", "sum.csv")
    assert csv_rows("sum.csv") == [["word", "count"], ["x", "4"]]
    wv("pairs", "lines", "-o", "p.csv")
    assert csv_rows("p.csv") == [["word", "context"], ["king", "man"], ["man", "king"]]
    wv("phrases", "text", "--min-count", 1, "-o", "p.json")
    assert list(json.loads(Path("p.json").read_text())[0]) == ["phrase", "score", "count"]
    wv("tokenize", "lines", "-o", "t.json")
    assert json.loads(Path("t.json").read_text()) == [["king", "man"], ["queen"]]


def test_embed_numbers_its_rows_only_where_a_format_needs_keys(wv):
    for name in ("e.txt", "e.tsv", "e.csv", "e.bin"):
        wv("embed", "lines", "-e", "v.wv", "-o", name)
    plain = wv("embed", "lines", "-e", "v.wv").text
    assert Path("e.txt").read_text() == Path("e.tsv").read_text() == plain
    assert [row[0] for row in csv_rows("e.csv")] == ["id", "1", "2"]
    assert api.load("e.bin")["2"].tolist() == ROYALS["queen"]


def test_a_trained_model_outlives_a_key_that_its_format_cannot_hold(wv, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", os.getcwd())
    api.Vectors(["new york", "the"], [[1, 0], [0, 1]]).save("old.wv")
    message = wv.error("train", "text", "--init", "old.wv", "--min-count", 1, "-o", "out.vec")
    assert "new york" in api.load(message.rpartition("kept as ")[2])
    assert not Path("out.vec").exists()


def test_a_conversion_says_what_it_loses(wv):
    ngrams, senses = (FIXTURES / f"vectors-1-{part}.wv" for part in ("ngrams", "senses"))
    lost = wv("convert", ngrams, "-o", "a.bin").messages
    assert re.search("lacks the subwords.*word2vec-bin cannot.*so can fasttext", lost)
    assert "senses" in wv("convert", senses, "-o", "a.vec").messages
    assert "the tokeniser" in wv(*TRAIN, "--tokenize", "-o", "a.vec").messages
    assert "the context vectors" in wv("convert", "v.wv", "-o", "a.vec").messages
    for arguments in (["--to", "fasttext"], ["--contexts", "drop", "--to", "csv"], []):
        assert not wv("convert", "v.wv", *arguments).messages


def test_fasttext_stays_fasttext_under_bin(wv):
    wv("convert", FIXTURES / "vectors-1-int8-subwords.wv", "--to", "fasttext", "-o", "ft")
    (
        wv("convert", "ft", "-o", "same.bin"),
        wv("convert", "ft", "--to", "word2vec-bin", "-o", "w.bin"),
    )
    assert [api.info(name)["format"] for name in ("same.bin", "w.bin")] == [
        "fasttext",
        "word2vec-bin",
    ]


def test_contexts_are_dropped_or_exported(wv):
    for choice in ("drop", "only"):
        wv("convert", "v.wv", "--contexts", choice, "-o", f"{choice}.wv")
        assert "contexts" not in api.info(f"{choice}.wv")
    words, contexts = api.load("drop.wv"), api.load("only.wv")
    assert np.array_equal(words.rows(), -contexts.rows())
    assert words["king"].tolist() == ROYALS["king"]
    assert words.space == "royal" != contexts.space
    assert "no context vectors" in wv.error("convert", "drop.wv", "--contexts", "only")


def test_words_gives_rows_in_the_order_of_the_list(wv, write):
    listed = ("--words", write("apple\nking\nabsent\napple\nman\n"), "--to", "tsv")
    assert wv("convert", "v.wv", *listed).firsts == ["apple", "king", "man"]
    assert wv("reduce", "v.wv", "--dim", 2, *listed).firsts == ["apple", "king", "man"]
    assert wv("convert", "v.wv", *listed, "--top", 2).firsts == ["king", "man"]


def test_senses_do_not_outlive_a_new_order():
    vectors = api.load(FIXTURES / "vectors-1-senses.wv")
    for words, has_senses in ((list(vectors), True), (list(vectors)[::-1], False)):
        api.convert(vectors, "out.wv", words=words)
        assert ("senses" in api.info("out.wv")) == has_senses


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("convert v.wv -o a --output=b", "-o/--output"),
        ("neighbors king -e v.wv -k1 -k 2", "-k"),
        ("info v.wv --header --no-header", "--header/--no-header"),
        ("senses show king -e v.wv -e v.wv", "-e/--vectors"),
    ],
)
def test_an_option_given_twice_is_refused(wv, command, flags):
    assert f"{flags} is given 2 times" in wv.error(*command.split(), status=2)


def test_flags_and_lists_may_repeat(wv):
    asked = ("neighbors", "-e", "v.wv", "--plus", "king", "--plus", "woman", "--minus", "man")
    assert wv(*asked, "-q", "-q", "-k", 1).firsts == ["queen"]
