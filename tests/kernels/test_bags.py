"""The weighted-bag kernels and the SVM's, against numpy."""

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse

from wordvec_cli.kernels.bags import (
    BAND,
    Bags,
    expand_bags,
    list_lines,
    pool_bags,
    pool_codes,
    scatter_bags,
)
from wordvec_cli.kernels.margins import BIAS_WEIGHT, START, descend


def sparse(rows, columns, density, seed=1):
    matrix = scipy.sparse.random_array(
        (rows, columns), density=density, dtype="f4", rng=seed
    ).tocsr()
    return matrix.toarray(), Bags(matrix.indptr.astype(np.int64), matrix.indices, matrix.data)


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


@pytest.mark.parametrize("density", [0.001, 0.2])
@pytest.mark.parametrize("adds", [False, True])
def test_pooling(density, adds):
    (matrix, bags), table, chosen = sparse(40, 50, density), normal(50, 32), np.arange(39, 0, -2)
    pool_bags(table, bags.read_only(), chosen, sums := normal(20, 32), adds)
    assert np.allclose(sums, matrix[chosen] @ table + adds * normal(20, 32), atol=1e-5)


@pytest.mark.parametrize("room", [2, 9])
def test_listing_lines(room):
    words, starts = np.array([2, 0, -1, -1, 1, 2], np.int32), np.array([0, 1, 1, 3])
    ends, ids, totals = np.zeros(4, np.int64), np.zeros(room, np.int32), np.zeros(3)
    list_lines(words, starts, np.array([7, 8, 9], np.int32), np.arange(1.0, 4), ends, ids, totals)
    assert (ends.tolist(), totals.tolist()) == ([0, 3, 3, 5], [4, 0, 5])
    assert ids[:5].tolist() == [8, 9, 7, 8, 9][:room]


def test_scattering_keeps_to_its_columns():
    (matrix, bags), chosen, steps = sparse(40, 50, 0.2), np.array([3, 9, 3]), normal(3, 48)
    table, wanted, dampers = normal(50, 48), normal(50, 48), np.abs(normal(50))
    scatter_bags(table, dampers, bags.read_only(), chosen, steps, 16, 48)
    wanted[:, 16:] += (matrix[chosen] * dampers).T @ steps[:, 16:]
    assert np.allclose(table, wanted, atol=1e-5)


@pytest.mark.parametrize("width", [2, 16, 21])
def test_pooling_codes(width):
    (matrix, bags), facts = sparse(40, 50, 0.05), np.abs(normal(50, 2))
    codes = np.random.default_rng(0).integers(-127, 128, (50, width), np.int8)
    hidden = np.empty((40, width + -width % BAND), np.float32)
    pool_codes(
        np.pad(codes.ravel(), (0, BAND)), width, facts, bags, rests := np.abs(normal(40)), hidden
    )
    lengths = np.sqrt(np.square(matrix) @ facts[:, 1:] + rests[:, None])
    assert np.allclose(hidden[:, :width], matrix @ (codes * facts[:, :1]) / lengths, atol=1e-3)


def test_expanding_is_a_scaled_product():
    (left, outer), (right, inner) = sparse(20, 30, 0.1), sparse(30, 25, 0.2, seed=2)
    squares, into = np.abs(normal(30)), Bags(*(np.empty(500, one) for one in ("i8", "i4", "f4")))
    expand_bags(outer.read_only(), inner.read_only(), squares, np.zeros(25, np.int32), into)
    found = scipy.sparse.csr_array((into.weights, into.ids, into.starts[:21]), (20, 25))
    wanted = left @ right / np.sqrt(np.square(left) @ squares + 1e-30)[:, None]
    assert np.allclose(found.toarray(), wanted, atol=1e-5)
    assert found.nnz == np.count_nonzero(wanted)


def test_descent_reaches_the_minimum_of_the_squared_hinge():
    (matrix, bags), (truth, labels), cost = sparse(60, 12, 0.3), sparse(60, 20, 0.3, seed=2), 2.0
    table, duals = np.zeros((13, BAND), np.float32), np.zeros((60, BAND), np.float32)
    problem = table, bags.read_only(), np.square(matrix).sum(axis=1), labels.read_only(), BAND
    random, signs = np.random.default_rng(0), np.empty(BAND, np.float32)
    gain = sum(descend(*problem, random.permutation(60), cost, duals, signs) for _ in range(300))
    inputs, total = np.column_stack([matrix, np.full(60, BIAS_WEIGHT)]), 0
    for label in range(BAND, 20):

        def loss(weights, wanted=2.0 * (truth[:, label] > 0) - 1):
            misses = np.maximum(0, 1 - wanted * (inputs @ weights + START))
            return weights @ weights / 2 + cost * misses @ misses

        best = scipy.optimize.minimize(loss, np.zeros(13))
        assert np.allclose(table[:, label - BAND], best.x, atol=1e-3)
        total += best.fun
    assert not table[:, 4:].any()
    assert 0.5 * total < gain < 1.001 * total
