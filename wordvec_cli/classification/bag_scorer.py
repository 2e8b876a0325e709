"""Predicting with wv's own classifiers."""

from functools import cached_property

import numpy as np

from wordvec_cli.classification.scorer import Scorer, Terms, sigmoid, softmax
from wordvec_cli.core.arrays import Floats, Ids
from wordvec_cli.core.classifiers import BagClassifier
from wordvec_cli.kernels.bags import BAND, pool_codes
from wordvec_cli.kernels.simd import padded
from wordvec_cli.text.features import FeatureIndex
from wordvec_cli.text.tokenizers.symbols import SymbolCutter


class BagScorer(Scorer):
    def __init__(self, classifier: BagClassifier) -> None:
        self._model, self._width = classifier, classifier.codes.shape[1]
        super().__init__(classifier, self._width)
        self._cut, self._index = SymbolCutter(classifier.keep_case), FeatureIndex(classifier.keys)
        self._codes = np.pad(classifier.codes.ravel(), (0, BAND))
        self._facts = np.array(classifier.facts)

    def terms(self, lines: bytes) -> Terms:
        tokens = self._cut(lines)
        bags, spans, misses = self._index.find(tokens, self._model.ngram_lengths)
        rests = np.einsum("ij,j->i", misses[:, 1:], self._model.unknown_squares)

        def pooled(span: slice) -> Floats:
            hidden = np.empty((span.stop - span.start, padded(self._width, BAND)), "f4")
            own = bags._replace(starts=bags.starts[span.start :])
            pool_codes(self._codes, self._width, self._facts, own, rests[span], hidden)
            return hidden[:, : self._width]

        def words(entries: slice) -> list[list[bytes]]:
            return [tokens[start:end].split(b" ") for start, end in spans[entries].tolist()]

        return Terms(bags, pooled, self._rows, words)

    def _rows(self, ids: Ids) -> Floats:
        return self._model.codes[ids] * self._facts[ids, :1]

    def _chances(self, hidden: Floats) -> Floats:
        outputs = self._model.outputs
        logits = (hidden if outputs is None else hidden @ outputs.T) + self._model.biases
        return sigmoid(logits) if self.is_multi_label else softmax(logits)

    def _direction(self, label: int) -> Floats:
        outputs = self._model.outputs
        own = np.eye(1, self._width, label, np.float32)[0] if outputs is None else outputs[label]
        return own - self._shared_direction

    @cached_property
    def _shared_direction(self) -> Floats | float:
        """A softmax ignores what all labels share."""
        if self.is_multi_label:
            return 0.0
        outputs = self._model.outputs
        return 1 / self._width if outputs is None else outputs.mean(axis=0)
