"""The product of a sparse matrix and a dense one."""

from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import kernel
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.simd import LANES, load, store

_TOGETHER = 4
_AHEAD = 12
_dense_rows = simd.row_finder(_TOGETHER)


@kernel
def multiply_rows(
    starts: Longs, columns: Ids, values: Floats, dense: Floats, out: Floats, adds: bool
) -> None:
    """Put the product for the rows that `starts` covers in `out`, or add it."""
    width = dense.shape[1]
    for row in range(len(out)):
        at, first, end = row * width, starts[row], starts[row + 1]
        rest = end - (end - first) % _TOGETHER
        for column in range(0, 0 if adds else width, LANES):
            store(out, at, column, 0.0)
        for cell in range(first, rest, _TOGETHER):
            rows = _dense_rows(columns, cell, width)
            coming = _dense_rows(columns, min(cell + _AHEAD, len(columns) - _TOGETHER), width)
            factors = simd.spread(values, cell, 1, simd.zeros(rows))
            for column in range(0, width, LANES):
                simd.prefetch(dense, coming, column)
                total = simd.add_rows(load(out, at, column), factors * load(dense, rows, column))
                store(out, at, column, total)
        for cell in range(rest, end):
            later = columns[U(min(cell + _AHEAD, len(columns) - 1))] * width
            for column in range(0, width, LANES):
                simd.prefetch(dense, later, column)
                term = load(dense, columns[U(cell)] * width, column) * values[U(cell)]
                simd.add_to(out, at, column, term)
