"""Exact nearest neighbours, in one pass over a matrix that may be a mapped file."""

from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.tiles import tile_workers, tiles
from wordvec_cli.core.vectors import Vectors

_QUERIES_IN_PASS = 2048
_QUERIES_IN_TILE = 512
_SCORES_IN_TILE = 1 << 18
_NUMBERS_IN_TILE = 1 << 21
_COSMUL_EPSILON = 1e-6


class Queries(Protocol):
    def __len__(self) -> int: ...

    def scores(self, queries: slice, rows: Floats, inverse_norms: Floats) -> Floats:
        """A line for each of `rows`, with a column for each query. Higher is nearer."""


def _cosines(directions: Floats, rows: Floats, inverse_norms: Floats) -> Floats:
    # Scale whichever is smaller, the rows or their scores.
    if len(directions) > rows.shape[1]:
        return (rows * inverse_norms[:, None]) @ directions.T
    scores: Floats = rows @ directions.T
    scores *= inverse_norms[:, None]
    return scores


@dataclass(frozen=True)
class Cosine:
    directions: Floats
    """A unit vector for each query."""

    def __len__(self) -> int:
        return len(self.directions)

    def scores(self, queries: slice, rows: Floats, inverse_norms: Floats) -> Floats:
        return _cosines(self.directions[queries], rows, inverse_norms)


@dataclass(frozen=True)
class CosMul:
    """3CosMul (Levy and Goldberg 2014) for a - b + c."""

    words: Floats
    """Unit vectors."""
    terms: Longs
    """For each query, the rows of `words` that are a, b and c."""

    def __len__(self) -> int:
        return len(self.terms)

    def scores(self, queries: slice, rows: Floats, inverse_norms: Floats) -> Floats:
        # Test sets ask many questions of few words, so each word is scored once.
        used, terms = np.unique(self.terms[queries], return_inverse=True)
        shifted = (1 + _cosines(self.words[used], rows, inverse_norms).T.copy()) / 2
        a, b, c = (shifted[term] for term in terms.reshape(-1, 3).T)
        return np.transpose(a * c / (np.maximum(b, 0) + _COSMUL_EPSILON)).astype(
            np.float32, copy=False
        )


class _Leaders:
    """The k best rows so far for each of some queries. Of equal scores, the earlier row wins."""

    def __init__(self, queries: int, k: int) -> None:
        self.ids = np.full((queries, k), -1)
        self.scores = np.full((queries, k), -np.inf, np.float32)
        self._pending: list[tuple[Longs, Longs, Floats]] = []
        self._pending_count = 0

    def offer(self, scores: Floats, best: Floats, ids: Longs) -> None:
        """Take a tile of scores with its column maxima. Tiles must come in the order of `ids`."""
        k, bar = self.ids.shape[1], self.scores[:, -1]
        # Soon few queries find anything better in a tile, and only their columns are read again.
        queries = np.flatnonzero(best > bar)
        if not len(queries):
            return
        scores, bar = scores[:, queries], bar[queries]
        if len(scores) > k and np.isinf(bar).any():
            bar = np.maximum(bar, np.nextafter(np.partition(scores, -k, axis=0)[-k], -np.inf))
        rows, columns = np.nonzero(scores > bar)
        self.add(queries[columns], ids[rows], scores[rows, columns])

    def add(self, queries: Longs, ids: Longs, scores: Floats) -> None:
        self._pending.append((queries, ids, scores))
        self._pending_count += len(ids)
        if self._pending_count >= self.ids.size:
            self.settle()

    def flat(self) -> tuple[Longs, Longs, Floats]:
        count, k = self.ids.shape
        return np.repeat(np.arange(count), k), self.ids.ravel(), self.scores.ravel()

    def settle(self) -> None:
        count, k = self.ids.shape
        queries, ids, scores = map(np.concatenate, zip(self.flat(), *self._pending, strict=True))
        order = np.lexsort((ids, -scores, queries))
        best = order[np.searchsorted(queries[order], np.arange(count))[:, None] + np.arange(k)]
        self.ids, self.scores = ids[best], scores[best]
        self._pending, self._pending_count = [], 0


def nearest(
    vectors: Vectors, queries: Queries, k: int, among: Longs | int | None, threads: int | None
) -> tuple[Longs, Floats]:
    """The ids and scores of each query's k best rows, best first; -1 where there are too few.

    `among` limits the search to some sorted ids, or to the first rows. A row of zeros is no one's
    neighbour.
    """
    size = len(vectors.words)
    size = size if among is None else min(among, size) if isinstance(among, int) else len(among)
    k, width = min(k, size), min(len(queries), _QUERIES_IN_TILE)
    row_tiles = tiles(size, max(1, min(_SCORES_IN_TILE // width, _NUMBERS_IN_TILE // vectors.dim)))

    def scan(batches: list[slice], share: list[slice]) -> list[_Leaders]:
        leaders = [_Leaders(batch.stop - batch.start, k) for batch in batches]
        for tile in share:
            chosen = among[tile] if isinstance(among, np.ndarray) else tile
            ids = chosen if isinstance(chosen, np.ndarray) else np.arange(tile.start, tile.stop)
            rows, norms = vectors.rows(chosen, checked=False), vectors.norms[chosen]
            if not norms.all():
                ids, rows, norms = ids[norms != 0], rows[norms != 0], norms[norms != 0]
            for batch, board in zip(batches, leaders, strict=True):
                with np.errstate(all="ignore"):
                    scores = queries.scores(batch, rows, np.reciprocal(norms))
                best = scores.max(axis=0, initial=-np.inf)
                if not (best < np.inf).all():
                    raise vectors.not_finite()
                board.offer(scores, best, ids)
        for board in leaders:
            board.settle()
        return leaders

    results: list[_Leaders] = []
    with (
        tile_workers(threads) as workers,
        progress.task("searching", len(queries), "queries") as task,
    ):
        shares = [row_tiles[i :: workers.count] for i in range(min(workers.count, len(row_tiles)))]
        query_tiles = tiles(len(queries), width)
        for group in tiles(len(query_tiles), _QUERIES_IN_PASS // _QUERIES_IN_TILE):
            scans = workers.map(partial(scan, query_tiles[group]), shares)
            for board, *others in zip(*scans, strict=True):
                for other in others:
                    board.add(*other.flat())
                results.append(board)
            task.reach(query_tiles[group][-1].stop)
    return np.vstack([board.ids for board in results]), np.vstack(
        [board.scores for board in results]
    )
