from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from threadpoolctl import threadpool_info, threadpool_limits

from wordvec_cli.core.tiles import tile_workers


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_last_of_overlapping_calls_gives_the_blas_threads_back():
    with threadpool_limits(2), ThreadPoolExecutor(1) as other, ExitStack() as second:
        first = ExitStack()
        other.submit(first.enter_context, tile_workers(1)).result()
        seen = [blas_threads()]
        second.enter_context(tile_workers(1))
        other.submit(first.close).result()
        seen.append(blas_threads())
        second.close()
        assert [*seen, blas_threads()] == [{1}, {1}, {2}]
