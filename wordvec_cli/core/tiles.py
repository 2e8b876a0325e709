"""Linear algebra whose result does not depend on the number of threads.

BLAS sums in another order on each thread count. So it is held to one thread, and the work is cut
into fixed tiles that wv's own threads share.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from wordvec_cli.parallel import Workers


def tiles(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


@contextmanager
def tile_workers(threads: int | None) -> Iterator[Workers]:
    with threadpool_limits(1), Workers(threads) as workers:
        yield workers
