from contextlib import ExitStack

from threadpoolctl import threadpool_info, threadpool_limits

from wordvec_cli.core.tiles import tile_workers


def test_the_last_of_overlapping_calls_gives_the_blas_threads_back():
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2), ExitStack() as first, ExitStack() as second:
        first.enter_context(tile_workers(1))
        second.enter_context(tile_workers(1))
        first.close()
        assert blas_threads() == {1}
        second.close()
        assert blas_threads() == {2}
