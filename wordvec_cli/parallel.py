"""Threads. Work is cut by the data alone, so their number never changes a result."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from types import TracebackType
from typing import Self

from wordvec_cli.limits import usable_cpus

_WATCH_SECONDS = 0.1

_default_threads: int | None = None


def set_default_threads(threads: int | None) -> None:
    """For a program to bound all of its work, such as the parsing of files, in one place."""
    global _default_threads
    _default_threads = threads


def thread_count(threads: int | None) -> int:
    return threads or _default_threads or usable_cpus()


class Workers:
    """A pool of threads, by default one for each CPU that the process may use."""

    def __init__(self, threads: int | None = None) -> None:
        self.count = thread_count(threads)
        self._pool = ThreadPoolExecutor(self.count)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        # After Ctrl-C a worker may be deep in a compilation that nobody wants to wait for.
        self._pool.shutdown(wait=kind is None, cancel_futures=True)

    def map[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """Yield results in order, reading only a few items ahead so that memory stays bounded."""
        if self.count == 1:
            yield from map(function, items)
            return
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(self._pool.submit(function, item))
            if len(pending) > 3 * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def start[Result](self, job: Callable[[], Result]) -> Future[Result]:
        return self._pool.submit(job)

    def each[Item](self, function: Callable[[Item], object], items: Iterable[Item]) -> None:
        deque(self.map(function, items), maxlen=0)

    def run(self, jobs: Iterable[Callable[[], object]], watch: Callable[[], None]) -> None:
        """Run long jobs to their end, calling `watch` from this thread several times a second."""
        running = {self._pool.submit(job) for job in jobs}
        while running:
            finished, running = wait(running, _WATCH_SECONDS, FIRST_EXCEPTION)
            for job in finished:
                job.result()
            watch()


class ObjectPool[Item]:
    """Lends each thread an object of its own, such as a buffer, making only as many as needed."""

    def __init__(self, make: Callable[[], Item]) -> None:
        self._make = make
        self._idle: SimpleQueue[Item] = SimpleQueue()
        self.made: list[Item] = []

    @contextmanager
    def borrow(self) -> Iterator[Item]:
        try:
            item = self._idle.get_nowait()
        except Empty:
            item = self._make()
            self.made.append(item)
        try:
            yield item
        finally:
            self._idle.put(item)
