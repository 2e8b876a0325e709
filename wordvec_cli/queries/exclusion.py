"""Queries that each rule out some rows, at a cost that does not grow with the longest list."""

from collections.abc import Sequence

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.search import Queries, TileScores


class Excluding:
    def __init__(self, inner: Queries, excluded: Sequence[Sequence[int]]) -> None:
        """`excluded` holds some row ids for each query."""
        self._inner, self._excluded, self.tile_size = inner, excluded, inner.tile_size
        self._batches: dict[int, tuple[Longs, Longs]] = {}

    def __len__(self) -> int:
        return len(self._inner)

    def score(self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs) -> TileScores:
        tile = self._inner.score(queries, rows, inverse_norms, ids)
        barred, owners = self._batch(queries)
        near = slice(*np.searchsorted(barred, [ids[0], ids[-1] + 1]))
        # The search must still see a NaN, even in a row that is ruled out.
        if near.start == near.stop or not np.isfinite(tile.best).all():
            return tile
        places = np.searchsorted(ids, barred[near])
        is_here = ids[places] == barred[near]
        scores = tile.columns(np.arange(len(tile.best)))
        scores[places[is_here], owners[near][is_here]] = -np.inf
        return TileScores.of(scores)

    def _batch(self, queries: slice) -> tuple[Longs, Longs]:
        """Its excluded ids in order, and the query that excludes each."""
        if queries.start not in self._batches:
            lists = self._excluded[queries]
            barred = np.array([row for one in lists for row in one], np.int64)
            owners = np.repeat(np.arange(len(lists)), list(map(len, lists)))
            order = np.argsort(barred)
            self._batches[queries.start] = barred[order], owners[order]
        return self._batches[queries.start]
