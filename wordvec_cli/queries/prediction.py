"""What a model expects beside some words: its contexts, ranked by their probability.

A product w·c is not that probability. Each model leaves out a term for how common c is, which the
counts and the record of the training give back.
"""

from functools import cached_property

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.core.parameters import BLENDED_SHARE
from wordvec_cli.core.subsampling import keep_chances
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.models import MODELS
from wordvec_cli.models.base import Model
from wordvec_cli.topk.scoring import BiasedProducts, Cosine, Queries

_WORDS_IN_TYPICAL = 4096
# A blend adds to each word a share of a prediction of it, which makes its products too large.
_BLEND_GAIN = 1 + BLENDED_SHARE


class Prediction:
    def __init__(self, vectors: VectorSet) -> None:
        self._vectors, self._contexts = vectors, vectors.contexts()
        trainings = [step["options"] for step in vectors.provenance if step["command"] == "train"]
        options = trainings[-1] if trainings else {}
        self._scoring = MODELS.get(str(options.get("model")), Model).context_scoring(options)
        self._emit = options.get("emit")
        self._is_swapped = self._emit == "context" and vectors.shares_words_with_contexts
        self.pool = vectors if self._is_swapped else self._contexts
        """The rows that are ranked."""

    def inputs(self, ids: Longs) -> Floats:
        """The rows that the model multiplies by the contexts, whatever --emit made of them."""
        if self._is_swapped:
            return self._contexts.rows(ids)
        rows = self._vectors.rows(ids)
        if self._emit == "sum" and not self._scoring.sum_predicts:
            own = ids if self._vectors.shares_words_with_contexts else self._context_ids[ids]
            rows[own >= 0] -= self._contexts.rows(own[own >= 0])
        return rows

    @cached_property
    def _context_ids(self) -> Longs:
        """Each word's row among the contexts. A sense has none."""
        return self._contexts.words.find_all(self._vectors.words.encoded())

    def queries(self, inputs: Floats) -> Queries:
        """Each input is a mean of `inputs`. A score is a log probability, but for a constant."""
        scoring, counts = self._scoring, np.maximum(self.pool.words.counts, 1)
        if scoring.is_cosine:
            return Cosine(unit(inputs))
        is_as_trained = self._emit in ("word", "sum") or self._is_swapped
        if is_as_trained and scoring.prior_exponent is not None:
            inputs = inputs * self._missing_scales()
            priors = _log_shares(counts, scoring.prior_exponent)
            priors -= np.log(keep_chances(counts, scoring.sample))
        else:
            # The contexts' own terms are lost, as GloVe's biases are. They cancel out of the gap
            # to a typical word, beside which each context is about as common as anywhere.
            inputs, priors = inputs - self._typical_input(), _log_shares(counts, 1)
            if self._emit == "blend":
                inputs /= _BLEND_GAIN
        return BiasedProducts(inputs, priors.astype(np.float32))

    def _typical_input(self) -> Floats:
        """The mean over the tokens of the corpus, from an even sample of them."""
        ends = np.cumsum(np.maximum(self._vectors.words.counts, 1))
        tokens = (np.arange(_WORDS_IN_TYPICAL) + 0.5) * (ends[-1] / _WORDS_IN_TYPICAL)
        typical: Floats = self.inputs(np.searchsorted(ends, tokens)).mean(axis=0)
        return typical

    def _missing_scales(self) -> Floats:
        """Each side of an SVD holds S^p, which is its columns' lengths. The PMI needs S."""
        exponent = self._scoring.singular_exponent
        if exponent == 0.5:
            return np.ones(self.pool.dim, np.float32)
        spans = row_tiles(len(self.pool.words), self.pool.dim)
        squares = np.sum([np.square(self.pool.rows(span)).sum(axis=0) for span in spans], axis=0)
        return (np.where(squares > 0, squares, 1) ** (0.5 / exponent - 1)).astype(np.float32)


def _log_shares(counts: Longs, exponent: float) -> Doubles:
    weights = counts.astype(float) ** exponent
    return np.log(weights / weights.sum())
