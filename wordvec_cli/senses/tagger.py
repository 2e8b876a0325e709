"""Which of its senses an occurrence has."""

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs, aligned_zeros
from wordvec_cli.core.senses import Senses
from wordvec_cli.core.tiles import tiles
from wordvec_cli.kernels.ranking import score_lists
from wordvec_cli.kernels.senses import ContextRows
from wordvec_cli.senses.contexts import contexts_at

_TEMPERATURE = 0.15
_PLACES_AT_ONCE = 2048


class SenseTagger:
    """For a text in ids of its own. `words` gives each of those its row in the vectors, or -1."""

    def __init__(self, senses: Senses, words: Longs, context_rows: ContextRows) -> None:
        self._context_rows, self._priors = context_rows, np.log(senses.shares) / 3
        self.firsts = np.searchsorted(senses.owners, words)
        """Each token's first sense."""
        self.counts = np.append(np.searchsorted(senses.owners, words + 1) - self.firsts, 0)
        """Each token's number of senses, and last a zero for the line end."""
        self._centroids = aligned_zeros((len(senses), context_rows.rows.shape[1]), np.float32)
        self._centroids[:, : senses.centroids.shape[1]] = senses.centroids

    def ambiguous(self, ids: Ids, span: slice) -> Longs:
        """The places in a stretch of the text whose words have senses."""
        return span.start + np.flatnonzero(self.counts[ids[span]])

    def chances(self, ids: Ids, places: Longs) -> Floats:
        """For each place its senses' probabilities, and then zeros."""
        tokens = ids[places]
        steps = np.arange(max(1, self.counts.max()))
        counts = self.counts[tokens][:, None]
        lists = (self.firsts[tokens][:, None] + np.minimum(steps, counts - 1)).astype(np.int32)
        cosines = np.empty(lists.shape, np.float32)
        for span in tiles(len(places), _PLACES_AT_ONCE):
            contexts = contexts_at(ids, places[span], self._context_rows)
            score_lists(contexts, self._centroids, lists[span], cosines[span])
        weights = np.exp((cosines - 1) / _TEMPERATURE + self._priors[lists]) * (steps < counts)
        return weights / weights.sum(axis=1, keepdims=True)
