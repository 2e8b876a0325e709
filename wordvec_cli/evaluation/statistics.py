"""Scores and their bootstrap distributions."""

import numpy as np

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.core.tiles import tiles

RESAMPLES = 1000
_WEIGHTS_AT_ONCE = 1 << 17


def _centred_ranks(values: Doubles, weights: Doubles) -> Doubles:
    """Ranks when item i occurs `weights[:, i]` times. Ties share their mean rank."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ends = np.cumsum(weights[:, np.argsort(group, kind="stable")], axis=1)[:, np.cumsum(sizes) - 1]
    middles = ends - np.diff(ends, axis=1, prepend=0) / 2
    ranks: Doubles = middles[:, group] - ends[:, -1:] / 2
    return ranks


def _spearman(first: Doubles, second: Doubles, weights: Doubles) -> Doubles:
    """Zero where either side is constant."""
    a, b = _centred_ranks(first, weights), _centred_ranks(second, weights)
    ab, aa, bb = (np.einsum("ij,ij,ij->i", weights, x, y) for x, y in ((a, b), (a, a), (b, b)))
    correlations: Doubles = ab / np.sqrt(np.maximum(aa * bb, 1e-300))
    return correlations


def spearman(first: Doubles, second: Doubles) -> float:
    return float(_spearman(first, second, np.ones((1, len(first))))[0])


def resampled_spearman(models: list[Doubles], ratings: Doubles, seed: int) -> Doubles:
    """A row for each model. All see the same resamples, so that their differences are paired."""
    random, size = np.random.default_rng(seed), len(ratings)
    scores = np.empty((len(models), RESAMPLES))
    for tile in tiles(RESAMPLES, max(1, _WEIGHTS_AT_ONCE // size)):
        draws = random.integers(size, size=(tile.stop - tile.start, size))
        weights = np.array([np.bincount(draw, minlength=size) for draw in draws], np.float64)
        scores[:, tile] = [_spearman(values, ratings, weights) for values in models]
    return scores


def resampled_means(models: list[Doubles], seed: int) -> Doubles:
    """The same for hits and misses, where it is enough to draw how often each pattern occurs."""
    patterns, counts = np.unique(np.array(models), axis=1, return_counts=True)
    draws: Longs = np.random.default_rng(seed).multinomial(
        counts.sum(), counts / counts.sum(), RESAMPLES
    )
    means: Doubles = np.einsum("mp,rp->mr", patterns, draws) / counts.sum()
    return means


def interval(resampled: Doubles) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    return low, high


def p_value(differences: Doubles) -> float:
    """Two-sided, for a true difference of zero."""
    rarer = min(np.count_nonzero(differences <= 0), np.count_nonzero(differences >= 0))
    return min(1.0, 2 * (int(rarer) + 1) / (len(differences) + 1))
