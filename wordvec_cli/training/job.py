"""What a model is given to train on, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.text.source import TextSource
from wordvec_cli.training.checkpoints import Checkpoints


class EpochPlan(NamedTuple):
    epochs: int
    lr: float
    seed: int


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
class TrainingHooks:
    """What a caller wants to hear, and to keep, during training."""

    on_epoch: Callable[[Epoch], None] = lambda _: None
    """A run that carries on from a checkpoint first repeats the epochs before it."""
    on_size: Callable[[int], None] = lambda _: None
    """Learns how many bytes the vectors will take, before the training starts."""
    checkpoints: Checkpoints | None = None


@dataclass(frozen=True)
class TrainingJob:
    source: TextSource | Matrix
    vocabulary: Vocabulary | None = None
    """The words to train. Without it, all that are frequent enough."""
    init: VectorSet | None = None
    threads: int | None = None
    hooks: TrainingHooks = TrainingHooks()
