"""The character n-grams that a set of vectors may hold beside its words."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Floats, Ids, Longs


def bucket_rows(index: Ids | Longs | None, buckets: Ids | Longs) -> Ids | Longs:
    """-1 for each bucket that the index lacks. Without an index, a bucket is its own row."""
    if index is None:
        return buckets
    if not index.size:
        return np.full(len(buckets), -1)
    kept, places = index
    found = np.minimum(np.searchsorted(kept, buckets), len(kept) - 1)
    return np.where(kept[found] == buckets, places[found], -1)


@dataclass(frozen=True)
class Subwords:
    """fastText's character n-grams, from which any word can be composed."""

    shortest: int
    longest: int
    matrix: NDArray[Any]
    buckets: int
    """How many values the n-grams are hashed to."""
    index: Ids | None = None
    """The trained buckets in ascending order, and below them their rows of `matrix`, whose last row
    stands for all the others. Without an index, `matrix` has a row for each bucket."""

    def find(self, buckets: Ids | Longs) -> Ids | Longs:
        """The buckets' rows; -1 for each that was never trained."""
        return bucket_rows(self.index, buckets)

    def rows(self, buckets: Ids | Longs) -> Floats:
        return self.matrix[self.find(buckets)].astype(np.float32, copy=False)
