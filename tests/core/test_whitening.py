import numpy as np

from wordvec_cli.core.whitening import whitening

ROWS = np.random.default_rng(0).normal(size=(200, 3)) * [1, 10, 1000]
SPECTRUM = np.linalg.eigh(np.cov(ROWS.T))


def test_it_evens_out_the_variances_and_its_two_ways_keep_products():
    forward, backward = whitening(*SPECTRUM)
    assert np.allclose(np.cov((ROWS @ forward).T), np.eye(3), atol=1e-6)
    assert np.allclose(forward @ backward.T, np.eye(3))


def test_a_floor_and_a_ridge_hold_weak_axes_down():
    values = SPECTRUM[0]
    floored, ridged = (whitening(*SPECTRUM, **guard) for guard in ({"floor": 0.1}, {"ridge": 2}))
    assert np.allclose(np.var(ROWS @ floored.forward, 0, ddof=1)[:2], 10 * values[:2] / values[2])
    assert np.allclose(
        np.var(ROWS @ ridged.forward, 0, ddof=1), values / (values + 2 * values.mean())
    )
