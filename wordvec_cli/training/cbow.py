"""CBOW's schedule: mini-batches made of short runs of text from all over the corpus."""

import math
from functools import partial

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs, aligned_zeros
from wordvec_cli.core.tiles import tiles
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.kernels.cbow import COUNTERS_OF_RANGE, Sharing, Stages, train_runs
from wordvec_cli.kernels.means import AHEAD, BAND, HIDDEN_BAND
from wordvec_cli.kernels.positions import RUNS_PER_SAMPLE, Positions
from wordvec_cli.kernels.predict import Predictor, new_scratch
from wordvec_cli.kernels.runs import (
    HIGH,
    LOW,
    RADIUS,
    TOKEN,
    Examples,
    Runs,
    list_runs,
    prepare_batches,
)
from wordvec_cli.kernels.windows import Windows
from wordvec_cli.parallel import ObjectPool, Workers
from wordvec_cli.training.model import PredictiveModel, deal
from wordvec_cli.training.rounds import Ahead, Round, collision_rate, power_of_two_under

_ROUND_TOKENS = 1 << 22
# Larger mini-batches feed more threads, but learn less from an example. A large text has enough.
_USUAL_MINI_BATCH, _LARGEST_MINI_BATCH, _PLENTY_OF_MINI_BATCHES = 2048, 8192, 1 << 14
_REPEATS_IN_MINI_BATCH = 2
_FEWEST_MINI_BATCHES = 16
_LONGEST_RUN = 64
_FEWEST_RUNS = 16
_EXAMPLES_IN_PART = 256
_MOST_WORD_GROUPS = 8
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
        self._model, self._windowing, self.cuts = model, windowing, windowing.cuts
        collisions, tokens = collision_rate(windowing.kept_counts), windowing.kept_counts.sum()
        most = min(_REPEATS_IN_MINI_BATCH / collisions, tokens / _FEWEST_MINI_BATCHES)
        most = min(most, max(_USUAL_MINI_BATCH, tokens / _PLENTY_OF_MINI_BATCHES))
        self._size = size = power_of_two_under(most, _LARGEST_MINI_BATCH)
        self._run_length = power_of_two_under(size / _FEWEST_RUNS, _LONGEST_RUN)
        self.parts = max(1, size // _EXAMPLES_IN_PART) if model.loss.draws_noise else 1
        self._batch = model.batch_size(collisions)
        contexts = windowing.expected_pairs / tokens
        # Each token that a run's windows span takes room, and short runs span many more.
        room = _ROUND_TOKENS * min(1, 2 * self._run_length / (self._run_length + contexts))
        self.shards_per_round = math.ceil(
            min(len(windowing) * min(1, round_examples / tokens), room / windowing.most_tokens)
        )
        wideness = max(1, contexts / _USUAL_CONTEXTS)
        self._most_steps = _MOST_SUMMED_RATE / math.sqrt(wideness) / model.first_rate
        width, offsets = model.inputs.shape[1], 2 * windowing.radius + 1
        self._positions = _new_positions(offsets * weighs_positions, width, size, self._run_length)
        self._windows = windowing.new_windows(self.shards_per_round)
        self._tokens = np.zeros(0, TOKEN)
        self._span = self._run_length + 2 * windowing.radius
        self._hidden = new_hidden(size, width)
        self._rooms = ObjectPool(
            lambda: (np.zeros(len(model.inputs), np.float32), np.zeros((2, size), np.int32))
        )
        self._deals = Ahead(self._deal)

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        model, (part_of, predictor) = self._model, self._deals.take(this_round, workers)
        source = self._list_runs(this_round, workers)
        examples = self._prepare(source, part_of, workers)
        threads = useful_threads(self.parts, workers.count)
        sharing = share_out(source, model.inputs.shape[1], threads)
        stages = Stages(model.inputs, self._positions, source, self._hidden, sharing)
        rates, seed = this_round.rates(len(examples.rows)), this_round.new_seed()
        losses: Doubles = np.zeros(self.parts)

        def work(thread: int, counters: Longs) -> None:
            scratch = new_scratch(self._size, model.candidates, model.inputs.shape[1])
            means = aligned_zeros((self._size, model.inputs.shape[1]), np.float32)
            room = aligned_zeros((2 * self._span * BAND,), np.float32)
            train_runs(
                stages,
                predictor,
                examples,
                rates,
                seed,
                losses,
                counters,
                thread,
                scratch,
                means,
                room,
            )

        counters = COUNTERS_OF_RANGE * (len(sharing.column_cuts) - 1)
        trained = this_round.run(workers, threads, work, counters, examples.rows.size)
        return float(losses.sum()), trained

    def state(self) -> dict[str, Floats]:
        weights = self._positions.weights[:, : self._model.dim]
        return self._model.state() | ({"positions": weights} if len(weights) else {})

    def _deal(self, random: np.random.Generator) -> tuple[Ids, Predictor]:
        part_of = deal(len(self._model.outputs), self.parts, random)
        return part_of, self._model.predictor(part_of, self.parts, self._batch)

    def _list_runs(self, this_round: Round, workers: Workers) -> Runs:
        of_shard = partial(self._runs_of_shard, this_round, this_round.new_seed() // 2)
        runs = np.concatenate(list(workers.map(of_shard, range(len(this_round.shards)))))
        runs = runs.take(this_round.random.permutation(len(runs)), axis=0)
        places = np.cumsum(np.insert(runs[:, HIGH] - runs[:, LOW], 0, 0), dtype=np.int64)
        if len(self._tokens) < (needed := places[-1] + self._span + AHEAD):
            # Fresh pages are slow, so this leaves room for the other rounds.
            self._tokens = np.zeros(needed + needed // 4, TOKEN)
        return Runs(runs, places, self._tokens, self._run_length, self._size // self._run_length)

    def _runs_of_shard(self, this_round: Round, seed: int, slot: int) -> Ids:
        windowing, room = self._windowing, Windows(*(array[slot] for array in self._windows))
        shard = windowing.shard(
            this_round.shards[slot], this_round.epoch_seed, room, at_widest=True
        )
        count = math.ceil((shard.end - shard.first) / self._run_length)
        runs = np.full((count, RADIUS + 1), slot, np.int32)
        radii = 1 if windowing.is_dynamic else windowing.radius, windowing.radius, seed + slot
        list_runs(room.starts, room.ends, (shard.first, shard.end, self._run_length), radii, runs)
        return runs

    def _prepare(self, source: Runs, part_of: Ids, workers: Workers) -> Examples:
        batches = math.ceil(len(source.runs) / source.runs_in_batch)
        rows, targets = np.empty((2, batches, self._size), np.int32)
        examples = Examples(rows, targets, np.zeros((batches, self.parts + 1), np.int32))

        def prepare(span: slice) -> None:
            with self._rooms.borrow() as room:
                some, most = (span.start, span.stop), self._most_steps
                prepare_batches(self._windows, source, some, part_of, most, examples, *room)

        workers.each(prepare, tiles(batches, max(1, batches // (8 * workers.count))))
        return examples


def _new_positions(offsets: int, width: int, examples: int, run_length: int) -> Positions:
    """They start as plain CBOW."""
    weights = aligned_zeros((offsets, width), np.float32)
    weights[np.arange(offsets) != offsets // 2] = 1
    samples = math.ceil(examples / run_length / RUNS_PER_SAMPLE)
    moves = aligned_zeros((samples, offsets, width), np.float32)
    rate = _POSITION_RATE * min(examples, _USUAL_MINI_BATCH) / (samples * run_length)
    return Positions(weights, moves, rate)


def new_hidden(examples: int, width: int) -> Floats:
    return aligned_zeros((2, math.ceil(width / BAND), examples * HIDDEN_BAND), np.float32)


def useful_threads(parts: int, threads: int) -> int:
    return min(threads, 4 * parts - 3)


def share_out(source: Runs, width: int, threads: int) -> Sharing:
    """Stages 1 and 3 are about half the work, so half the threads should find some."""
    bands = math.ceil(width / BAND)
    ranges = min(threads, bands)
    cuts = np.minimum(width, np.arange(ranges + 1) * bands // ranges * BAND)
    run_groups = 1 if threads <= 2 * ranges else min(source.runs_in_batch, 2 * threads // ranges)
    spans = np.diff(np.append(source.places[:: source.runs_in_batch], source.places[-1]))
    moves = aligned_zeros((bands, BAND * int(spans.max()) * (run_groups > 1)), np.float32)
    return Sharing(cuts, run_groups, power_of_two_under(run_groups, _MOST_WORD_GROUPS), moves)
