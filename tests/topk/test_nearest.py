import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import make_vectors, random_vectors
from wordvec_cli.core.vectors import unit
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.analogy_search import SharedTerms
from wordvec_cli.topk import nearest as search
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.topk.scoring import Cosine, CosMul

VECTORS = random_vectors(700, 12)
ROWS = unit(VECTORS.rows())


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    monkeypatch.setattr(search, "_SCORES_IN_TILE", 512)
    monkeypatch.setattr(search, "_FEWEST_ROWS_IN_TILE", 7)
    monkeypatch.setattr(search, "_QUERIES_IN_PASS", 32)


@given(st.integers(1, 70), st.integers(1, 60), st.sampled_from([None, 90, np.arange(5, 700, 3)]))
def test_it_matches_a_full_sort_on_any_threads(count, k, among):
    directions = unit(random_vectors(count, 12, seed=count).rows())
    allowed = np.arange(700)[:among] if not isinstance(among, np.ndarray) else among
    cosines = directions @ ROWS.T
    ids, scores = nearest(VECTORS, Cosine(directions, tile_size=16), k, 1, among)
    assert np.isin(ids, allowed).all()
    assert np.allclose(scores, -np.sort(-cosines[:, allowed])[:, :k], atol=1e-5)
    assert np.allclose(scores, np.take_along_axis(cosines, ids, 1), atol=1e-5)
    for one, three in zip(
        (ids, scores), nearest(VECTORS, Cosine(directions, tile_size=16), k, 3, among), strict=True
    ):
        assert np.array_equal(one, three)


def test_cosmul_follows_its_formula():
    terms = np.random.default_rng(0).integers(700, size=(40, 3))
    a, b, c = ((1 + ROWS[term] @ ROWS.T) / 2 for term in terms.T)
    ids, _ = nearest(VECTORS, CosMul(ROWS[terms], tile_size=16), 3, 2)
    assert np.array_equal(ids, np.argsort(-a * c / b)[:, :3])


@pytest.mark.parametrize("method", ["add", "mul"])
def test_shared_terms_rank_as_single_questions_do(monkeypatch, method):
    monkeypatch.setattr(SharedTerms, "tile_size", 25)
    terms = np.random.default_rng(0).integers(20, size=(60, 3))
    a, b, c = ROWS[terms.T]
    plain = CosMul(ROWS[terms]) if method == "mul" else Cosine(unit(a - b + c))
    ids, wanted = (nearest(VECTORS, q, 4, 2)[0] for q in (SharedTerms(ROWS, terms, method), plain))
    assert np.array_equal(ids, wanted)


def test_ties_go_to_the_earlier_row_and_zero_rows_are_never_found():
    vectors = make_vectors({str(n): [n % 2, 0] for n in range(2000)})
    ids, _ = nearest(vectors, Cosine(np.array([[-1, 0]], np.float32)), 1002, 2)
    assert ids.tolist() == [[*range(1, 2000, 2), -1, -1]]


def test_a_nan_is_an_error():
    vectors = make_vectors({"a": [1, 0], "b": [np.nan, 0]})
    with pytest.raises(WvError, match="NaN"):
        nearest(vectors, Cosine(np.array([[1, 0]], np.float32)), 1, 1)


@given(st.integers(0, 99), st.integers(1, 30), st.integers(0, 200))
def test_each_query_has_its_own_excluded_rows(seed, k, longest):
    random, cosines = np.random.default_rng(seed), ROWS[:40] @ ROWS.T
    best = np.argsort(-cosines)[:, : 2 * longest]
    excluded = [random.permutation(row)[: random.integers(longest + 1)].tolist() for row in best]
    for row, barred in zip(cosines, excluded, strict=True):
        row[barred] = -np.inf
    ids, _ = nearest(VECTORS, Cosine(ROWS[:40], tile_size=16), k, 2, excluded=excluded)
    assert np.allclose(np.take_along_axis(cosines, ids, 1), -np.sort(-cosines)[:, :k], atol=1e-5)
