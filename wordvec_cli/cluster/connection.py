"""Reaching a cluster, and running work on it in order."""

import logging
import tempfile
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from wordvec_cli import progress
from wordvec_cli.errors import WvError
from wordvec_cli.extras import need_extra
from wordvec_cli.parallel import thread_count

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 60


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The future can be an argument of later work. If a worker dies, Dask repeats its work."""
        with warnings.catch_warnings(action="ignore"):  # About the size of a vocabulary.
            return self._client.submit(function, *arguments, pure=False)

    def result(self, future: Any) -> Any:
        from distributed import KilledWorker, wait
        from distributed.client import FutureCancelledError

        alone = 0
        while True:
            try:
                # A time limit on `result` itself would start a large transfer again and again.
                wait(future, timeout=1)
                return future.result()
            except KilledWorker:
                raise WvError(
                    f"{self._address}: one part killed several workers; give them more memory, "
                    "or split the input into smaller files"
                ) from None
            except FutureCancelledError:
                raise WvError(f"{self._address}: the scheduler went away") from None
            except TimeoutError:
                alone = 0 if self._threads() else alone + 1
                if alone == 2:
                    progress.note(f"{self._address} has no workers; waiting for one")
                if alone >= _WORKER_SECONDS:
                    raise WvError(
                        f"{self._address} has no workers; start some with `dask worker`"
                    ) from None

    def map[Result](
        self, name: str, function: Callable[..., Result], items: Sequence[Any], *shared: Any
    ) -> Iterator[Result]:
        """Only a few results wait on the workers, whose memory they take."""
        pending: deque[Any] = deque()
        ahead, waiting = 2 * max(1, self._threads()), deque(items)
        with progress.task(name, len(items), "parts") as task:
            while pending or waiting:
                while waiting and len(pending) < ahead:
                    pending.append(self.submit(function, waiting.popleft(), *shared))
                yield self.result(pending.popleft())
                task.advance(1)

    def _threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except (OSError, AttributeError, RuntimeError):  # The client has lost its scheduler.
            raise WvError(f"{self._address}: the scheduler went away") from None


@contextmanager
def connect(address: str, threads: int | None) -> Iterator[Cluster]:
    """`local` starts a worker process for each thread."""
    need_extra("cluster", "--scheduler")
    from distributed import Client, LocalCluster

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        target = address
        if address == "local":
            from dask import config

            stack.enter_context(
                config.set(temporary_directory=stack.enter_context(tempfile.TemporaryDirectory()))
            )
            target = stack.enter_context(
                LocalCluster(
                    n_workers=thread_count(threads),
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                    memory_limit=0,
                    silence_logs=logging.CRITICAL,
                )
            )
        try:
            client = stack.enter_context(Client(target, timeout=_CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise WvError(
                f"{address}: no Dask scheduler answers ({error}); check the address"
            ) from None
        yield Cluster(client, address)
