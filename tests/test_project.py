"""The docs and the examples stay true."""

import json
import zipfile

from tests.reference_page import reference_page
from tests.support import ROOT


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
