"""Ruling out most rows of a search by a copy that is a quarter of their size.

A single query spends its time reading memory. Cosines to rows that were rounded to bytes are
within a known distance of the true ones, so only the few rows near the top need the exact search.
"""

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs, aligned_zeros
from wordvec_cli.core.storage import row_norms
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.kernels.ranking import BLOCK_ROWS, score_blocks

_BLOCKS_AT_ONCE = 64
_GROUPS = 4096
_LARGEST_CODE = 127
# For float32's own rounding, in both searches.
_SLACK = 1e-4
# Gathering more than this share of the rows is slower than reading them all.
_LONGEST_SHARE = 0.1


class Sketch:
    def __init__(self, vectors: VectorSet) -> None:
        self._size, dim = len(vectors.words), vectors.dim
        self._codes = aligned_zeros((-(-self._size // BLOCK_ROWS), dim, BLOCK_ROWS), np.int8)
        self._steps = np.empty(len(self._codes), np.float32)
        self._error = _SLACK
        for span in tiles(len(self._codes), _BLOCKS_AT_ONCE):
            rows = unit(vectors.rows(slice(span.start * BLOCK_ROWS, span.stop * BLOCK_ROWS)))
            blocks = np.pad(rows, ((0, -len(rows) % BLOCK_ROWS), (0, 0))).reshape(
                -1, BLOCK_ROWS, dim
            )
            steps = (
                np.maximum(np.abs(blocks).max(axis=(1, 2), keepdims=True), _SLACK) / _LARGEST_CODE
            )
            codes = np.rint(blocks / steps)
            self._codes[span], self._steps[span] = codes.swapaxes(1, 2), steps.ravel()
            lost = row_norms((codes * steps - blocks).reshape(-1, dim))
            self._error = max(self._error, float(lost.max()) + _SLACK)

    def shortlist(self, direction: Floats, k: int) -> Longs | None:
        """Sorted ids among which are the k rows nearest a unit vector. None if that takes many."""
        if k > _GROUPS:
            return None
        scores = np.empty((len(self._codes), BLOCK_ROWS), np.float32)
        highest = np.zeros((_GROUPS // BLOCK_ROWS, BLOCK_ROWS), np.float32)
        score_blocks(self._codes, self._steps, np.array(direction, np.float32), scores, highest)
        # The best rows of k different groups are k rows, so the k-th best is no worse than they.
        bar = np.partition(highest.ravel(), -k)[-k] - 2 * self._error
        ids = np.flatnonzero(scores >= bar)
        # Padding and rows of zeros score zero, and are no one's neighbours.
        return ids if bar > 0 and len(ids) <= _LONGEST_SHARE * self._size else None
