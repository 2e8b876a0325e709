"""How many of each word's nearest neighbours a reduction kept."""

from dataclasses import replace

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.parallel import Workers
from wordvec_cli.reduction.manifolds import as_points
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.topk.neighborhoods import shared_share
from wordvec_cli.topk.scoring import BiasedProducts

NEIGHBORS = 10
_MOST_WORDS, _MOST_ASKED = 10_000, 500
_ASKED_AT_ONCE = 64


def neighbor_overlap(
    before: VectorSet, after: VectorSet, is_layout: bool, workers: Workers
) -> float:
    """Among the first words, for an even sample of them. In a layout, nearness is distance."""
    ids = np.flatnonzero(before.norms[:_MOST_WORDS])
    if len(ids) < 2:
        return 1.0
    asked = np.arange(0, len(ids), -(-len(ids) // _MOST_ASKED))
    old = _closest(as_points(before.rows(ids)), asked, workers)
    new = _closest(after.rows(ids) if is_layout else as_points(after.rows(ids)), asked, workers)
    return float(shared_share(old, new).mean())


def _closest(points: Floats, asked: Longs, workers: Workers) -> Longs:
    halves = np.einsum("ij,ij->i", points, points) / 2
    by_distance = BiasedProducts(points[asked], -halves, _ASKED_AT_ONCE)
    # The origin is a place like any other, so no row may pass for an absent one.
    storage = Storage(points, stored_norms=np.ones(len(points), np.float32))
    pool, k = replace(VectorSet.numbered(points), storage=storage), min(NEIGHBORS, len(points) - 1)
    return nearest(pool, by_distance, k, workers, excluded=asked[:, None].tolist())[0]
