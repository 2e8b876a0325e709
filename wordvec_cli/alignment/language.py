"""One side of an alignment, normalised and in memory."""

from dataclasses import dataclass, replace

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs, check_memory
from wordvec_cli.core.frequency import frequent_ids
from wordvec_cli.core.maps import Layer, Transform
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.parallel import Workers

FREQUENT_WORDS = 20_000
"""Rarer words' vectors are noisy: they are translated, but they teach and judge nothing."""
_ROWS_IN_TILE = 2048


@dataclass(frozen=True)
class Language:
    vectors: VectorSet
    unmapped: Transform
    """The normalisation alone."""
    frequent: Floats
    """The normalised rows of the most frequent words that have a vector."""
    frequent_ids: Longs

    def transform(self, matrix: Floats) -> Transform:
        return replace(self.unmapped, layers=[Layer(matrix)])


def prepare(vectors: VectorSet, normalizes: bool, workers: Workers) -> Language:
    check_memory(40 * vectors.dim**2, f"aligning {vectors.dim:,} dimensions", "`wv reduce` them")
    mean = None
    if normalizes:
        spans = tiles(len(vectors.words), _ROWS_IN_TILE)
        sums = workers.map(lambda span: unit(vectors.rows(span)).sum(axis=0, dtype=float), spans)
        mean = np.asarray(sum(sums) / max(1, int(np.count_nonzero(vectors.norms))), np.float32)
    unmapped = Transform([], mean, normalizes, vectors.space, vectors.fingerprint())
    ids = frequent_ids(vectors, FREQUENT_WORDS)
    return Language(vectors, unmapped, unmapped.prepared(vectors.rows(ids)), ids)
