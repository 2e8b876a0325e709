"""Predicting and scoring, with wv's classifiers and fastText's."""

import json
import math
import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordvec_cli as api
from tests.classification.made_up import fasttext_classifier, labelled_lines
from tests.support import FIXTURES

PREDICT = "classify", "predict"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("classifier") / "model.wv"
    api.train_classifier(labelled_lines(200).splitlines(), output=path)
    return path


def test_every_line_gets_a_line(wv, model):
    result = wv.process(*PREDICT, model, stdin="a plum\n\nжжж\n__label__fruit zinc\r\nrugby")
    assert result.firsts == ["fruit", "", "", "metal", "sport"]
    assert "2 line(s) hold no word" in result.messages
    assert wv(*PREDICT, model).data == b""


def test_k_and_threshold(wv, model):
    (row,) = wv(*PREDICT, model, "-k", 9, stdin="plum iron apple zinc").rows
    chances = list(map(float, row[1::2]))
    assert row[4] == "sport"
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1, abs=1e-5)
    for threshold, cells in ((chances[1] - 1e-4, row[:4]), (1, [""])):
        asked = *PREDICT, model, "-k", 9, "--threshold", threshold
        assert wv(*asked, stdin="plum iron apple zinc").rows == [cells]


def test_explanations_ids_and_json(wv, model):
    table = "id,text\nx 1,what is the cherry of\nx2,\n"
    asked = *PREDICT, model, "--explain", "--column", "text", "--id-column", "id"
    (name, label, chance, words), empty = wv(*asked, stdin=table).rows
    assert (name, label, words.split()[0], empty) == ("x 1", "fruit", "cherry", ["x2"])
    assert list(map(json.loads, wv(*asked, "--json", stdin=table).text.splitlines())) == [
        {
            "id": "x 1",
            "labels": ["fruit"],
            "probabilities": [float(chance)],
            "words": words.split(),
        },
        {"id": "x2", "labels": [], "probabilities": [], "words": []},
    ]


def test_a_folder_of_folders_is_documents_and_a_table_gets_a_hint(wv, model, write):
    write("plum\napple\n", "tree/fruit/a.txt")
    assert [row[:2] for row in wv(*PREDICT, model, "tree").rows] == [["tree/fruit/a.txt", "fruit"]]
    assert "--column" in wv(*PREDICT, model, stdin="id,text\n" + "1,a plum\n" * 30).messages
    assert not wv(*PREDICT, model, stdin=labelled_lines(50).title()).messages


def test_many_blocks_keep_their_order_on_any_threads(wv, model, write, monkeypatch):
    text = write("plum\niron\n\nrugby and a word that makes it longer\n" * 30_000)
    whole = wv(*PREDICT, model, text, "--threads", 1)
    assert whole.firsts == ["fruit", "metal", "", "sport"] * 30_000
    monkeypatch.setattr("wordvec_cli.classification.predicting._ANSWERS_IN_BLOCK", 999)
    assert wv(*PREDICT, model, text, "--threads", 3).data == whole.data


def test_python_gives_the_same(model):
    classifier = pickle.loads(pickle.dumps(api.load_classifier(model)))
    (found,) = api.classify(model, ["plum or iron"], k=3)
    chances = dict(
        zip(classifier.labels, classifier.probabilities(["plum or iron"])[0], strict=True)
    )
    assert found["probabilities"] == pytest.approx(
        [chances[one] for one in found["labels"]], abs=1e-6
    )


def test_the_wrong_kind_of_file(wv, model):
    assert "holds vectors, not a classifier" in wv.error(*PREDICT, FIXTURES / "vectors-1.wv")
    assert "holds a classifier, not vectors" in wv.error("neighbors", "-e", model, "a")
    assert "to a classifier" in wv.error("eval", model, model, "--top", 5, status=2)
    assert "--column does not" in wv.error(
        "eval", FIXTURES / "vectors-1.wv", model, "--column", 1, status=2
    )


TEST_SET = """\
__label__fruit plum
__label__fruit apple
__label__fruit iron
__label__metal zinc
__label__wood rugby
__label__sport жжж
no label
"""


