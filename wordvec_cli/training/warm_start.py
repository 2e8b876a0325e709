"""Training on from existing vectors. Only the words of the new corpus are in the model."""

from dataclasses import replace
from typing import Any

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.text.subwords import ngram_sums
from wordvec_cli.training.fitted import Fitted
from wordvec_cli.training.old_space import OldSpace
from wordvec_cli.training.rounds import Round, Schedule, ScheduleWrapper

# The moves of fewer words say little of what all would share.
_FEWEST_MOVES = 10


class WarmStart:
    """Puts the old rows into a model, and the trained ones back among them."""

    def __init__(
        self, old: VectorSet, words: Vocabulary, options: dict[str, Any], threads: int | None
    ) -> None:
        """`options` are the new training's, as provenance holds them."""
        self.old, self.words, self.is_frozen = old, words, "freeze" in options
        self.subwords = old.subwords
        """The n-grams that start the new words, and then those of the result."""
        ids = old.words.find_all(words.encoded())
        self.known, self._new = np.flatnonzero(ids >= 0), np.flatnonzero(ids < 0)
        self.space = OldSpace(old, ids, options, threads)
        # GloVe's biases are in no file.
        is_whole = self.space.has_contexts and options["model"] != "glove"
        epochs = options["epochs"]
        self.held_epochs = epochs if self.is_frozen else 0 if is_whole else epochs // 3
        """What starts from nothing must fit the old rows before those may move."""
        if old.senses is not None:
            progress.note(f"{old.name}: its senses stay only as rows, which `wv senses` cannot use")
        progress.note(
            f"{old.name}: kept {len(old.words):,} words, of which {len(self.known):,} occur and "
            f"are {'held still' if self.is_frozen else 'trained on'}; added {len(self._new):,}"
        )

    def fill(self, inputs: Floats, outputs: Floats, contexts: Vocabulary) -> None:
        if self.subwords is not None:
            spelled = ngram_means(self.subwords, self.words.take(self._new))
            if not np.isfinite(spelled).all():
                raise self.old.not_finite()
            # The random start stays in, to part the words whose n-grams say the same or nothing.
            inputs[self._new, : self.old.dim] += self.space.into_model(spelled)
        self.space.fill(inputs, outputs, contexts)

    def vectors(self, fitted: Fitted, tokenizer: Tokenizer, steps: list[Step]) -> VectorSet:
        old = self.old
        vectors = self._merged(fitted).vectors("word", tokenizer, steps)
        return replace(
            vectors,
            subwords=self.subwords,
            space=old.space if self.is_frozen else vectors.space,
            tokenizer=old.tokenizer if tokenizer == NO_TOKENIZER else tokenizer,
            provenance=[*old.provenance, *steps],
        )

    def _merged(self, fitted: Fitted) -> Fitted:
        old = self.old
        rows = self.space.vectors(fitted.word_rows, fitted.context_rows)
        ids = old.words.find_all(fitted.words.encoded())
        rows -= common_move(rows[ids >= 0] - old.rows(ids[ids >= 0]))
        if self.is_frozen:
            rows[ids >= 0] = old.rows(ids[ids >= 0])
        words, word_rows = _overlay(old.words, old.rows(), fitted.words, rows)
        trained = self.space.context_vectors(fitted.context_rows)
        if not self.space.has_contexts:
            return Fitted(words, word_rows, fitted.contexts, trained)
        former = old.contexts()
        contexts, context_rows = _overlay(former.words, former.rows(), fitted.contexts, trained)
        is_shared = old.shares_words_with_contexts and fitted.contexts is fitted.words
        return Fitted(words, word_rows, words if is_shared else contexts, context_rows)


def common_move(moves: Floats) -> Floats:
    """What the old words' moves share. It would only part them from the words that stayed."""
    if len(moves) < _FEWEST_MOVES:
        return np.zeros(moves.shape[1], np.float32)
    common: Floats = moves.mean(axis=0, dtype=np.float64).astype(np.float32)
    return common


def ngram_means(subwords: Subwords, words: Vocabulary) -> Floats:
    """Unlike a query, it counts n-grams that were never trained also where a word has no others."""
    sums, counts = ngram_sums(subwords, words.encoded())
    return sums / np.maximum(counts, 1).astype(np.float32)[:, None]


class FrozenRows(ScheduleWrapper):
    """Puts some rows back after each round of the first epochs."""

    def __init__(self, inner: Schedule, inputs: Floats, ids: Longs, epochs: int) -> None:
        super().__init__(inner)
        self._inputs, self._ids, self._epochs = inputs, ids, epochs
        self._rows = inputs[ids]

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        result = self.inner.train(this_round, workers)
        if this_round.epoch <= self._epochs:
            self._inputs[self._ids] = self._rows
        return result


def _overlay(
    old_words: Vocabulary, old_rows: Floats, words: Vocabulary, rows: Floats
) -> tuple[Vocabulary, Floats]:
    """The old words keep their places, and the new ones follow. Known counts are added up."""
    ids = old_words.find_all(words.encoded())
    added = np.flatnonzero(ids < 0)
    ids[added] = len(old_words) + np.arange(len(added))
    counts = np.pad(old_words.counts, (0, len(added)))
    counts[ids] += words.counts * old_words.counts.any()
    merged = np.pad(old_rows, ((0, len(added)), (0, 0)))
    merged[ids] = rows
    return Vocabulary.of(old_words.encoded() + words.take(added).encoded(), counts), merged
