"""Keeping the best few rows for each of some queries, on numpy alone."""

from collections.abc import Sequence

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.topk.scoring import TileScores


class TopK:
    """Of equal scores, the earlier row wins. `excluded` has the rows that each query rules out."""

    def __init__(self, queries: int, k: int, excluded: Sequence[Sequence[int]] = ()) -> None:
        self.ids = np.full((queries, k), -1)
        self.scores = np.full((queries, k), -np.inf, np.float32)
        self._pending: list[tuple[Longs, Longs, Floats]] = []
        self._pending_count = 0
        self._enough = k + max(map(len, excluded), default=0)
        barred = [row * queries + query for query, rows in enumerate(excluded) for row in rows]
        self._barred = np.sort(np.array([*barred, np.iinfo(np.int64).max]))

    def offer(self, tile: TileScores, ids: Longs) -> None:
        """Tiles must come in the order of `ids`."""
        bar = self.scores[:, -1]
        # Soon few queries find anything better in a tile, and only their columns are read again.
        queries = np.flatnonzero(tile.best > bar)
        if not len(queries):
            return
        scores, bar = tile.columns(queries), bar[queries]
        if len(scores) > self._enough and np.isinf(bar).any():
            last = np.partition(scores, -self._enough, axis=0)[-self._enough]
            bar = np.maximum(bar, np.nextafter(last, -np.inf))
        columns, rows = np.divmod(np.flatnonzero(bar[:, None] < scores.T), len(scores))
        if len(self._barred) > 1:
            keys = ids[rows] * len(self.ids) + queries[columns]
            is_allowed = self._barred[np.searchsorted(self._barred, keys)] != keys
            columns, rows = columns[is_allowed], rows[is_allowed]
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
        if not self._pending:
            return
        count, k = self.ids.shape
        queries, ids, scores = map(np.concatenate, zip(self.flat(), *self._pending, strict=True))
        order = np.lexsort((ids, -scores, queries))
        best = order[np.searchsorted(queries[order], np.arange(count))[:, None] + np.arange(k)]
        self.ids, self.scores = ids[best], scores[best]
        self._pending, self._pending_count = [], 0
