"""The loop over epochs and rounds: the learning rate's decay, progress, and the loss."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import row_norms
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.training.rounds import Round, Schedule
from wordvec_cli.training.settings import Settings

_MOST_EPOCH_NOTES = 20


@dataclass(frozen=True)
class Epoch:
    """What one pass over the corpus did."""

    epoch: int
    epochs: int
    loss: float | None
    """The mean over its examples, each taken just before its own update."""
    examples: int
    lr: float
    """The learning rate at its end."""


@dataclass(frozen=True)
class Watcher:
    """What a caller wants to hear during training."""

    on_epoch: Callable[[Epoch], None] = lambda _: None
    on_size: Callable[[int], None] = lambda _: None
    """Learns how many bytes the vectors will take, before the training starts."""


def check_finite(settings: Settings, *matrices: Floats) -> None:
    if not all(np.isfinite(row_norms(rows)).all() for rows in matrices):
        raise _diverged(settings)


def _diverged(settings: Settings) -> WvError:
    return WvError(f"training diverged at --lr {settings.lr:g}; lower --lr")


def run_epochs(
    schedule: Schedule, settings: Settings, worst_loss: float, workers: Workers, watcher: Watcher
) -> int:
    """Train, and return the number of examples. A mean loss over `worst_loss` is an error."""
    examples = 0
    for epoch in _epochs(schedule, settings, worst_loss, workers):
        examples += epoch.examples
        watcher.on_epoch(epoch)
        every = math.ceil(epoch.epochs / _MOST_EPOCH_NOTES)
        if epoch.loss is not None and (
            epoch.epoch % every == 0 or epoch.epoch in (1, epoch.epochs)
        ):
            progress.note(f"epoch {epoch.epoch}/{epoch.epochs}: loss {epoch.loss:.4f}")
    return examples


def _epochs(
    schedule: Schedule, settings: Settings, worst_loss: float, workers: Workers
) -> Iterator[Epoch]:
    epochs, lr, seed = settings.epochs, settings.lr, settings.seed
    assert epochs is not None
    assert lr is not None
    sizes = np.diff(schedule.cuts)
    total = int(sizes.sum()) * epochs
    rounds = math.ceil(len(sizes) / schedule.shards_per_round)
    done = 0
    with progress.task("training", total, schedule.unit) as task:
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
                    first_rate=lr * (1 - schedule.decays * done / total),
                    last_rate=lr * (1 - schedule.decays * (done + size) / total),
                    report=partial(_report, task, done, size),
                )
                round_loss, round_examples = schedule.train(this_round, workers)
                loss, examples, done = loss + round_loss, examples + round_examples, done + size
                if not loss <= worst_loss * examples:
                    raise _diverged(settings)
            mean = loss / examples if examples else None
            yield Epoch(epoch, epochs, mean, examples, this_round.last_rate)


def _report(task: progress.Task, before: int, size: int, share: float) -> None:
    task.reach(before + share * size)
