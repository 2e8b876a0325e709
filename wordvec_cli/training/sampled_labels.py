"""The schedule of a classifier with too many labels for a score each: narrow rows, and noise.

Some lines sit out every epoch but the last, at whose start they calibrate the probabilities.
"""

import math

import numpy as np

from wordvec_cli.core.arrays import Floats
from wordvec_cli.parallel import Workers
from wordvec_cli.training.bags import BagTrainer
from wordvec_cli.training.calibration import Calibration, calibrate
from wordvec_cli.training.job import EpochPlan
from wordvec_cli.training.labelling import Labeller, LabellingTask, share_found
from wordvec_cli.training.losses import LOSSES
from wordvec_cli.training.model import PredictiveModel
from wordvec_cli.training.rounds import Round

_NEGATIVES, _NOISE_EXPONENT, _RATE = 30, 0.5, 0.05
_STEPS, _FEWEST_EPOCHS, _MOST_EPOCHS = 4_000_000, 5, 30
_LINES_IN_SHARD = 1 << 16
_HELD_SHARE = 0.1


class SampledLabelSchedule:
    unit = "lines"
    decays = True
    shards_per_round = 1

    def __init__(self, task: LabellingTask, dim: int, epochs: int | None, seed: int) -> None:
        by_size = min(max(_STEPS // len(task.labels.ids), _FEWEST_EPOCHS), _MOST_EPOCHS)
        self._task, self.plan = task, EpochPlan(epochs or by_size, _RATE, seed)
        noise = LOSSES["nce"], _NEGATIVES, _NOISE_EXPONENT
        self._model = PredictiveModel(task.rows, task.counts, dim, self.plan, *noise)
        # A feature that was hardly trained must add no noise, so the labels' rows break the tie.
        random = np.random.default_rng([seed, 0, 1])
        self._model.inputs[:] = 0
        self._model.outputs[:] = random.normal(0, dim**-0.5, self._model.outputs.shape)
        self._trainer = BagTrainer(self._model, task.bags, task.counts)
        self._biases = np.log(task.counts / len(task.lines)).astype(np.float32)
        # The rows then learn only how a line differs from the usual one.
        self._model.logit_shifts -= self._biases
        holdable = task.holdable(random)
        self._held = holdable[: min(task.most_held, math.ceil(_HELD_SHARE * len(holdable)))]
        self._lines = random.permutation(task.lines)
        shards = math.ceil(len(self._lines) / _LINES_IN_SHARD)
        self.cuts = np.arange(shards + 1) * len(self._lines) // shards
        self._findings = np.zeros((1, 3), np.float32)
        """The slope, the shift, and the share of held-out lines that were right."""

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        (shard,) = this_round.shards
        lines = self._lines[self.cuts[shard] : self.cuts[shard + 1]]
        if this_round.epoch < self.plan.epochs:
            lines = lines[~np.isin(lines, self._held)]
        elif not self._findings.any():
            self._calibrate()
        places, labels = self._task.examples(lines)
        return self._trainer.train(lines[places], labels, this_round, workers), len(labels)

    def _calibrate(self) -> None:
        hidden, truth = (
            self._trainer.pooled(self._task.bags, self._held),
            self._task.truth(self._held),
        )
        scores = hidden @ self._model.outputs.T + self._biases
        slope, shift, _ = calibrate(scores, truth, self._task.is_multi_label, 1.0)
        self._findings[0] = slope, shift, share_found(scores, truth)

    def state(self) -> dict[str, Floats]:
        return self._model.state() | {"findings": self._findings}

    def result(self) -> Labeller:
        slope, shift, found = self._findings[0].tolist()
        chosen = f"--dim {self._model.dim} --epochs {self.plan.epochs}"
        rest = Calibration(slope, shift, 0), len(self._held), found, chosen

        def rows(span: slice) -> Floats:
            return self._trainer.pooled(self._task.meanings, self._task.kept[span])

        return Labeller(rows, self._model.outputs, self._biases, *rest)
