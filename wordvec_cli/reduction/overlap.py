"""How many of each word's nearest neighbours a reduction kept."""

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.search import shared_share
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.parallel import Workers
from wordvec_cli.reduction.manifolds import as_points

NEIGHBORS = 10
_MOST_WORDS, _MOST_ASKED = 10_000, 500
_ASKED_AT_ONCE = 25


def neighbor_overlap(
    before: VectorSet, after: VectorSet, is_layout: bool, workers: Workers
) -> float:
    """Among the first words, for an even sample of them. In a layout, nearness is distance."""
    ids = np.flatnonzero(before.norms[:_MOST_WORDS])
    if len(ids) < 2:
        return 1.0
    asked = np.arange(0, len(ids), -(-len(ids) // _MOST_ASKED))
    old = _nearest(as_points(before.rows(ids)), asked, workers)
    new = _nearest(after.rows(ids) if is_layout else as_points(after.rows(ids)), asked, workers)
    return float(shared_share(old, new).mean())


def _nearest(points: Floats, asked: Longs, workers: Workers) -> Longs:
    k, halves = min(NEIGHBORS, len(points) - 1), np.einsum("ij,ij->i", points, points) / 2

    def search(span: slice) -> Longs:
        distances = halves - points[asked[span]] @ points.T
        distances[np.arange(len(distances)), asked[span]] = np.inf
        return np.argpartition(distances, k - 1, axis=1)[:, :k].copy()

    return np.vstack(list(workers.map(search, tiles(len(asked), _ASKED_AT_ONCE))))
