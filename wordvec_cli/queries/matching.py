"""Each of many rows' best matches among many others, where both fit in memory."""

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids
from wordvec_cli.core.tiles import tiles
from wordvec_cli.kernels.ranking import keep_best
from wordvec_cli.kernels.simd import LANES
from wordvec_cli.parallel import Workers

_QUERIES_IN_TILE, _KEYS_IN_TILE = 512, 1024


def best_matches(queries: Floats, keys: Floats, k: int, workers: Workers) -> tuple[Ids, Floats]:
    """The k highest dot products of each query, falling, and their keys.

    The rows must be finite, and `workers` must come from `tile_workers`.
    """
    k = min(k, len(keys))
    ids = np.zeros((len(queries), k), np.int32)
    best = np.full((len(queries), k), -np.inf, np.float32)

    def match(span: slice) -> None:
        room = np.empty(_QUERIES_IN_TILE * _KEYS_IN_TILE + LANES, np.float32)
        for tile in tiles(len(keys), _KEYS_IN_TILE):
            shape = span.stop - span.start, tile.stop - tile.start
            scores = room[: shape[0] * shape[1]].reshape(shape)
            np.matmul(queries[span], keys[tile].T, out=scores)
            keep_best(scores, tile.start, ids[span], best[span])

    workers.each(match, tiles(len(queries), _QUERIES_IN_TILE))
    return ids, best
