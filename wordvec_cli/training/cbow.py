"""CBOW's schedule: mini-batches made of short runs of text from all over the corpus."""

import math
from functools import partial

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs, aligned_zeros
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.kernels.cbow import MiniBatches, new_run_room, train_runs
from wordvec_cli.kernels.positions import Positions
from wordvec_cli.kernels.predict import new_scratch
from wordvec_cli.kernels.runs import Runs, count_repeats, list_runs
from wordvec_cli.kernels.windows import Windows
from wordvec_cli.parallel import Workers
from wordvec_cli.training.model import PredictiveModel, deal
from wordvec_cli.training.rounds import Round, collision_rate, power_of_two_under

_ROUND_TOKENS = 1 << 22
_LARGEST_MINI_BATCH = 2048
_REPEATS_IN_MINI_BATCH = 2
_FEWEST_MINI_BATCHES = 16
_LONGEST_RUN = 64
_FEWEST_RUNS = 16
_EXAMPLES_IN_PART = 256
_FLOATS_IN_CACHE_LINE = 16
# Every example moves the weights, and a mini-batch sees none of its own moves.
_POSITION_RATE = 0.03
# The most that a row's rates may add up to in a mini-batch, at the default window. A wider one
# learns less of each of its words from an example, and needs shorter steps.
_MOST_SUMMED_RATE, _USUAL_CONTEXTS = 0.5, 6


class CbowSchedule:
    unit = "tokens"
    decays = True

    def __init__(
        self,
        model: PredictiveModel,
        windowing: Windowing,
        weighs_positions: bool,
        round_examples: float = math.inf,
    ) -> None:
        self._model, self._windowing = model, windowing
        self.cuts = windowing.cuts
        self.shards_per_round = math.ceil(
            min(
                len(windowing) * min(1, round_examples / windowing.kept_counts.sum()),
                _ROUND_TOKENS / windowing.most_tokens,
            )
        )
        offsets = 2 * windowing.radius + 1 if weighs_positions else 0
        self._positions = _new_positions(offsets, model.inputs.shape[1])
        collisions = collision_rate(windowing.kept_counts)
        tokens = windowing.kept_counts.sum()
        most = min(_REPEATS_IN_MINI_BATCH / collisions, tokens / _FEWEST_MINI_BATCHES)
        size = power_of_two_under(most, _LARGEST_MINI_BATCH)
        self._run_length = power_of_two_under(size / _FEWEST_RUNS, _LONGEST_RUN)
        self._parts = max(1, size // _EXAMPLES_IN_PART) if model.loss.draws_noise else 1
        self._batch = model.batch_size(collisions)
        self._windows = windowing.new_windows(self.shards_per_round)
        self._repeats = np.empty_like(self._windows.tokens, np.float32)
        wideness = max(1, windowing.expected_pairs / tokens / _USUAL_CONTEXTS)
        span = self._run_length + 2 * windowing.radius + 1
        self._batches = MiniBatches(
            aligned_zeros((2, size, model.inputs.shape[1]), np.float32),
            aligned_zeros((2, size), np.int32),
            aligned_zeros((2, size), np.int32),
            aligned_zeros((2, size // self._run_length, span), np.float32),
            np.zeros(len(model.inputs), np.float32),
            _MOST_SUMMED_RATE / math.sqrt(wideness) / model.first_rate,
        )

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        model, parts, size = self._model, self._parts, self._batches.targets.shape[1]
        part_of = deal(len(model.outputs), parts, this_round.random)
        predictor = model.predictor(part_of, parts, self._batch)
        slots = range(len(this_round.shards))
        runs = np.concatenate(list(workers.map(partial(self._runs, this_round), slots)))
        runs = runs[this_round.random.permutation(len(runs))]
        source = Runs(*self._windows, self._repeats, runs, self._run_length, self._positions)
        rates = this_round.rates(math.ceil(len(runs) * self._run_length / size))
        threads, seed = min(workers.count, 2 * parts - 1), this_round.new_seed()
        column_cuts = _cut_columns(model.inputs.shape[1], threads)
        # The damping comes first, so that the short tasks at the end can even out the threads.
        tasks = np.roll(np.arange(len(column_cuts) + parts), 1)
        losses: Doubles = np.zeros(parts)

        def work(thread: int, counters: Longs) -> None:
            # A thread that keeps to its own tasks finds their rows in its cache.
            is_own = (np.arange(len(tasks)) - 1) % threads == thread
            train_runs(
                model.inputs,
                predictor,
                source,
                part_of,
                self._batches,
                column_cuts,
                rates,
                seed,
                losses,
                counters,
                np.concatenate([tasks[is_own], tasks[~is_own][::-1]]),
                new_scratch(size, model.candidates, model.inputs.shape[1]),
                new_run_room(self._run_length, self._windowing.radius),
            )

        trained = this_round.run(workers, threads, work, len(tasks), len(runs) * self._run_length)
        return float(losses.sum()), trained

    def state(self) -> dict[str, Floats]:
        weights = self._positions.weights[:, : self._model.dim]
        return self._model.state() | ({"positions": weights} if len(weights) else {})

    def _runs(self, this_round: Round, slot: int) -> Ids:
        room = Windows(*(array[slot] for array in self._windows))
        shard = self._windowing.shard(this_round.shards[slot], this_round.epoch_seed, room)
        runs = np.empty((math.ceil((shard.end - shard.first) / self._run_length), 5), np.int32)
        list_runs(room.starts, room.ends, slot, shard.first, shard.end, self._run_length, runs)
        count_repeats(room, shard.first, shard.end, self._repeats[slot])
        return runs


def _new_positions(offsets: int, width: int) -> Positions:
    """They start as plain CBOW."""
    is_context = np.arange(offsets) != offsets // 2
    weights = aligned_zeros((offsets, width), np.float32)
    weights[is_context] = 1
    return Positions(weights, (_POSITION_RATE * is_context).astype(np.float32))


def _cut_columns(width: int, threads: int) -> Longs:
    """A range of whole cache lines for each thread. No cut changes the result."""
    lines = math.ceil(width / _FLOATS_IN_CACHE_LINE)
    shares = min(threads, lines)
    return np.minimum(width, np.arange(shares + 1) * lines // shares * _FLOATS_IN_CACHE_LINE)
