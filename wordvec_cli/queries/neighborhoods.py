"""The neighbours of every row of a matrix, among its other rows."""

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids
from wordvec_cli.parallel import Workers
from wordvec_cli.queries.matching import best_matches


def without_self(ids: Ids, scores: Floats) -> tuple[Ids, Floats]:
    """One column fewer. Among equal rows, a row need not be its own first match."""
    order = np.argsort(ids == np.arange(len(ids))[:, None], axis=1, kind="stable")[:, :-1]
    return np.take_along_axis(ids, order, 1), np.take_along_axis(scores, order, 1)


def closest_directions(units: Floats, k: int, workers: Workers) -> tuple[Ids, Floats]:
    """With their cosines."""
    return without_self(*best_matches(units, units, k + 1, workers))


def closest_points(points: Floats, k: int, workers: Workers) -> tuple[Ids, Floats]:
    """With their Euclidean distances."""
    points = points - points.mean(axis=0)
    squares = np.einsum("ij,ij->i", points, points)[:, None]
    queries, keys = np.hstack([points, np.ones_like(squares)]), np.hstack([2 * points, -squares])
    ids, scores = without_self(*best_matches(queries, keys, k + 1, workers))
    return ids, np.sqrt(np.maximum(squares - scores, 0))
