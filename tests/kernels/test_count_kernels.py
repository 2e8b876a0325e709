import numpy as np
import pytest

from tests.kernels import reference
from wordvec_cli.core.arrays import aligned_zeros
from wordvec_cli.kernels import glove
from wordvec_cli.kernels.tasks import new_counters


@pytest.mark.parametrize("dim", [3, 100])
def test_glove_matches_numpy(dim):
    random, rate = np.random.default_rng(0), 0.05
    cells = aligned_zeros((200,), glove.CELL)
    cells["word"], cells["context"] = random.integers(9, size=(2, 200))
    cells["log"], cells["weight"] = random.normal(size=200), random.random(200)
    sides = [
        glove.Side(reference.random_rows(9, dim, seed), np.tile(np.float32([0, 1, 1, 0]), (9, 1)))
        for seed in (1, 2)
    ]
    rows, biases = np.array([side.rows for side in sides], float), np.zeros((2, 9))
    row_squares, bias_squares, wanted_loss = np.ones((2, 9)), np.ones((2, 9)), 0
    for word, context, log, weight in cells.tolist():
        both = [0, 1], [word, context]
        error = rows[0, word] @ rows[1, context] + biases[both].sum() - log
        wanted_loss += weight * error**2
        steps = rate * weight * error * rows[both][::-1]
        rows[both] -= steps / np.sqrt(row_squares[both])[:, None]
        row_squares[both] += np.square(steps).sum(axis=1) / dim
        biases[both] -= weight * error / np.sqrt(bias_squares[both])
        bias_squares[both] += (weight * error) ** 2

    losses, order = np.zeros(1), np.zeros((1, 3), np.int32)
    glove.train_cells(
        *sides, cells, np.array([0, 200]), order, 1, rate, dim, losses, new_counters(2)
    )

    assert losses[0] == pytest.approx(wanted_loss, rel=1e-4)
    assert np.allclose([side.rows for side in sides], rows, atol=1e-4)
    assert np.allclose([side.extras[:, glove.BIAS] for side in sides], biases, atol=1e-4)
