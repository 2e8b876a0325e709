"""Each command's function hands its result to the next, with no file between them."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import (
    ROYALS,
    topic_text,
    two_languages,
    window_pairs,
    with_pseudo_word,
)
from wordvec_cli.api.vectors import wrap

TEXT = topic_text(3, 10, 300)
LINES = TEXT.splitlines()
A, B = map(wrap, two_languages())
V = api.Vectors(ROYALS, list(ROYALS.values()))


def test_rows_can_be_read_twice_and_saved(tmp_path):
    rows = api.tokenize(line for line in ["The King!", "", "A queen"])
    assert list(rows) == list(rows) == [["the", "king"], [], ["a", "queen"]]
    rows.save(tmp_path / "tokens")
    assert (tmp_path / "tokens").read_text() == "the king\n\na queen\n"
    with pytest.raises(api.WvError, match="also an input"):
        api.tokenize(tmp_path / "tokens").save(tmp_path / "tokens")


def test_phrases_and_pieces_feed_the_other_functions():
    lines = [f"{line} new york" for line in LINES]
    found = api.phrases(lines)
    assert list(found) == [("new york", 1.0, 300)]
    for table in (found, list(found), [found], ["new york"], [("new", "york")]):
        assert list(api.tokenize(["New York"], phrases=table)) == [["new_york"]]
    model = api.bpe(lines, size=40)
    pieces = api.tokenize(["New t1w2"], bpe=model)
    assert list(api.tokenize(pieces, bpe=model, decode=True)) == [["new", "t1w2"]]
    assert dict(api.vocab(["New t1w2"], bpe=model)) == Counter(*pieces)


@pytest.mark.parametrize("command", ["vocab", "pairs", "cooc"])
@pytest.mark.parametrize("option", [("--bpe", "model"), ("--tokenize", "--simplified")])
def test_the_counting_commands_cut_text_as_tokenize_does(wv, write, command, option):
    raw = write("我們學習 T1w2\n" * 9 + TEXT)
    api.bpe(raw, size=40, output="model")
    wv("tokenize", raw, *option[-2 + (option[0] == "--tokenize") :], "-o", "tokens")
    results = [wv(command, *given).data for given in ((raw, *option), ("tokens",))]
    if command == "cooc":
        results = [wv("convert", "--to", "tsv", stdin=matrix).data for matrix in results]
    assert results[0] == results[1]


def test_counts_are_pythons_own_and_shards_add_up(tmp_path):
    counts, halves = Counter(TEXT.split()), (LINES[:100], LINES[100:])
    words = api.merge(api.vocab(halves[0]), dict(api.vocab(halves[1])))
    assert dict(words) == counts
    assert list(api.pairs(LINES, window=2)) == [list(pair[:2]) for pair in window_pairs(TEXT, 2)]
    matrix = api.merge(
        *(api.cooc(half, vocab=words, window=2, weighting="flat") for half in halves)
    )
    cell = tuple(map(matrix.words.find, ("t0w1", "t0w2")))
    assert matrix.to_scipy()[cell] == [p[:2] for p in window_pairs(TEXT, 2)].count(("t0w1", "t0w2"))
    api.save(matrix, tmp_path / "m.npz")
    assert (api.load_matrix(tmp_path / "m.npz").to_scipy() != matrix.to_scipy()).nnz == 0


def test_a_matrix_trains_as_its_text_does():
    matrix = api.cooc(LINES)
    from_matrix, from_text = (api.train(one, model="ppmi", dim=4) for one in (matrix, LINES))
    assert from_matrix.space == from_text.space
    for options in ({"window": 3}, {"tokenize": True}, {"vocab": ["a"]}):
        with pytest.raises(api.WvError, match="counted already"):
            api.train(matrix, model="ppmi", **options)
    assert set(api.train(LINES, vocab=["t0w1", "t0w2"], dim=4, epochs=1)) == {"t0w1", "t0w2"}


def test_a_map_from_pairs_translates_glosses_and_is_scored():
    pairs = [(f"a{n}", f"b{n}") for n in range(600)]
    mapping = api.align(A, B, dictionary=pairs[:400], method="procrustes")
    assert api.translate(mapping, A, B, "a500")[0].word == "b500"
    assert [one[0].word for one in api.translate(mapping, A, B, ["a1", "a2"], k=1)] == ["b1", "b2"]
    assert list(api.gloss(mapping, A, B, ["a1 zebra", ["a2"]])) == ["b1 zebra", "b2"]
    (score,) = api.evaluate(A, {a: [b, "b0"] for a, b in pairs[400:]}, mapping=mapping, target=B)
    assert (score.kind, score.total, score.score > 0.9) == ("dictionary", 200, True)
    assert api.apply(mapping, A).space == api.apply(mapping, B, "target").space


def test_runs_are_compared():
    rows = A.rows().copy()
    rows[7] *= -1
    moved = api.Vectors(A, rows, counts=A.words.counts)
    assert api.drift(A, moved, k=1)[0].word == "a7"
    assert api.stability(A, moved, words=["a7"]) == {"a7": 0}


def test_vectors_are_converted_described_and_drawn(tmp_path):
    small = api.convert(V, words=["man", "king"], dtype="int8")
    assert list(small) == ["man", "king"]
    small.save(tmp_path / "small.wv")
    assert api.info(tmp_path / "small.wv")["dtype"] == "int8"
    assert api.reduce(V, dim=2, top=5).rows().shape == (5, 2)
    picture = api.plot(V, arrows=[("king", "queen")], output=tmp_path / "page.html")
    picture.save(tmp_path / "copy.html")
    assert (
        picture.data
        == (tmp_path / "copy.html").read_bytes()
        == Path(tmp_path / "page.html").read_bytes()
    )
    assert picture._repr_mimebundle_()["text/html"].count("<") == 2


def test_senses_are_found_listed_and_tagged():
    lines = with_pseudo_word(topic_text(4, 25, 2000)).splitlines()
    split = api.induce_senses(api.train(lines, dim=16, epochs=5), lines, epochs=1)
    assert [sense.sense for sense in api.list_senses(split, "bank")] == ["bank#1", "bank#2"]
    uses = ["t0w1 bank t0w2", "t1w1 bank t1w2"]
    assert {line[1] for line in api.tag_senses(split, uses)} == {"bank#1", "bank#2"}
    first, _ = api.tag_senses(split, uses, weights=True)
    assert np.isclose(sum(first[1]["senses"].values()), 1, atol=1e-3)