def test_eval_by_hand(wv, model, write):
    result = wv.process("eval", model, write(TEST_SET), "--json", "-k", 3)
    (score,) = result.json
    assert (score["metric"], score["score"], score["covered"], score["total"]) == ("P@1", 0.5, 6, 7)
    f1s = {"fruit": 0.8, "metal": 2 / 3, "sport": 0, "wood": 0}
    assert {one["label"]: one["f1"] for one in score["labels"]} == pytest.approx(f1s)
    assert (score["labels"][0]["precision"], score["labels"][0]["recall"]) == (1, 2 / 3)
    wanted = {"R@1": 0.5, "P@3": 4 / 18, "R@3": 4 / 6, "macro F1": sum(f1s.values()) / 4}
    assert {name: score["others"][name] for name in wanted} == pytest.approx(wanted)
    assert all(low < wanted[name] < high for name, (low, high) in score["intervals"].items())
    assert [tuple(one.values()) for one in score["confusions"]] == [
        ("fruit", "metal", 1),
        ("wood", "sport", 1),
    ]
    assert score["unseen_labels"] == ["wood"]
    for note in ("1 label(s) were never trained", "1 line(s) have no label", "no known word"):
        assert note in result.messages


def test_eval_in_a_pipe_and_on_a_terminal(wv, model, write):
    rows = wv("eval", "-", test := write(TEST_SET), stdin=model.read_bytes()).rows
    assert len(set(map(len, rows))) == 1
    assert [f"{test}:fruit", "0.333333", "taken for metal", "1", "3"] in [row[:5] for row in rows]
    assert "Commonest confusions" in wv.terminal(f"wv eval {model} {test}")


def test_eval_against_another(model):
    poor = api.train_classifier(["plum", "iron", "rugby"], ["fruit", "metal", "sport"])
    lines = labelled_lines(200, seed=1).splitlines()
    (score,), (alone,) = api.evaluate(model, lines, against=poor), api.evaluate(poor, lines)
    assert score.against.score == alone.score == pytest.approx(1 - score.against.difference)
    assert score.against.p_value < 0.01


@pytest.mark.parametrize("is_quantised", [False, True])
@pytest.mark.parametrize("loss", [1, 3, 4])
def test_fasttexts_classifier_by_hand(wv, write, is_quantised, loss):
    path = write(fasttext_classifier(loss, is_quantised), "model.bin")
    # The mean of `b`, `</s>` and their pair is (1, 0).
    ((first, probability, words),) = wv(*PREDICT, path, "--explain", stdin="__label__c b\n").rows
    assert (first, words) == ("a", "b")
    assert float(probability) == pytest.approx(1 / (1 + math.exp(-1)), abs=2e-5)
    assert wv("eval", path, write("__label__a b\n__label__a d\n")).rows[0][1] == "0.500000"
    assert api.info(path)["labels"] == 2


def test_a_supervised_bin_still_gives_its_word_vectors(wv, write):
    path = write(fasttext_classifier(), "model.bin")
    pairs = write("b d 1\nb b 9\nd d 8\n")
    assert wv("eval", path, pairs, "--json").json[0]["kind"] == "similarity"


@pytest.mark.parametrize("kind", ["wv", "bin", "ftz"])
@given(data=st.data())
def test_a_damaged_file_is_an_error_or_still_answers(wv, kind, data):
    own = (FIXTURES / "classifier-1.wv").read_bytes()
    content = bytearray(own if kind == "wv" else fasttext_classifier(1, kind == "ftz"))
    places = st.integers(0, len(content) - 1) | st.integers(0, 200)
    for place, byte in data.draw(st.dictionaries(places, st.integers(0, 255), min_size=1)).items():
        content[place] = byte
    Path("damaged").unlink(missing_ok=True)
    Path("damaged").write_bytes(content)
    with suppress(api.WvError):
        chances = api.load_classifier("damaged").probabilities(["b d plums", ""])
        assert len(chances) == 2
        assert np.all((chances >= 0) & (chances <= 1))
