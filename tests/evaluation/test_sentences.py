"""Sets of whole texts: rated pairs, and pairs that must find each other."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import wordvec_cli as api
from tests.support import ROYALS, make_vectors, save

PAIRS = [
    ('The "king", a man.', "A queen; or a woman?", 3.5),
    ("An apple in Paris", "The King and the prince", 0.25),
    ("A man, a woman", "A woman and a man", 5.0),
    ("The prince is 12", "The king is 60", 2.0),
    ("None of these", "The king again, then", 1.0),
]


@pytest.fixture
def royals(wv):
    return save(make_vectors(ROYALS), "royals.wv")


def table(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def wanted_score():
    def mean(*words):
        total = np.sum([ROYALS[word] for word in words], axis=0)
        return total / np.linalg.norm(total)

    cosines = [
        mean("king", "man") @ mean("queen", "woman"),
        mean("apple", "Paris") @ mean("king", "prince"),
        1,
        mean("prince") @ mean("king"),
    ]
    return spearmanr(cosines, [rating for *_, rating in PAIRS[:4]])[0]


@pytest.mark.parametrize(
    "content",
    [
        table(PAIRS),
        "\ufeffMy ratings\n\n"
        + table([("first", "second", "score"), *PAIRS], ";").replace(".5", ",5"),
        table((rating, first, second) for first, second, rating in PAIRS),
        "".join(f"news\tset\t2012\t000{n}\t{r}\t{a}\t{b}\n" for n, (a, b, r) in enumerate(PAIRS)),
        table(
            [("pair_ID", "sentence_A", "sentence_B", "relatedness_score", "judgment")]
            + [(7 * n + 3, *pair, "NEUTRAL") for n, pair in enumerate(PAIRS)],
            "\t",
        ),
    ],
)
def test_rated_pairs_in_the_usual_layouts(wv, royals, write, content):
    (score,) = wv("eval", royals, write(content), "--json").json
    assert (score["kind"], score["covered"], score["total"]) == ("sentences", 4, 5)
    assert score["score"] == pytest.approx(wanted_score())


def test_short_texts_need_the_kind_and_top_limits_the_words(royals):
    pairs = [("king man", "prince", 3), ("apple", "king", 1), ("man", "king", 2), ("man", "man", 4)]
    assert api.evaluate(royals, pairs)[0].covered == 3
    assert api.evaluate(royals, pairs, kind="sentences")[0].covered == 4
    assert api.evaluate(royals, pairs, kind="sentences", top=4)[0].covered == 2


def test_a_row_without_its_score_is_named(wv, royals, write):
    content = table([*PAIRS, ("One more text", "And its partner too", ""), *PAIRS])
    assert "line 6: expected two texts" in wv.error("eval", royals, write(content))


@given(st.lists(st.lists(st.sampled_from(["a king b", "man", "1", "2.5", "", '"']), max_size=5)))
def test_any_table_is_a_score_or_an_error(royals, write, rows):
    try:
        (score,) = api.evaluate(royals, write("\n".join(map(",".join, rows))), kind="sentences")
    except api.WvError:
        return
    assert score.covered <= len(rows)


def test_each_text_must_find_its_partner(wv, royals, write):
    pairs = "the king\ta prince\nan apple\tParis\na woman\tthe man\nthe king\tking\nother\tqueen\n"
    (score,) = wv.process("eval", royals, write(pairs), "--kind", "matching", "--json").json
    # `a woman` finds the queen, `other` nothing, `the man` the king, and `queen` the woman.
    assert (score["score"], score["others"], score["total"]) == (0.6, {"P@1 backwards": 0.6}, 5)
