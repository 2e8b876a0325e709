"""Defaults that depend on the corpus. docs/training.md has the measurements behind them."""

import math

import numpy as np

from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.subsampling import keep_chances

_SAMPLES = (1e-4, 3e-4, 1e-3, 3e-3, 1e-2)
_LEAST_KEPT_SHARE = 0.45
_MOST_COUNTED_SHARE = 0.02
_FEWEST_TOKENS_TO_THIN = 10_000
FEWEST_EPOCHS, _MOST_EPOCHS = 3, 30
_EPOCHS_FOR_A_MILLION_TOKENS = 30
# More passes over a small text would wash out what the old vectors knew.
WARM_START_GAIN = 5


def epochs_for(tokens: int) -> int:
    """A small corpus needs more passes, and can afford them."""
    epochs = _EPOCHS_FOR_A_MILLION_TOKENS / math.cbrt(tokens / 1e6)
    return round(min(max(epochs, FEWEST_EPOCHS), _MOST_EPOCHS))


def sample_for(counts: Longs) -> float:
    """The usual threshold, unless the vocabulary is so small that every word is a frequent one.

    Losing most of a few dominant words, such as padding, is the very aim, so they count for little.
    """
    tokens = counts.sum()
    weights = np.minimum(counts, _MOST_COUNTED_SHARE * tokens)
    for sample in _SAMPLES if tokens >= _FEWEST_TOKENS_TO_THIN else ():
        if np.average(keep_chances(counts, sample), weights=weights) >= _LEAST_KEPT_SHARE:
            return sample
    return 0.0
