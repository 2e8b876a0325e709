"""The neighbours of every row of a matrix, among its other rows."""

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.parallel import Workers
from wordvec_cli.topk.nearest import nearest


def _without_self(ids: Longs, scores: Floats) -> tuple[Longs, Floats]:
    """One column fewer. Among equal rows, a row need not be its own first match."""
    order = np.argsort(ids == np.arange(len(ids))[:, None], axis=1, kind="stable")[:, :-1]
    return np.take_along_axis(ids, order, 1), np.take_along_axis(scores, order, 1)


def closest_directions(units: Floats, k: int, workers: Workers) -> tuple[Longs, Floats]:
    """With their cosines."""
    return _without_self(*nearest(units, units, k + 1, workers))


def closest_points(points: Floats, k: int, workers: Workers) -> tuple[Longs, Floats]:
    """With their Euclidean distances."""
    points = points - points.mean(axis=0)
    squares = np.einsum("ij,ij->i", points, points)[:, None]
    queries, keys = np.hstack([points, np.ones_like(squares)]), np.hstack([2 * points, -squares])
    ids, scores = _without_self(*nearest(keys, queries, k + 1, workers))
    return ids, np.sqrt(np.maximum(squares - scores, 0))


def shared_share(first: Longs, second: Longs) -> Doubles:
    """For each row of two lists of neighbours, the share of the first that the second has too."""
    both = np.sort(np.hstack([first, second]), axis=1)
    return np.count_nonzero(both[:, 1:] == both[:, :-1], axis=1) / first.shape[1]
