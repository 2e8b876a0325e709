"""The loop over epochs and rounds: the learning rate's decay, progress, and the loss."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from wordvec_cli import progress
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.training.rounds import Round, Schedule


@dataclass(frozen=True)
class Epoch:
    """What one pass over the corpus did."""

    epoch: int
    epochs: int
    loss: float | None
    """The mean over its examples, in nats, each taken just before its own update."""
    examples: int
    lr: float
    """The learning rate at its end."""


def diverged(lr: float) -> WvError:
    return WvError(f"training diverged at --lr {lr:g}; lower --lr, or leave it at its default")


def run_epochs(
    schedule: Schedule, epochs: int, lr: float, seed: int, worst_loss: float, workers: Workers
) -> Iterator[Epoch]:
    """Train, at a rate that falls linearly to zero. A mean loss over `worst_loss` is an error."""
    sizes = np.diff(schedule.cuts)
    total = int(sizes.sum()) * epochs
    rounds = math.ceil(len(sizes) / schedule.shards_per_round)
    done = 0
    with progress.task("training", total, "tokens") as task:
        for epoch in range(1, epochs + 1):
            random = np.random.default_rng([seed, epoch])
            epoch_seed = int(random.integers(2**63))
            loss, examples = 0.0, 0
            for number, shards in enumerate(np.array_split(random.permutation(len(sizes)), rounds)):
                size = int(sizes[shards].sum())
                this_round = Round(
                    shards=shards.tolist(),
                    epoch_seed=epoch_seed,
                    random=np.random.default_rng([seed, epoch, number + 1]),
                    first_rate=lr * (1 - done / total),
                    last_rate=lr * (1 - (done + size) / total),
                    report=partial(_report, task, done, size),
                )
                round_loss, round_examples = schedule.train(this_round, workers)
                loss, examples, done = loss + round_loss, examples + round_examples, done + size
                if not loss <= worst_loss * examples:
                    raise diverged(lr)
            mean = loss / examples if examples else None
            yield Epoch(epoch, epochs, mean, examples, this_round.last_rate)


def _report(task: progress.Task, before: int, size: int, share: float) -> None:
    task.reach(before + share * size)
