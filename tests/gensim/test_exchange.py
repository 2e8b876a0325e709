"""gensim's objects and files. `make test-gensim` runs these in a Python that gensim supports."""

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors, Word2Vec

import wordvec_cli as api
from tests.support import topic_text
from wordvec_cli import Vectors

LINES = topic_text(3, 10, 300).splitlines()
TOKENS = [line.split() for line in LINES]


@pytest.fixture(scope="module")
def vectors():
    return api.train(LINES, dim=8, epochs=3)


def assert_same(found, wanted):
    assert list(found) == list(wanted)
    assert np.array_equal(found.rows(), wanted.rows())


def test_gensim_gives_the_same_answers(vectors):
    keyed = vectors.to_gensim()
    assert [word for word, _ in keyed.most_similar("t0w1")] == [
        word for word, _ in vectors.neighbors("t0w1")
    ]
    assert keyed.get_vecattr("t0w1", "count") == sum(line.count("t0w1") for line in TOKENS)
    assert_same(again := Vectors.from_gensim(keyed), vectors)
    assert np.array_equal(again.words.counts, vectors.words.counts)


def test_gensims_models_keep_their_items_and_ngrams():
    items = Word2Vec([[5, 3, 9]] * 9, vector_size=4, workers=1)
    assert np.array_equal(Vectors.from_gensim(items)[5], items.wv[5])
    model = FastText(TOKENS, vector_size=4, bucket=500, epochs=1, workers=1)
    assert np.allclose(Vectors.from_gensim(model)["t1w1é"], model.wv["t1w1é"], atol=1e-6)


def test_a_word2vec_file_goes_there_and_back(wv, vectors):
    vectors.save("v.bin")
    KeyedVectors.load_word2vec_format("v.bin", binary=True).save_word2vec_format("back.txt")
    assert_same(api.load("back.txt"), vectors)


@pytest.mark.parametrize("name", ["keyed", "model"])
def test_the_line_that_converts_a_pickle_works(wv, name):
    model = Word2Vec(vector_size=2, min_count=1)
    model.build_vocab([["a", "b", "c"]])
    model.wv.vectors[:] = rows = [[1, -0.5], [0.25, 3], [0, 2]]
    (model if name == "model" else model.wv).save(name)
    message = wv.error("neighbors", "a", "-e", name)
    assert "gensim" in message.partition(",")[0]
    wv.shell(message[message.index("python -c") :])
    assert api.load("vectors.vec").rows().tolist() == rows
