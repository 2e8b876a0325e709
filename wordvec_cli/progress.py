"""How the library tells of its progress. It is silent until a program installs a reporter."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from time import monotonic


@dataclass
class Task:
    """A long piece of work. `total` is None when its size is unknown, as for a pipe."""

    name: str
    total: float | None
    unit: str
    done: float = 0
    started: float = field(default_factory=monotonic)

    def reach(self, done: float) -> None:
        self.done = done
        _reporter.update(self)

    def status(self) -> tuple[str, str]:
        """How far it has come, and how fast."""
        rate = self.done / max(monotonic() - self.started, 1e-9)
        reached = amount(self.done, self.unit)
        if self.total and rate:
            left = timedelta(seconds=round(max(0, self.total - self.done) / rate))
            reached = f"{self.done / self.total:4.0%}  {left} left"
        return reached, f"{amount(rate, self.unit)}/s"

    def advance(self, amount: float) -> None:
        self.reach(self.done + amount)


class Reporter:
    """Receives notes and progress. This base class drops them."""

    def note(self, message: str) -> None:
        """Show one line."""

    def update(self, task: Task) -> None:
        """Show how far a task has come."""

    def make_way(self) -> None:
        """Stop showing progress, until the next update."""


_reporter = Reporter()


def install(reporter: Reporter) -> None:
    global _reporter
    _reporter = reporter


def note(message: str) -> None:
    _reporter.note(message)


@contextmanager
def task(name: str, total: float | None, unit: str) -> Iterator[Task]:
    current = Task(name, total, unit)
    try:
        yield current
    finally:
        make_way()


def counted[Item](
    results: Iterable[Item], name: str, spans: Sequence[slice], unit: str
) -> Iterator[Item]:
    """Pass on the results of some consecutive spans of work, showing progress."""
    with task(name, spans[-1].stop, unit) as current:
        for span, result in zip(spans, results, strict=True):
            yield result
            current.reach(span.stop)


def make_way() -> None:
    """Clear any bar, because results are about to go to the terminal."""
    _reporter.make_way()


def amount(count: float, unit: str) -> str:
    if unit == "bytes":
        return byte_size(count)
    return f"{count / 1e6:,.1f}M {unit}" if count >= 1e6 else f"{count:,.0f} {unit}"


def byte_size(count: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"{count:,.1f} TB"
