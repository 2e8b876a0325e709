from dataclasses import replace

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import evaluate, train_parts
from wordvec_cli.api.vectors import wrap
from wordvec_cli.evaluation.kinds.baskets import BasketSet
from wordvec_cli.evaluation.settings import EvalSettings

# Baskets of two. Sales fall steeply, and items 2n and 2n + 1 go together more than by chance.
SALES = 0.65 ** np.arange(8)
PAIRS = np.outer(SALES, SALES) * (1 + np.kron(np.eye(4), np.ones((2, 2))))
COUNTS = np.round(20_000 * PAIRS / PAIRS.sum()).astype(int)
LINES = [f"i{a} i{b}" for (a, b), count in np.ndenumerate(COUNTS) for _ in range(count)]
LINES = np.random.default_rng(0).permutation(LINES).tolist()


def trained(**options):
    if options["model"] in ("skipgram", "cbow"):
        options = {"epochs": 10, "lr": 0.02, "sample": 0} | options
    return train_parts(LINES, api.Settings(dim=8, window="line", **options), threads=1)


def worst_error(vectors):
    """In the probability of one item beside another."""
    errors = []
    for item, counts in enumerate(COUNTS):
        scores = dict(api.neighbors(wrap(vectors), f"i{item}", context=True))
        found = np.exp([scores[f"i{other}"] for other in range(8) if other != item])
        wanted = np.delete(counts, item)
        errors.append(np.abs(found / found.sum() - wanted / wanted.sum()).max())
    return max(errors)


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@pytest.mark.parametrize(
    "options",
    [
        {"loss": "negative", "emit": "word", "noise_exponent": 0.5},
        {"loss": "negative", "emit": "sum", "sample": 0.02},
        {"loss": "nce", "emit": "context"},
        {"loss": "softmax", "emit": "word", "sample": 0.02},
        {"loss": "negative", "emit": "blend"},
    ],
    ids=str,
)
def test_a_score_is_the_log_of_a_probability(model, options):
    assert worst_error(trained(model=model, **options)) < 0.06


def test_a_file_with_no_record_gets_its_biases_from_the_counts():
    assert worst_error(replace(trained(model="skipgram", loss="nce"), provenance=[])) < 0.06


def test_glove_weighs_both_sales_and_company():
    vectors = trained(model="glove", epochs=300)
    beside = {item: dict(api.neighbors(wrap(vectors), item, context=True)) for item in ("i4", "i6")}
    assert list(beside["i6"])[:2] == ["i0", "i1"]
    assert beside["i6"]["i7"] > beside["i6"]["i5"]
    assert beside["i4"]["i7"] < beside["i4"]["i5"]


@pytest.mark.parametrize("exponent", [0.5, 1])
def test_ppmi_gives_back_the_pmi_where_it_is_positive(exponent):
    vectors = trained(model="ppmi", singular_exponent=exponent)
    score = dict(api.neighbors(wrap(vectors), "i2", context=True))["i3"]
    assert np.exp(score) == pytest.approx(COUNTS[2, 3] / COUNTS[2].sum(), abs=1e-3)


def test_lsa_ranks_its_documents_by_cosine():
    vectors = train_parts(["a b", "a c", "d e"] * 5, api.Settings(model="lsa", dim=2))
    best = api.neighbors(wrap(vectors), "d", k=1, context=True)[0]
    assert (int(best.word) % 3, best.score) == (0, pytest.approx(1))


def test_a_basket_is_completed_by_its_likeliest_item():
    # i7 is the most typical of i6, but the best seller is bought with it far more often.
    test = BasketSet("set", [["i6", "i0"], ["i6", "i7", "i0"], ["i0", "i7", "i1"]])
    vectors = trained(model="cbow")
    assert evaluate(vectors, [test], EvalSettings(k=1, context=True))[0].score == 1
    assert evaluate(vectors, [test], EvalSettings(k=1))[0].score < 1
