"""Exact nearest neighbours, in one pass over a matrix that may be a mapped file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol, Self

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs
from wordvec_cli.core.tiles import tile_workers, tiles
from wordvec_cli.core.vectors import VectorSet

_QUERIES_IN_PASS = 2048
_FEWEST_ROWS_IN_TILE = 512
_SCORES_IN_TILE = 1 << 18
_NUMBERS_IN_TILE = 1 << 21
_COSMUL_FLOOR = 1e-6


class TileScores(NamedTuple):
    """How some queries score some rows. Higher is nearer."""

    best: Floats
    """Each query's highest score."""
    columns: Callable[[Longs], Floats]
    """Gives a line for each row, with a column for each of the chosen queries."""

    @classmethod
    def of(cls, scores: Floats) -> Self:
        return cls(scores.max(axis=0), lambda chosen: scores[:, chosen])


class Queries(Protocol):
    @property
    def tile_size(self) -> int:
        """How many are scored at a time."""

    def __len__(self) -> int: ...

    def score(
        self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs
    ) -> TileScores: ...


def cosmul_terms(cosines: Floats) -> Floats:
    """Cosines moved to lie above 0 and up to 1, as 3CosMul (Levy and Goldberg 2014) needs them."""
    return np.maximum(cosines * np.float32(0.5) + np.float32(0.5), np.float32(_COSMUL_FLOOR))


def scaled_products(directions: Floats, rows: Floats, inverse_norms: Floats) -> Floats:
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
    tile_size: int = 512

    def __len__(self) -> int:
        return len(self.directions)

    def score(self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs) -> TileScores:
        return TileScores.of(scaled_products(self.directions[queries], rows, inverse_norms))


@dataclass(frozen=True)
class CosMul:
    terms: Floats
    """For each query a - b + c, those three unit vectors."""
    tile_size: int = 128

    def __len__(self) -> int:
        return len(self.terms)

    def score(self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs) -> TileScores:
        words = self.terms[queries].swapaxes(0, 1)
        a, b, c = (cosmul_terms(scaled_products(word, rows, inverse_norms)) for word in words)
        return TileScores.of(np.divide(a * c, b))


def shared_share(first: Ids | Longs, second: Ids | Longs) -> Doubles:
    """For each row of two lists of neighbours, the share of the first that the second has too."""
    both = np.sort(np.hstack([first, second]), axis=1)
    return np.count_nonzero(both[:, 1:] == both[:, :-1], axis=1) / first.shape[1]


class TopK:
    """The k best rows so far for each of some queries. Of equal scores, the earlier row wins."""

    def __init__(self, queries: int, k: int) -> None:
        self.ids = np.full((queries, k), -1)
        self.scores = np.full((queries, k), -np.inf, np.float32)
        self._pending: list[tuple[Longs, Longs, Floats]] = []
        self._pending_count = 0

    def offer(self, tile: TileScores, ids: Longs) -> None:
        """Tiles must come in the order of `ids`."""
        k, bar = self.ids.shape[1], self.scores[:, -1]
        # Soon few queries find anything better in a tile, and only their columns are read again.
        queries = np.flatnonzero(tile.best > bar)
        if not len(queries):
            return
        scores, bar = tile.columns(queries), bar[queries]
        if len(scores) > k and np.isinf(bar).any():
            bar = np.maximum(bar, np.nextafter(np.partition(scores, -k, axis=0)[-k], -np.inf))
        columns, rows = np.divmod(np.flatnonzero(bar[:, None] < scores.T), len(scores))
        self.add(queries[columns], ids[rows], scores[rows, columns])

    def add(self, queries: Longs, ids: Longs, scores: Floats) -> None:
        self._pending.append((queries, ids, scores))
        self._pending_count += len(ids)
        if 2 * self._pending_count >= self.ids.size:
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
    vectors: VectorSet, queries: Queries, k: int, among: Longs | int | None, threads: int | None
) -> tuple[Longs, Floats]:
    """The ids and scores of each query's k best rows, best first; -1 where there are too few.

    `among` limits the search to some sorted ids, or to the first rows. A row of zeros is no one's
    neighbour.
    """
    size = len(vectors.words)
    size = size if among is None else min(among, size) if isinstance(among, int) else len(among)
    k, width = min(k, size), min(len(queries), queries.tile_size)
    height = max(_SCORES_IN_TILE // width, _FEWEST_ROWS_IN_TILE)
    row_tiles = tiles(size, max(1, min(height, _NUMBERS_IN_TILE // vectors.dim)))

    def scan(batches: list[slice], share: list[slice]) -> list[TopK]:
        leaders = [TopK(batch.stop - batch.start, k) for batch in batches]
        for tile in share:
            chosen = among[tile] if isinstance(among, np.ndarray) else tile
            ids = chosen if isinstance(chosen, np.ndarray) else np.arange(tile.start, tile.stop)
            rows, norms = vectors.storage.rows(chosen), vectors.norms[chosen]
            if not norms.all():
                ids, rows, norms = ids[norms != 0], rows[norms != 0], norms[norms != 0]
            for batch, board in zip(batches, leaders, strict=True) if len(ids) else ():
                with np.errstate(all="ignore"):
                    scores = queries.score(batch, rows, np.reciprocal(norms), ids)
                if not (scores.best < np.inf).all():
                    raise vectors.not_finite()
                board.offer(scores, ids)
        for board in leaders:
            board.settle()
        return leaders

    results: list[TopK] = []
    with (
        tile_workers(threads) as workers,
        progress.task("searching", len(queries), "queries") as task,
    ):
        shares = [row_tiles[i :: workers.count] for i in range(min(workers.count, len(row_tiles)))]
        query_tiles = tiles(len(queries), width)
        for group in tiles(len(query_tiles), max(1, _QUERIES_IN_PASS // width)):
            scans = workers.map(partial(scan, query_tiles[group]), shares)
            for board, *others in zip(*scans, strict=True):
                for other in others:
                    board.add(*other.flat())
                results.append(board)
            task.reach(query_tiles[group][-1].stop)
    return np.vstack([board.ids for board in results]), np.vstack(
        [board.scores for board in results]
    )
