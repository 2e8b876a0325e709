"""Linear algebra whose result does not depend on the number of threads.

BLAS sums in another order on each thread count. So it is held to one thread, and the work is cut
into fixed tiles that wv's own threads share.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats
from wordvec_cli.core.blas import single_threaded_blas
from wordvec_cli.parallel import Workers

_TILE_ROWS = 2048
_TILE_NUMBERS = 1 << 18


def tiles(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def row_tiles(rows: int, width: int, fewest_rows: int = 1) -> list[slice]:
    """Tiles of a matrix that fit in a core's cache."""
    return tiles(rows, max(fewest_rows, _TILE_NUMBERS // width))


@contextmanager
def tile_workers(threads: int | None) -> Iterator[Workers]:
    with single_threaded_blas(), Workers(threads) as workers:
        yield workers


def cross(left: Floats, right: Floats, workers: Workers, weights: Floats | None = None) -> Doubles:
    """`left.T @ right`, in double precision. `weights` is a column with a factor for each row."""

    def multiply(tile: slice) -> Doubles:
        piece = left[tile].astype(np.float64)
        other = piece if right is left else right[tile].astype(np.float64)
        return piece.T @ (other if weights is None else other * weights[tile])

    total = np.zeros((left.shape[1], right.shape[1]))
    for term in workers.map(multiply, tiles(len(left), _TILE_ROWS)):
        total += term
    return total


def gram(rows: Floats, workers: Workers) -> Doubles:
    return cross(rows, rows, workers)


def by_tiles(function: Callable[[Floats], Floats], rows: Floats, workers: Workers) -> Floats:
    """Apply a function that treats each row alone."""
    spans = tiles(len(rows), _TILE_ROWS) or [slice(0, 0)]
    return np.concatenate(list(workers.map(lambda span: function(rows[span]), spans)))


def multiply_in_place(rows: Floats, square: Doubles, workers: Workers) -> None:
    factor = square.astype(np.float32)

    def multiply(tile: slice) -> None:
        rows[tile] = rows[tile] @ factor

    workers.each(multiply, tiles(len(rows), _TILE_ROWS))
