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
        pairs = sorted((row, query) for query, rows in enumerate(excluded) for row in rows)
        self._barred = np.array(pairs, np.int64).reshape(-1, 2).T.copy()

    def offer(self, tile: TileScores, ids: Longs) -> None:
        """Tiles must come in the order of `ids`."""
        k, bar = self.ids.shape[1], self.scores[:, -1]
        # Soon few queries find anything better in a tile, and only their columns are read again.
        queries = np.flatnonzero(tile.best > bar)
        if not len(queries):
            return
        scores, bar = tile.columns(queries), bar[queries]
        self._rule_out(scores, ids, queries)
        if len(scores) > k and np.isinf(bar).any():
            bar = np.maximum(bar, np.nextafter(np.partition(scores, -k, axis=0)[-k], -np.inf))
        columns, rows = np.divmod(np.flatnonzero(bar[:, None] < scores.T), len(scores))
        self.add(queries[columns], ids[rows], scores[rows, columns])

    def _rule_out(self, scores: Floats, ids: Longs, queries: Longs) -> None:
        first, end = np.searchsorted(self._barred[0], [ids[0], ids[-1] + 1])
        if first < end:
            barred, owners = self._barred[:, first:end]
            rows = np.searchsorted(ids, barred)
            columns = np.minimum(np.searchsorted(queries, owners), len(queries) - 1)
            is_here = (ids[rows] == barred) & (queries[columns] == owners)
            scores[rows[is_here], columns[is_here]] = -np.inf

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
