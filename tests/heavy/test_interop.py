import pickle
import re

import numpy as np
import pandas
import polars
import pytest
import torch
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import wordvec_cli as api
from tests.support import ROOT, topic_text
from wordvec_cli import Vectors, WvError
from wordvec_cli.sklearn import Embedder

LINES = topic_text(3, 10, 300).splitlines()
TOKENS, TOPICS = [line.split() for line in LINES], [line[1] for line in LINES]
SMALL = {"dim": 8, "epochs": 3}


@pytest.fixture(scope="module")
def vectors():
    return api.train(LINES, **SMALL)


def assert_same(found, wanted):
    assert list(found) == list(wanted)
    assert np.array_equal(found.rows(), wanted.rows())


def test_tables_of_every_layout(vectors):
    wide, long = vectors.to_pandas(), vectors.to_polars()
    assert np.array_equal(wide.loc["t0w1"], vectors["t0w1"])
    lists = {"count": vectors.words.counts, "w": list(vectors), "v": vectors.rows().tolist()}
    for table in (wide, wide.reset_index(), long, pandas.DataFrame(lists), polars.DataFrame(lists)):
        assert_same(Vectors.from_dataframe(table), vectors)
    wide.iloc[0] = 0
    assert vectors.rows()[0].any()


@pytest.mark.parametrize("library", [pandas, polars])
def test_numbered_keys_must_be_named(library):
    table = library.DataFrame({"id": [7, 8], "x": [0.5, 1.5]})
    with pytest.raises(WvError, match="name the column of words with key="):
        Vectors.from_dataframe(table.iloc[[1, 0]] if library is pandas else table)
    assert Vectors.from_dataframe(table, key="id")[8].tolist() == [1.5]


def test_torch(vectors):
    embedding = vectors.to_torch(freeze=False)
    assert np.array_equal(
        embedding(torch.tensor(vectors.words.find("t0w1"))).detach(), vectors["t0w1"]
    )
    assert (embedding.weight.requires_grad, vectors.to_torch().weight.requires_grad) == (
        True,
        False,
    )
    assert_same(Vectors.from_torch(embedding, vectors.words), vectors)
    assert vectors.neighbors(embedding.weight[vectors.words.find("t0w1")])[0].word == "t0w1"


@pytest.mark.parametrize("library", [pandas, polars])
def test_a_column_is_a_corpus_and_a_table_is_not(vectors, library):
    table = library.DataFrame({"text": LINES, "tokens": TOKENS})
    for column in ("text", "tokens"):
        assert_same(api.train(table[column], **SMALL), vectors)
        assert_same(api.train(table, column=column, **SMALL), vectors)
    with pytest.raises(WvError, match=r"one column.*'text', 'tokens'"):
        api.train(table)
    assert vectors.embed(library.Series([None, "t0w1"])).any(axis=1).tolist() == [False, True]


def test_the_manuals_example_runs():
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL
    )
    exec(example, names := {"texts": LINES, "labels": TOPICS})
    assert names["search"].best_score_ == 1


def test_a_grid_search_over_a_pipeline_and_its_pickle():
    pipeline = make_pipeline(Embedder(epochs=5), LogisticRegression())
    grid = {"embedder__dim": np.array([1, 8]), "embedder__model": ["cbow", "skipgram"]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(LINES, TOPICS)
    assert (search.best_params_["embedder__dim"], search.best_score_) == (8, 1)
    again = pickle.loads(pickle.dumps(search.best_estimator_))
    assert again.predict(["T1w1, t1w2!", "t2w1"]).tolist() == ["1", "2"]


def test_the_embedder_with_given_vectors_and_texts_that_it_cannot_read(vectors):
    embedder = clone(Embedder(vectors, pooling="sif"))
    with pytest.raises(NotFittedError):
        embedder.transform(LINES)
    assert np.array_equal(
        embedder.fit_transform(iter(LINES)), vectors.embed(LINES, weighting="sif")
    )
    for texts in (["zebra"], [""], [None, "!"], []):
        assert np.array_equal(embedder.transform(texts), np.zeros((len(texts), 8)))
    with pytest.raises(WvError, match="trained already"):
        Embedder(vectors, dim=4).fit(LINES)


def test_the_embedder_keeps_tokens_whole_and_names_its_columns():
    cased = Embedder(Vectors(["New", "york"], np.eye(2)))
    assert cased.fit_transform(["New York!"]).tolist() == [[0.5, 0.5]]
    assert "SKU-1" in Embedder(dim=2).fit([["SKU-1", "SKU-2"]] * 9).vectors_
    assert "SKU-1" in Embedder(dim=2, tokenize=False).fit(["SKU-1 SKU-2"] * 9).vectors_
    columns = ColumnTransformer([("words", Embedder(dim=2), "text")]).set_output(transform="pandas")
    table = columns.fit_transform(pandas.DataFrame({"text": LINES}))
    assert list(table) == ["words__embedder0", "words__embedder1"]
