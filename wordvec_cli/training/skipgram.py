"""Skip-gram's schedule: each round's pairs are sorted into blocks that share no rows."""

import math
from threading import Lock

import numpy as np

from wordvec_cli.core.arrays import Bytes, Doubles, Floats, Longs
from wordvec_cli.kernels.blocks import SortedPairs, sort_into_blocks, train_blocks
from wordvec_cli.kernels.predict import Predictor, new_scratch
from wordvec_cli.parallel import ObjectPool, Workers
from wordvec_cli.training.model import PredictiveModel, deal
from wordvec_cli.training.pair_sources import PairSource
from wordvec_cli.training.rounds import Ahead, Round
from wordvec_cli.training.schedule import block_order, count_parts

_PAIRS_PER_WORD_IN_ROUND = 200
_ROOM_PER_EXPECTED_PAIR = 16
_MOST_PAIRS_IN_ROUND = 1 << 25
_MOST_PARTS, _MOST_PARTS_OF_FULL_ROUND = 32, 64


class SkipGramSchedule:
    unit = "tokens"
    decays = True

    def __init__(
        self, model: PredictiveModel, source: PairSource, round_examples: float = math.inf
    ) -> None:
        self._model = model
        self.cuts = source.cuts
        words, shards = min(len(model.inputs), len(model.outputs)), len(source.cuts) - 1
        round_pairs = min(
            source.expected_pairs,
            round_examples,
            _MOST_PAIRS_IN_ROUND,
            _PAIRS_PER_WORD_IN_ROUND * len(model.inputs),
        )
        self.shards_per_round = math.ceil(
            min(
                shards * max(1, round_pairs) / max(1, source.expected_pairs),
                _ROOM_PER_EXPECTED_PAIR * max(1, round_pairs) / source.most_pairs,
            )
        )
        most = _MOST_PARTS if round_pairs < _MOST_PAIRS_IN_ROUND else _MOST_PARTS_OF_FULL_ROUND
        self.parts = count_parts(words, round_pairs, most) if model.loss.draws_noise else 1
        self._batch = model.batch_size(source.collisions)
        self._sorted = SortedPairs(
            # Room for the worst case, of which only the filled start takes memory.
            np.empty((self.shards_per_round * source.most_pairs, 2), np.int32),
            np.empty(self.shards_per_round, np.int64),
            np.empty((self.shards_per_round, self.parts**2 + 1), np.int32),
        )
        self._deals = Ahead(self._deal)
        self._readers = ObjectPool(lambda: (source.reader(), np.empty(source.most_pairs, np.int32)))

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        model, parts, random = self._model, self.parts, this_round.random
        word_parts, context_parts, predictor = self._deals.take(this_round, workers)
        source = self._sorted._replace(offsets=self._sorted.offsets[: len(this_round.shards)])
        filled, filling = 0, Lock()

        def sort(slot: int) -> None:
            nonlocal filled
            with self._readers.borrow() as (read, blocks):
                pairs = read(this_round.shards[slot], this_round.epoch_seed)
                with filling:
                    source.starts[slot], filled = filled, filled + len(pairs)
                into, offsets = source.pairs[source.starts[slot] :], source.offsets[slot]
                sort_into_blocks(pairs, word_parts, context_parts, parts, blocks, into, offsets)

        workers.each(sort, range(len(this_round.shards)))
        sizes = np.diff(source.offsets.sum(axis=0))
        order, seed = block_order(parts, workers.count, random), this_round.new_seed()
        rates = this_round.rates(parts)
        losses: Doubles = np.zeros(parts * parts)

        def work(_: int, counters: Longs) -> None:
            scratch = new_scratch(int(sizes.max()), model.candidates, model.inputs.shape[1])
            train_blocks(
                model.inputs, predictor, source, order, rates, seed, losses, counters, scratch
            )

        trained = this_round.run(workers, parts, work, 2 * parts, int(sizes.sum()))
        return float(losses.sum()), trained

    def state(self) -> dict[str, Floats]:
        return self._model.state()

    def _deal(self, random: np.random.Generator) -> tuple[Bytes, Bytes, Predictor]:
        model = self._model
        word_parts = deal(len(model.inputs), self.parts, random)
        context_parts = deal(len(model.outputs), self.parts, random)
        predictor = model.predictor(context_parts, self.parts, self._batch)
        # Every pair looks up both, and as bytes they stay in the cache for a large vocabulary too.
        return word_parts.astype(np.uint8), context_parts.astype(np.uint8), predictor
