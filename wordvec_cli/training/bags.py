"""The schedule for bags that predict a target through a narrow row, as CBOW's windows do.

A mini-batch passes through CBOW's three stages: its bags are pooled, each part of the targets
trains on its own examples against noise, and the steps go back to the bags' rows.
"""

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs, aligned_zeros
from wordvec_cli.core.tiles import tiles
from wordvec_cli.kernels.bags import Bags, column_shares, pool_bags, predict_targets, scatter_bags
from wordvec_cli.kernels.predict import new_scratch
from wordvec_cli.kernels.tasks import new_counters
from wordvec_cli.parallel import ObjectPool, Workers
from wordvec_cli.training.model import PredictiveModel, deal
from wordvec_cli.training.rounds import Round, collision_rate, power_of_two_under

_LARGEST_MINI_BATCH, _FEWEST_MINI_BATCHES = 2048, 32
_EXAMPLES_IN_PART, _FEWEST_TARGETS_IN_PART = 256, 64
_MOST_SUMMED_RATE = 0.1
# Most rows are in few bags, and need longer steps than a target's row can bear.
_RARE_ROW_GAIN = 16
_ENTRIES_AT_ONCE = 1 << 22


class BagTrainer:
    """The model's rows are whole bands wide."""

    def __init__(self, model: PredictiveModel, bags: Bags, target_counts: Longs) -> None:
        self._model, self._bags = model, bags
        examples = int(target_counts.sum())
        self._size = power_of_two_under(examples / _FEWEST_MINI_BATCHES, _LARGEST_MINI_BATCH)
        most_parts = len(target_counts) // _FEWEST_TARGETS_IN_PART
        self._parts = max(1, min(self._size // _EXAMPLES_IN_PART, most_parts))
        self._batch = model.batch_size(collision_rate(target_counts))
        self._hidden = aligned_zeros((self._size, model.inputs.shape[1]), np.float32)
        self._scratches = ObjectPool(
            lambda: new_scratch(self._size, model.candidates, model.inputs.shape[1])
        )
        # No example sees the others' steps, so a row that most bags hold must take shorter ones.
        squares = np.zeros(len(model.inputs))
        for span in tiles(len(bags.ids), _ENTRIES_AT_ONCE):
            squares += np.bincount(bags.ids[span], np.square(bags.weights[span]), len(squares))
        summed_rates = squares * model.first_rate * self._size / (len(bags.starts) - 1)
        self._dampers = (
            1 / np.maximum(1 / _RARE_ROW_GAIN, summed_rates / _MOST_SUMMED_RATE)
        ).astype(np.float32)

    def train(self, lines: Longs, targets: Ids, this_round: Round, workers: Workers) -> float:
        """Teach each of some bags its target, in random order. Returns the summed loss."""
        model, parts, hidden, counters = self._model, self._parts, self._hidden, new_counters(0)
        part_of = deal(len(model.outputs), parts, this_round.random)
        predictor = model.predictor(part_of, parts, self._batch)
        order, width = this_round.random.permutation(len(lines)), hidden.shape[1]
        columns = column_shares(width, workers.count)
        batches, loss = tiles(len(order), self._size), 0.0

        def forward(job: tuple[int, slice, Longs, float, int]) -> float:
            part, span, batch, rate, seed = job
            pool_bags(model.inputs, self._bags, lines[batch[span]], hidden[span], False)
            with self._scratches.borrow() as scratch:
                own = hidden[span], predictor, targets[batch[span]]
                return predict_targets(*own, part, rate, seed, counters, scratch)

        def backward(job: tuple[Longs, slice]) -> None:
            rows = model.inputs, self._dampers
            scatter_bags(*rows, self._bags, job[0], hidden, job[1].start, job[1].stop)

        for done, rate in enumerate(this_round.rates(len(batches)).tolist()):
            batch = order[batches[done]]
            batch = batch[np.argsort(part_of[targets[batch]], kind="stable")]
            cuts = np.searchsorted(part_of[targets[batch]], np.arange(parts + 1)).tolist()
            jobs = [
                (part, slice(*cuts[part : part + 2]), batch, rate, this_round.new_seed())
                for part in range(parts)
            ]
            loss += sum(workers.map(forward, jobs))
            workers.each(backward, [(lines[batch], span) for span in columns])
            this_round.report((done + 1) / len(batches))
        return loss

    def pooled(self, bags: Bags, chosen: Longs) -> Floats:
        hidden = np.empty((len(chosen), self._hidden.shape[1]), np.float32)
        pool_bags(self._model.inputs, bags, chosen, hidden, False)
        return hidden
