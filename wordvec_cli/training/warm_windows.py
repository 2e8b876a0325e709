"""A warm start for skip-gram and CBOW.

The n-grams that it trains start at zero, and compose only how far each word has moved. So the words
start exactly at their old vectors, whatever n-grams the old file has or lacks.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Floats, Longs, aligned_zeros, check_memory
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.parallel import Workers
from wordvec_cli.text.corpus import Corpus
from wordvec_cli.training.model import PredictiveModel
from wordvec_cli.training.rounds import Round, Schedule, ScheduleWrapper
from wordvec_cli.training.subwords import WithSubwords, bucket_count
from wordvec_cli.training.warm_start import FrozenRows, WarmStart, common_move, ngram_means

_MOST_IMITATED_WORDS = 100_000


class WarmWindows(WarmStart):
    def __init__(
        self,
        old: VectorSet,
        corpus: Corpus,
        model: PredictiveModel,
        options: dict[str, Any],
        threads: int | None,
    ) -> None:
        super().__init__(old, corpus.words, options, threads)
        self._model, self._contexts, self._threads = model, corpus.contexts, threads
        self._start = model.inputs
        self._composing: tuple[WithSubwords, _Moves] | None = None

    def around(
        self,
        schedule: Schedule,
        frequencies: Doubles,
        lengths: tuple[int, int] | None,
        word_weight: float,
    ) -> Schedule:
        """Start the model's rows, and return the schedule that trains on from them."""
        inputs = self._model.inputs
        if lengths:
            self.subwords = self._starting_ngrams(schedule, lengths, word_weight)
        self.fill(inputs, self._model.outputs, self._contexts)
        self._start = inputs.copy()
        schedule = FrozenRows(schedule, inputs, self.known, self.held_epochs)
        if not (lengths and self.subwords):
            return schedule
        moving, buckets = _Moves(schedule, inputs, self._start), self.subwords.buckets
        ngrams = WithSubwords(
            moving, moving.moves, self.words, frequencies, lengths, word_weight, buckets
        )
        self._composing = ngrams, moving
        return ngrams

    def settle(self, adds_ngrams: bool) -> Longs:
        """Bring the model's rows and the n-grams up to date. Returns the words that have a vector.

        Unless `adds_ngrams`, an old file without n-grams gives a result without them.
        """
        if self._composing is None:
            is_trained = (self._model.inputs != self._start).any(axis=1)
        else:
            ngrams, moving = self._composing
            moving.apply()
            is_trained = ngrams.own_rows(slice(None)).any(axis=1)
            if self.subwords and (self.old.subwords or adds_ngrams):
                self.subwords = _moved(self.subwords, self._moves_of(ngrams), self.is_frozen)
            else:
                self.subwords = None
        is_trained[self.known] = True
        return np.flatnonzero(is_trained)

    def _moves_of(self, ngrams: WithSubwords) -> Subwords:
        """In the old space, and like the words' moves without what the old words share."""
        moves = ngrams.subwords(self.old.dim)
        moves.matrix[:] = self.space.out_of_model(moves.matrix)
        moves.matrix[:-1] -= common_move(ngram_means(moves, self.words.take(self.known)))
        return moves

    def _starting_ngrams(
        self, schedule: Schedule, lengths: tuple[int, int], word_weight: float
    ) -> Subwords:
        """The old n-grams if they have these lengths, or else ones that fit the old words."""
        old = self.old
        if old.subwords is not None:
            if (old.subwords.shortest, old.subwords.longest) == lengths:
                return old.subwords
            progress.note(f"{old.name}: its n-grams have other lengths, so new ones replace them")
        ids = np.flatnonzero(old.norms[: old.word_count])[:_MOST_IMITATED_WORDS]
        words = old.words.take(ids)
        composed: Floats = aligned_zeros((len(ids), self._model.inputs.shape[1]), np.float32)
        buckets = max(bucket_count(words), bucket_count(self.words))
        ngrams = WithSubwords(
            schedule, composed, words, np.ones(len(ids)), lengths, word_weight, buckets
        )
        with Workers(self._threads) as workers:
            ngrams.imitate(old.rows(ids), workers)
        return ngrams.subwords(old.dim)


class _Moves(ScheduleWrapper):
    """Trains `moves`, which are how far the inputs are from their start."""

    def __init__(self, inner: Schedule, inputs: Floats, start: Floats) -> None:
        super().__init__(inner)
        self._inputs, self._start = inputs, start
        self.moves: Floats = aligned_zeros(inputs.shape, np.float32)

    def apply(self) -> None:
        np.add(self._start, self.moves, self._inputs)

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        self.apply()
        result = self.inner.train(this_round, workers)

        def measure(span: slice) -> None:
            # Taking the start alone away would move an idle word by the sum's rounding.
            self.moves[span] += self._inputs[span] - (self._start[span] + self.moves[span])

        workers.each(measure, row_tiles(*self.moves.shape))
        return result

    def state(self) -> dict[str, Floats]:
        state = self.inner.state()
        return state | {"inputs": self.moves[:, : state["inputs"].shape[1]]}


def _moved(start: Subwords, moves: Subwords, holds_trained: bool) -> Subwords:
    """The sum of two tables over the same buckets. Buckets share a row if they do so in both."""
    assert moves.index is not None
    if start.index is None and holds_trained:
        return start
    buckets = np.arange(start.buckets)
    if start.index is not None:
        buckets = np.union1d(start.index[0], moves.index[0])
    sources: Longs = np.stack([start.find(buckets), moves.find(buckets)], axis=1, dtype=np.int64)
    if holds_trained:
        sources[sources[:, 0] >= 0, 1] = -1
    index = None
    if start.index is not None:
        keys = sources[:, 0] * len(moves.matrix) + sources[:, 1]
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        index = np.stack([buckets, places]).astype(np.int32)
        # The last row stands for the buckets that were never trained.
        sources = np.append(sources[firsts], [[-1, -1]], axis=0)
    shape = len(sources), start.matrix.shape[1]
    check_memory(4 * shape[0] * shape[1], f"{shape[0]:,} n-grams", "give --subwords none")
    matrix = np.empty(shape, np.float32)
    for span in row_tiles(*shape):
        matrix[span] = start.matrix[sources[span, 0]] + moves.matrix[sources[span, 1]]
    return replace(start, matrix=matrix, index=index)
