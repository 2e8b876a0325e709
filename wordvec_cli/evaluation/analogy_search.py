"""Searching for the answers of a whole test set, whose many questions share few words."""

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.kernels.analogies import best_scores
from wordvec_cli.kernels.simd import LANES
from wordvec_cli.queries.questions import Method
from wordvec_cli.topk.scoring import TileScores, cosmul_terms


class SharedTerms:
    """Queries a - b + c. Each word meets the rows once, and a question only combines three results.

    The scores rank as the cosines do, but are not scaled to be cosines.
    """

    tile_size = 4096

    def __init__(self, words: Floats, questions: Longs, method: Method) -> None:
        """A question names three of the unit vectors `words`."""
        self._words, self._questions, self._multiplies = words, questions, method == "mul"
        self._batches: dict[int, tuple[Floats, Longs]] = {}

    def __len__(self) -> int:
        return len(self._questions)

    def score(self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs) -> TileScores:
        words, questions = self._batch(queries)
        # Repeating rows up to whole vectors changes no maximum.
        padded = np.resize(np.arange(len(rows)), len(rows) + -len(rows) % LANES)
        terms = words @ (rows * inverse_norms[:, None])[padded].T
        if self._multiplies:
            terms = cosmul_terms(terms)
        lanes = np.empty((len(questions), LANES), np.float32)
        best_scores(terms, questions, self._multiplies, lanes)

        def columns(chosen: Longs) -> Floats:
            a, b, c = (terms[term, : len(rows)] for term in questions[chosen].T)
            return np.transpose(a * c / b if self._multiplies else a - b + c)

        is_finite = np.isfinite(terms[0]).all()
        best = np.ascontiguousarray(lanes.T).max(axis=0)
        return TileScores(best if is_finite else best * np.float32("nan"), columns)

    def _batch(self, queries: slice) -> tuple[Floats, Longs]:
        if queries.start not in self._batches:
            used, places = np.unique(self._questions[queries], return_inverse=True)
            self._batches[queries.start] = self._words[used], places.reshape(-1, 3)
        return self._batches[queries.start]
