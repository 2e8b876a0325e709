"""What the schedules share: an epoch is cut into rounds, and a round's threads run one kernel."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.kernels.tasks import STOPPED, TRAINED, new_counters
from wordvec_cli.parallel import Workers

_FINAL_RATE_SHARE = 1e-4


@dataclass(frozen=True)
class Round:
    """Some shards from all over the corpus. Everything random in it follows from its seeds."""

    epoch: int
    shards: list[int]
    epoch_seed: int
    """For subsampling and windows, which must agree between the rounds of an epoch."""
    random: np.random.Generator
    first_rate: float
    last_rate: float
    report: Callable[[float], None]
    """Takes the share of the round that is done."""
    following: "Round | None" = None
    """The next round, for a schedule that prepares ahead."""

    def rates(self, steps: int) -> Doubles:
        """The learning rate in the middle of each of `steps` equal steps."""
        rates = np.linspace(self.first_rate, self.last_rate, 2 * steps + 1)[1::2]
        return np.maximum(rates, _FINAL_RATE_SHARE * self.first_rate)

    def new_seed(self) -> int:
        return int(self.random.integers(2**63))

    def run(
        self,
        workers: Workers,
        threads: int,
        work: Callable[[int, Longs], None],
        extra_counters: int,
        examples: int,
    ) -> int:
        """Run `work` on several threads with shared counters. Returns the examples trained."""
        counters = new_counters(extra_counters)
        try:
            workers.run(
                [partial(work, thread, counters) for thread in range(min(threads, workers.count))],
                watch=lambda: self.report(counters[TRAINED, 0] / max(1, examples)),
            )
        finally:
            counters[STOPPED, 0] = 1
        return int(counters[TRAINED, 0])


class Ahead[Deal]:
    """Dealing takes one thread a time that grows with the vocabulary, so it runs a round ahead."""

    def __init__(self, deal: Callable[[np.random.Generator], Deal]) -> None:
        self._deal = deal
        self._coming: Future[Deal] | None = None

    def take(self, this_round: Round, workers: Workers) -> Deal:
        dealt = self._coming.result() if self._coming else self._deal(this_round.random)
        following = this_round.following
        self._coming = workers.start(partial(self._deal, following.random)) if following else None
        return dealt


class Schedule(Protocol):
    """A way to train one model on one corpus."""

    cuts: Longs
    """Where each shard starts in the corpus, and where the last ends."""
    shards_per_round: int
    unit: str
    """What `cuts` counts."""
    decays: bool
    """Whether the learning rate falls linearly to zero."""

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        """Returns the summed loss and the number of examples."""

    def state(self) -> dict[str, Floats]:
        """Everything that one round hands to the next. Writing to it restores a checkpoint."""


class ScheduleWrapper:
    """The start of a schedule that adds to another's rounds."""

    def __init__(self, inner: Schedule) -> None:
        self.inner, self.cuts, self.shards_per_round = inner, inner.cuts, inner.shards_per_round
        self.unit, self.decays = inner.unit, inner.decays

    def state(self) -> dict[str, Floats]:
        return self.inner.state()


def power_of_two_under(value: float, most: int) -> int:
    """The largest power of two up to `value` and `most`, and at least 1."""
    return 1 << max(0, int(min(value, most)).bit_length() - 1)


def collision_rate(counts: Doubles | Longs) -> float:
    """The chance that two tokens are the same word.

    Steps that are taken at once are summed blindly, so the higher this is, the fewer may be.
    """
    return float(np.sum(np.square(counts / counts.sum())))
