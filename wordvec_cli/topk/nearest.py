"""Exact nearest neighbours, in one pass over rows that may be a mapped file."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, overload

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.tiles import tile_workers, tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.parallel import Workers
from wordvec_cli.topk.scoring import Queries
from wordvec_cli.topk.top_k import TopK

_QUERIES_IN_PASS = 2048
_FEWEST_ROWS_IN_TILE = 512
_SCORES_IN_TILE = 1 << 18
_NUMBERS_IN_TILE = 1 << 21


@overload
def nearest(rows: Floats, queries: Floats, k: int, threads: Workers) -> tuple[Longs, Floats]: ...
@overload
def nearest(
    rows: VectorSet,
    queries: Queries,
    k: int,
    threads: Workers | int | None,
    among: Longs | int | None = None,
    excluded: Sequence[Sequence[int]] = (),
) -> tuple[Longs, Floats]: ...
def nearest(
    rows: VectorSet | Floats,
    queries: Any,
    k: int,
    threads: Any,
    among: Longs | int | None = None,
    excluded: Sequence[Sequence[int]] = (),
) -> tuple[Longs, Floats]:
    """The ids and scores of each query's k best rows, best first; -1 where there are too few.

    `among` limits the search to some sorted ids, or to the first rows, and `excluded` holds some
    ids for each query. A row of zeros is no one's neighbour. `threads` may be `tile_workers`.

    Two plain arrays of finite numbers are ranked by their dot products, in a kernel. That is the
    quicker way for many queries, but loading numba would double the time of a single one.
    """
    if isinstance(rows, np.ndarray):
        from wordvec_cli.topk.compiled import highest_products

        return highest_products(rows, queries, k, threads)
    size = len(rows.words)
    size = size if among is None else min(among, size) if isinstance(among, int) else len(among)
    k, width = min(k, size), min(len(queries), queries.tile_size)
    height = max(_SCORES_IN_TILE // width, _FEWEST_ROWS_IN_TILE)
    spans = tiles(size, max(1, min(height, _NUMBERS_IN_TILE // rows.dim)))
    row_tiles = [among[span] if isinstance(among, np.ndarray) else span for span in spans]
    query_tiles, results = tiles(len(queries), width), list[TopK]()
    is_open = isinstance(threads, Workers)
    with (
        nullcontext(threads) if is_open else tile_workers(threads if spans[1:] else 1) as workers,
        progress.task("searching", len(queries), "queries") as task,
    ):
        shares = [row_tiles[i :: workers.count] for i in range(min(workers.count, len(spans)))]
        for group in tiles(len(query_tiles), max(1, _QUERIES_IN_PASS // width)):
            scan = partial(_scan, rows, queries, query_tiles[group], k, excluded)
            for best, *others in zip(*workers.map(scan, shares), strict=True):
                for other in others:
                    best.add(*other.flat())
                results.append(best)
            task.reach(query_tiles[group][-1].stop)
    return np.vstack([one.ids for one in results]), np.vstack([one.scores for one in results])


def _scan(
    vectors: VectorSet,
    queries: Queries,
    batches: list[slice],
    k: int,
    excluded: Sequence[Sequence[int]],
    row_tiles: list[slice | Longs],
) -> list[TopK]:
    """Each batch's best rows among some tiles."""
    results = [TopK(batch.stop - batch.start, k, excluded[batch]) for batch in batches]
    for tile in row_tiles:
        ids = tile if isinstance(tile, np.ndarray) else np.arange(tile.start, tile.stop)
        rows, norms = vectors.storage.rows(tile), vectors.norms[tile]
        if not norms.all():
            ids, rows, norms = ids[norms != 0], rows[norms != 0], norms[norms != 0]
        for batch, best in zip(batches, results, strict=True) if len(ids) else ():
            with np.errstate(all="ignore"):
                scores = queries.score(batch, rows, np.reciprocal(norms), ids)
            if not (scores.best < np.inf).all():
                raise vectors.not_finite()
            best.offer(scores, ids)
    for best in results:
        best.settle()
    return results
