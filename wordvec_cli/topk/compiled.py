"""How `nearest` searches where the queries are many, and they and the rows fit in memory."""

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.tiles import tiles
from wordvec_cli.kernels.ranking import keep_best
from wordvec_cli.kernels.simd import LANES
from wordvec_cli.parallel import Workers

_QUERIES_IN_TILE, _KEYS_IN_TILE = 512, 1024


def highest_products(
    keys: Floats, queries: Floats, k: int, workers: Workers
) -> tuple[Longs, Floats]:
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
    return ids.astype(np.int64), best
