"""Taking old vectors apart into a model's two sides, and putting trained sides together again."""

from typing import Any

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.storage import row_norms
from wordvec_cli.core.tiles import by_tiles, tile_workers
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.provenance import training_options
from wordvec_cli.training.blending import Unblending, unblending

# The rates suit rows about as long as skip-gram's own.
_USUAL_LENGTH = 3.0


def contexts_suit(old: VectorSet, options: dict[str, Any]) -> bool:
    """Whether a training with these options can carry on from the old context vectors."""
    made = training_options(old.provenance)
    is_alike = all(made.get(name) == options.get(name) for name in ("model", "loss", "emit"))
    if options["emit"] == "word":
        return is_alike and old.context_vectors is not None
    return is_alike and old.shares_words_with_contexts


class OldSpace:
    """An old vector is a word's own row and what --emit adds of its context's, scaled or whitened.

    The same rule holds before and after training, so a word that does not move ends where it
    began, and the others can be compared with it.
    """

    def __init__(
        self, old: VectorSet, ids: Longs, options: dict[str, Any], threads: int | None
    ) -> None:
        """The model's words have the rows `ids`, or -1. `options` are as provenance holds them."""
        self._old, self._ids, self._threads = old, ids, threads
        self.is_sum = options["emit"] == "sum"
        self.has_contexts = contexts_suit(old, options)
        self._scale = np.float32(1)
        self._blend: Unblending | None = None
        if not self.has_contexts:
            lengths = row_norms(old.rows(ids[ids >= 0]))
            if lengths.any():
                usual = _USUAL_LENGTH * (2 if self.is_sum else 1)
                self._scale = np.float32(usual / float(np.quantile(lengths[lengths > 0], 0.75)))
        elif options["emit"] == "blend":
            with tile_workers(threads) as workers:
                self._blend = unblending(old, workers)

    def fill(self, inputs: Floats, outputs: Floats, contexts: Vocabulary) -> None:
        """Start the model's rows. New words keep theirs, which count from the old words' centre."""
        old, is_known = self._old, self._ids >= 0
        inputs, outputs = inputs[:, : old.dim], outputs[:, : old.dim]
        inputs[is_known] = self.into_model(old.rows(self._ids[is_known]))
        if self.has_contexts:
            former = old.contexts()
            found = former.words.find_all(contexts.encoded())
            outputs[found >= 0] = former.rows(found[found >= 0])
        elif self.is_sum:
            outputs[is_known] = inputs[is_known] / 2
        if self._blend:
            outputs[:] = self._times(outputs, self._blend.forward)
            inputs += self._blend.mean
        if self.is_sum or self._blend:
            inputs[is_known] -= self._added(outputs[is_known])

    def vectors(self, inputs: Floats, outputs: Floats) -> Floats:
        if self.is_sum or self._blend:
            inputs = inputs + self._added(outputs)
        return self.out_of_model(inputs - self._blend.mean if self._blend else inputs)

    def context_vectors(self, outputs: Floats) -> Floats:
        """They stay part of a sum, or else keep their products with the words."""
        return self.out_of_model(outputs) if self.is_sum else self.into_model(outputs)

    def into_model(self, rows: Floats) -> Floats:
        return self._times(rows, self._blend.backward) if self._blend else rows * self._scale

    def out_of_model(self, rows: Floats) -> Floats:
        return self._times(rows, self._blend.forward) if self._blend else rows / self._scale

    def _added(self, outputs: Floats) -> Floats:
        blend = self._blend
        return self._times(outputs - blend.context_mean, blend.share) if blend else outputs

    def _times(self, rows: Floats, square: Floats) -> Floats:
        with tile_workers(self._threads) as workers:
            return by_tiles(lambda tile: tile @ square, rows, workers)
