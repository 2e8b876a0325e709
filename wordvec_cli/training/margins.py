"""The schedule of a classifier whose rows hold a score for each label.

Its shards are bands of labels. The first epoch tries some costs on held-out lines, and the second
trains on all the lines at the best of them.
"""

import math
from functools import cached_property, partial
from itertools import product
from threading import Event

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs, aligned_zeros
from wordvec_cli.core.tiles import tiles
from wordvec_cli.kernels.bags import BAND, Bags, pool_bags
from wordvec_cli.kernels.margins import BIAS_WEIGHT, START, descend
from wordvec_cli.parallel import Workers
from wordvec_cli.training.calibration import Calibration, calibrate
from wordvec_cli.training.job import EpochPlan
from wordvec_cli.training.labelling import Labeller, LabellingTask, share_found
from wordvec_cli.training.rounds import Round

COSTS = (0.1, 0.3, 1.0, 3.0)
_FOLDS, _ENOUGH_HELD = 5, 1000
_MOST_LINES_IN_TRIAL = 100_000
_MOST_PASSES = 50
# The share of all the dual's gain below which a pass is the last.
_TOLERANCE, _TRIAL_TOLERANCE = 3e-3, 3e-2
_USUAL_SLOPE = 4.0
_LINES_AT_ONCE = 4096


class MarginSchedule:
    unit = "labels"
    decays = False
    shards_per_round = 32

    def __init__(
        self, task: LabellingTask, cost: float | None, passes: int | None, seed: int
    ) -> None:
        self._task, self._passes, self.plan = task, passes, EpochPlan(2, 1.0, seed)
        self._costs = COSTS if cost is None else (cost,)
        labels = len(task.counts)
        self.cuts = np.append(np.arange(0, labels, BAND), labels)
        holdable = task.holdable(np.random.default_rng([seed, 0]))
        size = min(task.most_held, math.ceil(len(holdable) / _FOLDS))
        self._held = holdable[: size * math.ceil(_ENOUGH_HELD / max(1, size))]
        self._folds = tiles(len(self._held), max(1, size))
        self._trials = np.zeros((len(self._costs), len(self._held), labels), np.float32)
        self._rows = np.zeros((len(task.kept) + 1, labels), np.float32)
        self._stopped = Event()

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        seed, bands = this_round.epoch_seed, this_round.shards
        if this_round.epoch == 1:
            jobs = [partial(self._try, seed, *job) for job in product(bands, self._folds)]
        else:
            jobs = [partial(self._fit, seed, band, self._costs[self._best[0]]) for band in bands]
        running = [workers.start(job) for job in jobs]
        try:
            for done, job in enumerate(running, 1):
                job.result()
                this_round.report(done / len(jobs))
        except BaseException:
            self._stopped.set()
            raise
        return 0.0, 0

    def _try(self, seed: int, band: int, fold: slice) -> None:
        """Each cost starts from the solution for the one before."""
        random, held = np.random.default_rng([seed, fold.start]), self._held[fold]
        others = random.permutation(np.setdiff1d(self._task.lines, held, assume_unique=True))
        solver = _Solver(self._task, band, others[:_MOST_LINES_IN_TRIAL], random, self._stopped)
        for scores, cost in zip(self._trials, self._costs, strict=True):
            solver.solve(cost, _TRIAL_TOLERANCE, self._passes)
            own = scores[fold, BAND * band : BAND * (band + 1)]
            own[:] = (solver.pooled(self._task.bags, held) + solver.biases)[:, : own.shape[1]]

    def _fit(self, seed: int, band: int, cost: float) -> None:
        task, own = self._task, self._rows[:, BAND * band : BAND * (band + 1)]
        solver = _Solver(task, band, task.lines, np.random.default_rng(seed), self._stopped)
        solver.solve(cost, _TOLERANCE, self._passes)
        own[:-1] = solver.pooled(task.meanings, task.kept)[:, : own.shape[1]]
        own[-1] = solver.biases[: own.shape[1]]

    @cached_property
    def _best(self) -> tuple[int, Calibration]:
        """The number of the cost whose probabilities fit the held-out lines best."""
        truth, is_multi_label = self._task.truth(self._held), self._task.is_multi_label
        fits = [calibrate(scores, truth, is_multi_label, _USUAL_SLOPE) for scores in self._trials]
        return min(reversed(list(enumerate(fits))), key=lambda fit: fit[1].loss)

    def state(self) -> dict[str, Floats]:
        return {"trials": self._trials.reshape(-1, self._rows.shape[1]), "rows": self._rows}

    def result(self) -> Labeller:
        best, calibration = self._best
        found = share_found(self._trials[best], self._task.truth(self._held))
        rest = calibration, len(self._held), found, f"--cost {self._costs[best]:g}"
        return Labeller(self._rows.__getitem__, None, self._rows[-1], *rest)


class _Solver:
    """One band of labels."""

    def __init__(
        self,
        task: LabellingTask,
        band: int,
        lines: Longs,
        random: np.random.Generator,
        stopped: Event,
    ) -> None:
        self._task, self._first, self._lines = task, BAND * band, lines
        self._random, self._stopped = random, stopped
        self._table = aligned_zeros((task.rows + 1, BAND), np.float32)
        self._duals = aligned_zeros((len(task.squares), BAND), np.float32)

    def solve(self, cost: float, tolerance: float, passes: int | None) -> None:
        task, total, signs = self._task, 0.0, np.empty(BAND, np.float32)
        problem = self._table, task.bags, task.squares, task.labels, self._first
        for _ in range(passes or _MOST_PASSES):
            order, gain = self._random.permutation(self._lines), 0.0
            for span in tiles(len(order), _LINES_AT_ONCE):
                if self._stopped.is_set():
                    return
                gain += descend(*problem, order[span], cost, self._duals, signs)
            total += gain
            if passes is None and gain <= tolerance * total:
                return

    def pooled(self, bags: Bags, chosen: Longs) -> Floats:
        scores = np.empty((len(chosen), BAND), np.float32)
        pool_bags(self._table, bags, chosen, scores, False)
        return scores

    @property
    def biases(self) -> Floats:
        return self._table[-1] * np.float32(BIAS_WEIGHT) + np.float32(START)
