import copy
import pickle
import pydoc
import sys

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import ROYALS, topic_text
from wordvec_cli import UnknownWordError, Vectors, WvError
from wordvec_cli.api import handles
from wordvec_cli.topk.sketch import Sketch

V = Vectors(ROYALS, list(ROYALS.values()))


def words_of(neighbors):
    return [neighbor.word for neighbor in neighbors]


def test_it_reads_like_a_dict():
    assert (len(V), list(V), V.dim) == (8, list(ROYALS), 4)
    assert V["king"].tolist() == V["KING"].tolist() == ROYALS["king"]
    assert V[["man", "nothing"]].tolist() == [ROYALS["man"], ROYALS["nothing"]]
    assert V[[]].shape == (0, 4)
    assert [word in V for word in ("king", "King", "zebra", None, [])] == [True] + [False] * 4
    assert (V.words[-1], V.words[1:3], V.words.index("man")) == ("nothing", ["queen", "man"], 2)
    assert np.array_equal(np.asarray(V), V.rows())


def test_dicts_go_in_and_come_out():
    assert Vectors({"b": 1, "a": 0}, [[0], [1]])["b"] == dict(Vectors(["b"], [[1]]))["b"]
    assert (V.get("king").tolist(), V.get("zebra", 5)) == (ROYALS["king"], 5)


def test_gensims_habits_are_answered():
    with pytest.raises(AttributeError, match="use neighbors"):
        V.most_similar("king")
    for ask in (lambda: V.neighbors("king", topn=3), lambda: V.neighbors("king", 3)):
        with pytest.raises(WvError, match=r"\bk\b"):
            ask()
    with pytest.raises(WvError, match="True or False"):
        V.neighbors("king", among=V.rows()[:, 0] > 0)


def test_a_missing_library_comes_with_a_remedy(monkeypatch):
    for module in ("pandas", "gensim.models"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(WvError, match="pip install pandas"):
        V.to_pandas()
    with pytest.raises(WvError, match=r"needs gensim; .*load_word2vec_format"):
        V.to_gensim()


def test_an_unknown_word_is_a_key_error_that_can_cross_processes():
    with pytest.raises(KeyError, match="did you mean queen") as caught:
        V[["king", "qeuen"]]
    assert isinstance(caught.value, UnknownWordError)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_nothing_that_goes_in_or_comes_out_can_change_them():
    array = np.ones((2, 2), np.float32)
    vectors = Vectors(["a", "b"], array)
    array[:] = 0
    assert not vectors.rows().flags.writeable
    assert not any(vectors["b"].flags.writeable for _ in range(2))
    for copied in (vectors[["b"]], vectors[["b", "a"]], api.vector(vectors, "a")):
        copied[:] = 5
    assert vectors.rows().tolist() == [[1, 1], [1, 1]]


@pytest.mark.parametrize("dtype", ["float32", "float16", "int8"])
def test_every_lookup_gives_its_row_however_many_came_before(tmp_path, dtype):
    rows = np.random.default_rng(0).normal(size=(500, 3))
    api.convert(Vectors(range(500), rows), tmp_path / "v.wv", dtype=dtype)
    vectors = api.load(tmp_path / "v.wv")
    for keys in (list(vectors), range(500), np.arange(500)):
        found = np.array([vectors[key] for key in keys])
        assert found.dtype == np.float32
        assert np.array_equal(found, vectors.rows())
        assert np.array_equal(vectors[keys], found)
    assert np.allclose(found, rows, atol=0.02)


def test_a_damaged_row_is_never_handed_out():
    vectors = Vectors(range(500), np.ones((500, 2)))
    handles.parts_of(vectors).storage.matrix[499] = np.nan
    with pytest.raises(WvError, match="NaN"):
        [vectors[word] for word in vectors]


def test_whole_numbers_are_words_and_not_rows():
    items = Vectors([7, 0, 3], [[1, 0], [0, 1], [1, 0.1]])
    assert (items[0].tolist(), 7 in items, np.int64(1) in items) == ([0, 1], True, False)
    assert (7 in items.words, items.words.find(3)) == (True, 2)
    assert items.neighbors(7)[0].word == "3"
    assert [found[0].word for found in items.neighbors(np.array([7, 3]))] == ["3", "7"]


@pytest.mark.parametrize(
    ("words", "array", "message"),
    [
        (["a", "a"], np.ones((2, 2)), "'a' is given twice"),
        (["a"], np.ones((2, 2)), "as many rows"),
        (["a", "b"], np.ones(2), "as many rows"),
        (["a", "b"], [[1], [np.nan]], "'b'. holds NaN"),
        (["a", "b"], [[1], [1e300]], "too large"),
        (["a", "b"], [[1], ["x"]], "only numbers"),
        (["a", None], np.ones((2, 2)), "not the NoneType"),
        ({"a", "b"}, np.ones((2, 2)), "not a set"),
        ({"a": 1, "b": 2}, np.ones((2, 2)), "from 0 up"),
        ([], np.ones((0, 2)), "no vectors"),
    ],
)
def test_bad_words_or_numbers(words, array, message):
    with pytest.raises(WvError, match=message):
        Vectors(words, array)


def test_questions_take_words_vectors_and_batches():
    assert V.analogy("king", "man", "woman", k=1) == V.neighbors("king", "woman", minus="man", k=1)
    assert words_of(V.analogy("king", "man", "woman", k=1, method="mul")) == ["queen"]
    assert words_of(V.neighbors(V["king"], k=2)) == ["king", "prince"]
    assert V.neighbors([1.0, 1, 0, 0]) == V.neighbors([1, 1, 0, 0]) == V.neighbors(V["king"])
    assert V.neighbors(V["king"], "woman", minus=[V["man"]], k=1)[0].word == "queen"
    assert [words_of(one) for one in V.neighbors(V[["king", "man"]], k=1)] == [["king"], ["man"]]
    assert [words_of(one) for one in V.neighbors(["king", "apple"], k=1)] == [["prince"], ["Paris"]]
    assert V.neighbors(np.empty((0, 4))) == V.neighbors([]) == []
    assert words_of(V.neighbors("king", among=["apple", "man"])) == ["man", "apple"]
    assert words_of(V.neighbors("king", among=2)) == ["queen"]
    assert V.similarity("king", V["man"]) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (np.ones(3), "4 numbers"),
        (np.zeros(4), "is zero"),
        (np.full(4, np.nan), "NaN"),
        (1.5, "not the float"),
    ],
)
def test_a_bad_query(query, message):
    with pytest.raises(WvError, match=message):
        V.neighbors(query)


