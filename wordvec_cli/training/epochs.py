"""The loop over epochs and rounds: the learning rate's decay, progress, and the loss."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.storage import row_norms
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.training.checkpoints import TrainingProgress
from wordvec_cli.training.job import Epoch, EpochPlan, TrainingHooks
from wordvec_cli.training.rounds import Round, Schedule

_MOST_EPOCH_NOTES = 20


def check_finite(plan: EpochPlan, *matrices: Floats) -> None:
    if not all(np.isfinite(row_norms(rows)).all() for rows in matrices):
        raise _diverged(plan)


def _diverged(plan: EpochPlan) -> WvError:
    return WvError(f"training diverged at --lr {plan.lr:g}; lower --lr")


def run_epochs(
    schedule: Schedule,
    plan: EpochPlan,
    job: Step,
    worst_loss: float,
    workers: Workers,
    hooks: TrainingHooks,
) -> int:
    """Train, and return the number of examples. A mean loss over `worst_loss` is an error."""
    epochs, checkpoints = plan.epochs, hooks.checkpoints
    done = TrainingProgress()
    if checkpoints:
        done = checkpoints.resume(job, schedule.state(), _rounds_in_epoch(schedule))
    total = int(schedule.cuts[-1] - schedule.cuts[0]) * epochs
    with progress.task("training", total, schedule.unit) as task:
        rounds = pairwise(chain(_rounds(schedule, plan, task), [None]))
        for number, (this_round, following) in enumerate(rounds):
            assert this_round is not None
            epoch, is_new = this_round.epoch, number >= done.rounds
            done.losses += [0.0] * (epoch - len(done.losses))
            done.examples += [0] * (epoch - len(done.examples))
            if is_new:
                loss, examples = schedule.train(replace(this_round, following=following), workers)
                done.rounds += 1
                done.losses[-1] += loss
                done.examples[-1] += examples
                if not done.losses[-1] <= worst_loss * done.examples[-1]:
                    raise _diverged(plan)
                if checkpoints and following:
                    checkpoints.save_if_due(job, schedule.state(), done)
            if following is None or following.epoch > epoch:
                examples = done.examples[epoch - 1]
                mean = done.losses[epoch - 1] / examples if examples else None
                hooks.on_epoch(Epoch(epoch, epochs, mean, examples, this_round.last_rate))
                is_noted = epoch % math.ceil(epochs / _MOST_EPOCH_NOTES) == 0 or epoch in (
                    1,
                    epochs,
                )
                if is_new and is_noted and mean is not None:
                    progress.note(f"epoch {epoch}/{epochs}: loss {mean:.4f}")
    return sum(done.examples)


def _rounds_in_epoch(schedule: Schedule) -> int:
    return math.ceil((len(schedule.cuts) - 1) / schedule.shards_per_round)


def _rounds(schedule: Schedule, plan: EpochPlan, task: progress.Task) -> Iterator[Round]:
    epochs, lr, seed = plan
    sizes = np.diff(schedule.cuts)
    total = int(sizes.sum()) * epochs
    rounds, done = _rounds_in_epoch(schedule), 0
    for epoch in range(1, epochs + 1):
        random = np.random.default_rng([seed, epoch])
        epoch_seed = int(random.integers(2**63))
        for number, shards in enumerate(np.array_split(random.permutation(len(sizes)), rounds)):
            size = int(sizes[shards].sum())
            yield Round(
                epoch=epoch,
                shards=shards.tolist(),
                epoch_seed=epoch_seed,
                random=np.random.default_rng([seed, epoch, number + 1]),
                first_rate=lr * (1 - schedule.decays * done / total),
                last_rate=lr * (1 - schedule.decays * (done + size) / total),
                report=partial(_report, task, done, size),
            )
            done += size


def _report(task: progress.Task, before: int, size: int, share: float) -> None:
    task.reach(before + share * size)
