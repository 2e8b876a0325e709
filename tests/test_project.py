"""The docs and the examples stay true."""

import doctest
import json
import zipfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import wordvec_cli
from tests.reference_page import reference_page
from tests.support import ROOT, ROYALS, make_vectors, save, topic_text
from wordvec_cli.formats.files import load_vectors


def make(wv, example, *settings):
    return wv.shell(
        f"make -s -j2 -C '{ROOT}/examples/{example}' BUILD=$PWD/build {' '.join(settings)}"
    )


def test_the_command_reference_is_current():
    assert (ROOT / "docs" / "commands.md").read_text() == reference_page(), "run `make docs`"


def test_the_demo_trains_once_on_a_given_corpus(wv, topics):
    settings = f"CORPUS={topics}", "QUESTION='t1w1 t1w2 t2w1'"
    first, again = (make(wv, "demo", *settings) for _ in range(2))
    assert first.firsts[0].startswith("t2w")
    assert (again.text, again.messages) == (first.text, "")


def test_the_demo_reads_a_dictionary(wv):
    senses = [{"definitions": [{"text": "A male\nruler.", "examples": ["Long live the king."]}]}]
    with zipfile.ZipFile("words.whl", "w") as wheel:
        wheel.writestr("data/K.json", json.dumps({"king": {"pos": senses}}))
    text = wv.shell(f"python '{ROOT}/examples/demo/dictionary_text.py' words.whl").text
    assert text == "king A male ruler. Long live the king.\n"


def test_baskets_give_substitutes_and_complements(wv):
    rows = make(wv, "baskets").rows
    products = [row[0].rpartition("-")[0] for row in rows]
    assert set(products[1:4]) == {"pasta"}
    assert set(products[5:8]) <= {"tomatoes", "parmesan", "basil"}
    assert float(rows[-1][1]) > 0.2


def test_both_losses_factorise_what_theory_says_at_full_rank(wv, write):
    random = np.random.default_rng(0)
    chances = np.exp(random.normal(size=(20, 20)))
    successors = [iter(random.choice(20, 60_000, p=row / row.sum())) for row in chances]
    word = 0
    text = write(" ".join(f"w{(word := next(successors[word]))}" for _ in range(300_000)))
    rows = make(wv, "factorization", f"CORPUS={text}", "WORDS=20", "EPOCHS=30").rows
    assert [row[0] for row in rows] == ["negative sampling", "NCE"]
    for _, *fit in rows:
        assert list(map(float, fit)) == pytest.approx([1, 0, 1], abs=0.1)
    assert Path("build/factorization.png").read_bytes().startswith(b"\x89PNG")


def test_shards_give_the_vectors_of_a_single_run(wv, write):
    for number in range(2):
        write(topic_text(4, 30, 500, seed=number), f"texts/{number}.txt")
    make(wv, "shards", "SHARDS=$PWD/texts")
    wv("train", "--tokenize", "texts", "--model", "glove", "-o", "whole.wv")
    assert np.array_equal(load_vectors("build/glove.wv").matrix, load_vectors("whole.wv").matrix)


@pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")
def test_pytorch_opens_a_file_without_wv(wv):
    save(make_vectors(ROYALS), "v.wv")
    assert make(wv, "pytorch", "VECTORS=$PWD/v.wv", "WORDS='king man'").text == "0.500000\n"


def test_the_python_page_runs_as_shown(wv):
    page = ROOT / "docs" / "python.md"
    results = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert results.attempted > 10
    assert not results.failed
    assert all(f"`{name}" in page.read_text() for name in wordvec_cli.__all__)