@pytest.mark.parametrize(("count", "dim"), [(5000, 7), (3333, 50), (9000, 2)])
def test_a_sketch_changes_no_answer(monkeypatch, count, dim):
    random = np.random.default_rng(dim)
    rows = random.normal(size=(count, dim)) * random.lognormal(0, 3, (count, 1))
    rows[::9], rows[1:40:9] = 0, rows[2] + 1e-3 * random.normal(size=(5, dim)) * abs(rows[2])
    vectors = Vectors(range(count), rows)
    questions = [(word, k) for word in (1, 2, 5, count - 2) for k in (1, 10, 60, 2000)]
    plain = [vectors.neighbors(word, k=k) for word, k in questions]
    monkeypatch.setattr(handles, "_FEWEST_NUMBERS_TO_SKETCH", 0)
    lists, shortlist = [], Sketch.shortlist
    monkeypatch.setattr(Sketch, "shortlist", lambda *a: lists.append(shortlist(*a)) or lists[-1])
    for (word, k), wanted in zip(questions, plain, strict=True):
        found = vectors.neighbors(word, k=k)
        assert [one.score for one in found] == pytest.approx(
            [one.score for one in wanted], abs=1e-6
        )
    assert sum(ids is not None for ids in lists) >= 4


def test_a_pickle_keeps_the_tokeniser_the_subwords_and_the_contexts(tmp_path):
    lines = topic_text(3, 10, 200).splitlines()
    api.train(lines, tokenize=True, dim=4, epochs=1, subwords="3", output=tmp_path / "v.wv")
    again = pickle.loads(pickle.dumps(api.load(tmp_path / "v.wv")))
    again.save(tmp_path / "again.wv")
    assert (tmp_path / "again.wv").read_bytes() == (tmp_path / "v.wv").read_bytes()
    assert copy.deepcopy(again) is again


def test_dir_and_help_show_the_interface():
    public = {name for name in dir(V) if not name.startswith("_")}
    assert {"neighbors", "analogy", "words", "to_gensim", "from_dataframe"} <= public
    assert all(getattr(Vectors, name).__doc__ for name in public)
    assert "k: How many answers to give. [default: 10]" in pydoc.render_doc(Vectors)
    assert set(dir(api)) >= {"train", "load", "Vectors"}
    assert all(getattr(api, name).__doc__ for name in api.__all__)
