import numpy as np
import pytest

from tests.support import ROYALS, make_vectors, save


@pytest.fixture(autouse=True)
def royals(wv):
    return save(make_vectors(ROYALS), "vectors.wv")


@pytest.mark.parametrize(
    "question", ["king man woman", "king - man + woman", "man : king :: woman : ?"]
)
def test_analogy(wv, question):
    assert wv("analogy", *question.split(), "-k", 1).text == "queen\t1.000000\n"


def test_cosmul_has_its_own_score(wv):
    ((word, score),) = wv("analogy", "king", "man", "woman", "-k", 1, "--method", "mul").rows
    assert (word, float(score)) == ("queen", pytest.approx(0.5 * 0.75 / 0.25, abs=1e-4))


def test_neighbors_leave_out_the_word_and_zero_rows(wv):
    assert wv("neighbors", "king").firsts == ["prince", "man", "queen", "apple", "woman", "Paris"]
    assert "zero" in wv.error("neighbors", "nothing")


def test_plus_and_minus(wv):
    assert (
        wv("neighbors", "--plus", "king", "--plus", "woman", "--minus", "man").firsts[0] == "queen"
    )


def test_among(wv, write):
    assert wv("neighbors", "king", "--among", 2).firsts == ["queen"]
    result = wv("neighbors", "king", "--among", write("Word\r\nWOMAN\r\n\r\napple\r\n"))
    assert result.firsts == ["apple", "woman"]
    assert "1 of 3 words" in result.messages


def test_similarity_and_json(wv):
    assert wv("similarity", "king", "man").text == "0.500000\n"
    assert wv("similarity", "king", "man", "--json").json == [
        {"score": pytest.approx(0.5), "query": ["king", "man"]}
    ]


def test_a_word_falls_back_to_lower_case_with_a_note(wv):
    result = wv("similarity", "KING", "Paris")
    assert result.text == "-0.500000\n"
    assert result.messages == "wv: 'KING' is absent; using 'king'\n"


def test_an_unknown_word_gets_close_spellings(wv):
    assert wv.error("neighbors", "qeuen").endswith(
        "'qeuen' is not in vectors.wv; did you mean queen?"
    )
    assert wv.error("neighbors", "paris").endswith("did you mean Paris?")


def test_a_batch_answers_what_it_can(wv):
    batch = "king man woman\n\nking man dragon\nwoman:queen::man\n"
    result = wv("analogy", "-k", 1, stdin=batch, status=1)
    assert result.rows == [
        ["queen", "1.000000", "king", "man", "woman"],
        ["king", "1.000000", "queen", "woman", "man"],
    ]
    assert "line 3: 'dragon'" in result.messages
    assert wv("analogy", "-k", 1, "--skip-unknown", stdin=batch).rows == result.rows
    assert wv("similarity", stdin="king,man\n").rows == [["0.500000", "king", "man"]]
    assert wv("neighbors", "-k", 1, stdin="king\n").rows[0][::2] == ["prince", "king"]


def test_which_vectors_are_used(wv):
    for name in ("option", "variable"):
        save(make_vectors({"king": [1], name: [1]}), name)
    variable = {"WV_VECTORS": "variable"}
    assert wv.process("neighbors", "king", env=variable).firsts == ["variable"]
    assert wv.process("neighbors", "king", "-e", "option", env=variable).firsts == ["option"]
    assert wv.shell("xz < option | wv neighbors -e - king").firsts == ["option"]
    assert "standard input" in wv.error("neighbors", "-e", "-", status=2)
    assert "$WV_VECTORS" in wv.shell("rm vectors.wv; wv neighbors king", status=1).messages


def test_a_terminal_gets_a_table_titled_by_the_question(wv):
    shown = wv.terminal("wv analogy king man woman")
    assert "king - man + woman  (vectors.wv)" in shown
    assert ["queen", "1.000"] in map(str.split, shown.splitlines())


def test_info(wv):
    wv("train", "--dim", 3, "--epochs", 1, "-o", "v.wv", stdin="a b c\n" * 9)
    facts = wv("info", "v.wv", "--json", "--verify").json
    assert [facts[name] for name in ("kind", "words", "dim", "verified")] == ["vectors", 3, 3, True]
    assert "wv train --dim 3 --emit word" in dict(wv.shell("cat v.wv | wv info").rows)["step"]


def test_damage_is_found_by_verify_and_by_convert(wv):
    wv.shell("printf X | dd of=vectors.wv bs=1 seek=$(($(wc -c < vectors.wv) - 40)) conv=notrunc")
    assert "digest" in wv.error("info", "vectors.wv", "--verify")
    assert "digest" in wv.error("convert", "vectors.wv", "--to", "word2vec")
    assert "truncated" in wv.shell("head -c 900 vectors.wv | wv info", status=1).messages


def test_convert_to_word2vec(wv):
    save(make_vectors({"é": [0.1, -2e-9], "b": [1, 0]}), "v.wv")
    assert wv("convert", "v.wv", "--to", "word2vec").text == "2 2\né 0.1 -2e-9\nb 1.0 0.0\n"
    rows = np.array([[0.1, -2e-9], [1, 0]], "<f4")
    wanted = b"2 2\n\xc3\xa9 %b\nb %b\n" % (rows[0].tobytes(), rows[1].tobytes())
    assert wv("convert", "v.wv", "--to", "word2vec-bin").data == wanted
