import os
from dataclasses import replace

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import (
    FIXTURES,
    dictionary_text,
    make_vectors,
    random_vectors,
    rotation,
    save,
    two_languages,
)
from wordvec_cli.api.vectors import wrap
from wordvec_cli.core.storage import Storage
from wordvec_cli.formats.own.maps import load_map
from wordvec_cli.queries.stability import agreement

A, B = two_languages()


@pytest.fixture
def aligned(wv, write):
    save(A, "a.wv"), save(B, "b.wv")
    api.save_map(
        api.align(wrap(A), wrap(B), dictionary=write(dictionary_text(range(400))), method="vecmap"),
        "m",
    )


def test_align_reports_once_and_translate_answers(wv, write):
    save(A, "a.wv"), save(B, "b.wv"), write(dictionary_text(range(400)) + "x y\nz b1\n", "seeds")
    notes = wv("align", "a.wv", "b.wv", "--dictionary", "seeds", "-o", "m").messages
    assert notes.count("skipped") == 1
    assert "skipped 2 of 402" in notes
    assert "held-out seeds find their partner" in notes
    assert wv("translate", "m", "a.wv", "b.wv", "A500", "-k", 2).firsts[0] == "b500"
    batch = wv(
        "translate",
        "m",
        "a.wv",
        "b.wv",
        "-k",
        1,
        "--retrieval",
        "nn",
        stdin="a7\nzz\na8\n",
        status=1,
    )
    assert [(row[0], row[2]) for row in batch.rows] == [("b7", "a7"), ("b8", "a8")]
    assert wv("info", "m", "--json").json["seeds"] == 400


def test_a_failure_exits_with_1_and_writes_nothing(wv):
    save(A, "a.wv"), save(random_vectors(600, 12), "noise.wv")
    assert "alignment failed" in wv.error("align", "a.wv", "noise.wv", "--rows", "-o", "m")
    assert not os.path.exists("m")


def test_rows_go_through_a_pipe_and_the_matrix_can_be_exported(wv):
    turn = rotation(12)
    np.save("x.npy", A.rows()), np.save("y.npy", A.rows() @ turn), np.save("new.npy", B.rows()[:5])
    wv.shell("wv align --rows x.npy y.npy -o m && cat new.npy | wv apply m --to npy > out.npy")
    assert np.allclose(np.load("out.npy"), B.rows()[:5] @ turn, atol=1e-5)
    wv.shell("wv convert m -o w.npy && wv convert m --side target -o t.tsv")
    assert np.allclose(np.load("w.npy"), turn, atol=1e-5)
    assert np.array_equal(np.loadtxt("t.tsv"), np.eye(12))


@pytest.mark.usefixtures("aligned")
def test_eval_scores_a_dictionary_and_parallel_text(wv, write):
    runner_up = api.translate(load_map("m"), wrap(A), wrap(B), "a503")[1].word
    write(f"a500 b500\na500 b1\nA501 b501\na503 {runner_up}\nzebra b1\na504 zebra\n", "words")
    write(
        "a1 a2 a3 a4 a5\tb1 b2 b3 b4 b5\tcredit\na6, a7 a8 a9\tb6 b7 b8 b9\tcredit\n", "sentences"
    )
    words, sentences = wv(
        "eval", "a.wv", "words", "sentences", "--map", "m", "--target", "b.wv", "--json"
    ).json
    assert (words["kind"], words["covered"], words["total"]) == ("dictionary", 3, 5)
    assert [words["score"], *words["others"].values()] == pytest.approx([2 / 3, 1, 1, 2.5 / 3])
    from sacrebleu import corpus_bleu

    glosses = wv(
        "translate", "m", "a.wv", "b.wv", "--sentences", stdin="a1 a2 a3 a4 a5\n\na6, a7 a8 a9\n"
    ).text
    assert glosses == "b1 b2 b3 b4 b5\n\na6, b7 b8 b9\n"
    wanted = corpus_bleu(glosses.split("\n")[::2][:2], [["b1 b2 b3 b4 b5", "b6 b7 b8 b9"]]).score
    assert (sentences["metric"], sentences["score"]) == ("bleu", pytest.approx(wanted / 100))
    assert 0.5 < sentences["others"]["chrf"] < 1


def test_vectors_that_share_a_space_need_no_map(wv, write):
    rows = {
        "cat": [1, 0, 0],
        "kitten": [1, 0.1, 0],
        "gato": [1, 0, 0.4],
        "dog": [0, 1, 0],
        "perro": [0, 1, 0.4],
    }
    (
        save(make_vectors(rows), "v.wv"),
        write("gato\nperro\n", "spanish"),
        write("cat gato\ndog perro\n", "test"),
    )
    assert wv("translate", "none", "v.wv", "v.wv", "cat", "--retrieval", "nn").firsts[:2] == [
        "kitten",
        "gato",
    ]
    assert wv("eval", "v.wv", "test", "--among", "spanish").rows[0][1:3] == ["1.000000", "p@1"]


def test_drift_and_stability(wv):
    moved = A.rows().copy()
    moved[3] *= -1
    other = replace(A, storage=Storage(moved @ rotation(12).astype("f")))
    save(A, "old.wv"), save(other, "new.wv")
    assert wv("drift", "old.wv", "new.wv", "-k", 2).firsts[0] == "a3"
    scores = dict(wv("stability", "old.wv", "new.wv", "old.wv", "-k", 5, "--top", 100).rows)
    assert (len(scores), scores["a3"]) == (100, "0.333333")
    words, shares = agreement([A, other], 5, 100, np.array([3, 500]))
    assert (list(words), shares[0]) == (["a3", "a500"], 0)
    assert shares[1] >= 0.8


def test_a_version_1_map_opens_whole():
    mapping = load_map(FIXTURES / "map-1.map")
    assert (mapping.source.space, mapping.target.space, mapping.quality["seeds"]) == ("a", "b", 400)
    assert len(mapping.index.hubness) == 600
    assert len(mapping.reranking) == 2
    assert api.translate(mapping, wrap(A), wrap(B), "a555")[0].word == "b555"
