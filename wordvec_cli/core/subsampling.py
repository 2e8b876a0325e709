"""How far training thins out the frequent words."""

import numpy as np

from wordvec_cli.core.arrays import Doubles, Longs


def keep_chances(counts: Longs, sample: float) -> Doubles:
    """The probability that subsampling keeps each word."""
    if sample == 0:
        return np.ones(len(counts))
    ratio = sample * counts.sum() / np.maximum(counts, 1)
    return np.minimum(1, np.sqrt(ratio) + ratio)
