"""Linear algebra whose result does not depend on the number of threads.

BLAS sums in another order on each thread count. So it is held to one thread, and the work is cut
into fixed tiles that wv's own threads share.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from threadpoolctl import threadpool_limits

from wordvec_cli.core.arrays import Doubles, Floats
from wordvec_cli.parallel import Workers

_TILE_ROWS = 2048


def tiles(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


@contextmanager
def tile_workers(threads: int | None) -> Iterator[Workers]:
    with threadpool_limits(1), Workers(threads) as workers:
        yield workers


def gram(rows: Floats, workers: Workers) -> Doubles:
    """`rows.T @ rows`, in double precision."""

    def square(tile: slice) -> Doubles:
        piece = rows[tile].astype(np.float64)
        return piece.T @ piece

    total = np.zeros((rows.shape[1],) * 2)
    for term in workers.map(square, tiles(len(rows), _TILE_ROWS)):
        total += term
    return total


def multiply_in_place(rows: Floats, square: Doubles, workers: Workers) -> None:
    factor = square.astype(np.float32)

    def multiply(tile: slice) -> None:
        rows[tile] = rows[tile] @ factor

    workers.each(multiply, tiles(len(rows), _TILE_ROWS))
