"""Skip-gram's schedule: each round's pairs are sorted into blocks that share no rows."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from wordvec_cli.core.arrays import Doubles, Ids, Longs
from wordvec_cli.counting.windows import Windowing, new_pairs
from wordvec_cli.kernels.blocks import SortedPairs, sort_into_blocks, train_blocks
from wordvec_cli.kernels.predict import BATCH, new_scratch
from wordvec_cli.parallel import Lender, Workers
from wordvec_cli.text.corpus import Corpus
from wordvec_cli.training.model import PredictiveModel, deal
from wordvec_cli.training.rounds import Round, power_of_two_under, share_of_commonest
from wordvec_cli.training.schedule import block_order, count_parts

SHARD_PAIRS = 1 << 19
_PAIRS_PER_WORD_IN_ROUND = 150


class PairSource(Protocol):
    cuts: Longs
    most_pairs: int
    expected_pairs: float
    """In an epoch."""
    commonest_share: float

    def reader(self) -> Callable[[int, int], Ids]:
        """A function, for one thread, from a shard's number and a seed to its pairs."""


class WindowPairs:
    """The pairs in a text's windows."""

    def __init__(self, windowing: Windowing) -> None:
        self._windowing = windowing
        self.cuts, self.most_pairs = windowing.cuts, windowing.most_pairs
        self.expected_pairs = windowing.expected_pairs
        self.commonest_share = share_of_commonest(windowing.kept_counts)

    def reader(self) -> Callable[[int, int], Ids]:
        windows, room = self._windowing.new_windows(), new_pairs(self.most_pairs)
        return lambda number, seed: self._windowing.shard(number, seed, windows).pairs(room)


class ListedPairs:
    """The pairs of a corpus that lists them."""

    most_pairs = SHARD_PAIRS // 4

    def __init__(self, corpus: Corpus) -> None:
        self._ids = corpus.ids
        self.cuts = np.append(np.arange(0, len(self._ids), 2 * self.most_pairs), len(self._ids))
        self.expected_pairs = len(self._ids) / 2
        self.commonest_share = max(
            share_of_commonest(side.counts) for side in (corpus.words, corpus.contexts)
        )

    def reader(self) -> Callable[[int, int], Ids]:
        return lambda number, _: self._ids.read(*self.cuts[number : number + 2]).reshape(-1, 2)


class SkipGram:
    def __init__(self, model: PredictiveModel, source: PairSource) -> None:
        self._model = model
        self.cuts = source.cuts
        words, shards = min(len(model.inputs), len(model.outputs)), len(source.cuts) - 1
        round_pairs = min(source.expected_pairs, _PAIRS_PER_WORD_IN_ROUND * len(model.inputs))
        self.shards_per_round = math.ceil(shards * round_pairs / max(1, source.expected_pairs)) or 1
        self.parts = 1 if model.is_softmax else count_parts(words, round_pairs)
        self._batch = power_of_two_under(2 / source.commonest_share, BATCH)
        self._sorted = SortedPairs(
            np.empty((self.shards_per_round, source.most_pairs, 2), np.int32),
            np.empty((self.shards_per_round, self.parts**2 + 1), np.int32),
        )
        self._readers = Lender(lambda: (source.reader(), np.empty(source.most_pairs, np.int32)))

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        model, parts, random = self._model, self.parts, this_round.random
        word_parts = deal(len(model.inputs), parts, random)
        context_parts = deal(len(model.outputs), parts, random)
        source = SortedPairs(*(array[: len(this_round.shards)] for array in self._sorted))

        def sort(slot: int) -> None:
            with self._readers.borrow() as (read, blocks):
                pairs = read(this_round.shards[slot], this_round.epoch_seed)
                into, offsets = source.pairs[slot], source.offsets[slot]
                sort_into_blocks(pairs, word_parts, context_parts, parts, blocks, into, offsets)

        predictor = model.predictor(context_parts, parts, self._batch)
        for _ in workers.map(sort, range(len(this_round.shards))):
            pass
        sizes = np.diff(source.offsets.sum(axis=0))
        order, seed = block_order(parts, workers.count, random), this_round.new_seed()
        rates = this_round.rates(parts)
        losses: Doubles = np.zeros(parts * parts)

        def work(_: int, counters: Longs) -> None:
            scratch = new_scratch(int(sizes.max()), model.candidates)
            train_blocks(
                model.inputs, predictor, source, order, rates, seed, losses, counters, scratch
            )

        trained = this_round.run(workers, parts, work, 2 * parts, int(sizes.sum()))
        return float(losses.sum()), trained
