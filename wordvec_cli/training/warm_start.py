"""Training on from existing vectors. Only the words of the new corpus are in the model."""

from dataclasses import replace
from typing import Any

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.storage import row_norms
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import training_options
from wordvec_cli.text.corpus import Corpus
from wordvec_cli.training.fitted import Fitted
from wordvec_cli.training.model import PredictiveModel
from wordvec_cli.training.rounds import Round, Schedule, ScheduleWrapper

# The rates suit rows about as long as skip-gram's own.
_USUAL_LENGTH = 3.0


def start_from(
    old: VectorSet,
    ids: Longs,
    contexts: Vocabulary,
    model: PredictiveModel,
    options: dict[str, Any],
) -> tuple[float, bool]:
    """Give the model's inputs the rows `ids`, where those are not -1, times a scale.

    `options` are the new training's, as provenance holds them. Returns the scale,
    and whether the old context vectors suit the model and were put in too.
    """
    rows, made, scale = old.rows(ids[ids >= 0]), training_options(old.provenance), 1.0
    is_alike = all(made.get(name) == options[name] for name in ("model", "loss", "emit"))
    has_contexts = is_alike and old.context_vectors is not None and not made.get("position_weights")
    if has_contexts:
        former = old.contexts()
        found = former.words.find_all(contexts.encoded())
        model.outputs[found >= 0, : old.dim] = former.rows(found[found >= 0])
    elif rows.any():
        scale = _USUAL_LENGTH / float(np.quantile(row_norms(rows[rows.any(axis=1)]), 0.75))
    model.inputs[ids >= 0, : old.dim] = rows * scale
    return scale, has_contexts


class WarmStart:
    """Puts the old rows into a model, and the trained ones back among them."""

    def __init__(
        self, old: VectorSet, corpus: Corpus, model: PredictiveModel, options: dict[str, Any]
    ) -> None:
        self._old, self._is_frozen = old, "freeze" in options
        self._ids = old.words.find_all(corpus.words.encoded())
        self._known = np.flatnonzero(self._ids >= 0)
        self._scale, self._has_contexts = start_from(
            old, self._ids, corpus.contexts, model, options
        )
        self._inputs = model.inputs
        progress.note(
            f"{old.name}: kept {len(old.words):,} words, of which {len(self._known):,} occur and "
            f"are {'held still' if self._is_frozen else 'trained on'}; "
            f"added {len(self._ids) - len(self._known):,}"
        )

    def around(self, schedule: Schedule, epochs: int) -> Schedule:
        """Contexts that start from nothing must fit the old rows before those may move."""
        held = epochs if self._is_frozen else 0 if self._has_contexts else epochs // 3
        return FrozenRows(schedule, self._inputs, self._known, held)

    def merged(self, fitted: Fitted) -> Fitted:
        old = self._old
        rows = fitted.word_rows / np.float32(self._scale)
        if self._is_frozen:
            ids = old.words.find_all(fitted.words.encoded())
            rows[ids >= 0] = old.rows(ids[ids >= 0])
        words, word_rows = _overlay(old.words, old.rows(), fitted.words, rows)
        trained = fitted.context_rows * np.float32(self._scale)
        if not self._has_contexts:
            return Fitted(words, word_rows, fitted.contexts, trained)
        former = old.contexts()
        contexts, context_rows = _overlay(former.words, former.rows(), fitted.contexts, trained)
        is_shared = old.shares_words_with_contexts and fitted.contexts is fitted.words
        return Fitted(words, word_rows, words if is_shared else contexts, context_rows)

    def finish(self, vectors: VectorSet) -> VectorSet:
        old = self._old
        return replace(
            vectors,
            subwords=old.subwords,
            space=old.space if self._is_frozen else vectors.space,
            tokenizer=old.tokenizer if vectors.tokenizer == NO_TOKENIZER else vectors.tokenizer,
            provenance=[*old.provenance, *vectors.provenance],
        )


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
