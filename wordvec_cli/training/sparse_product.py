"""A sparse matrix that multiplies dense ones on several threads, in fixed tiles."""

import numpy as np
from scipy.sparse import csr_array

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.matrix import cut_rows
from wordvec_cli.kernels.bags import Bags, pool_bags
from wordvec_cli.parallel import Workers

TILE_CELLS = 1 << 16


class SparseProduct:
    def __init__(self, matrix: csr_array) -> None:
        self._starts = matrix.indptr.astype(np.int64)
        self._columns = matrix.indices.astype(np.int32, copy=False)
        self.values: Floats = matrix.data
        """The cells, in order. They may be replaced between two products."""
        self._cuts = cut_rows(self._starts, TILE_CELLS)

    def multiply(self, dense: Floats, out: Floats, workers: Workers, adds: bool = False) -> None:
        """Put the product in `out`, or add it. Rows are whole vectors wide."""
        bags = Bags(self._starts, self._columns, self.values).read_only()

        def work(rows: slice) -> None:
            pool_bags(dense, bags, np.arange(rows.start, rows.stop), out[rows], adds)

        workers.each(work, self._cuts)
