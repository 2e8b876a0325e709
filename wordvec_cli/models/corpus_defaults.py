"""Defaults that depend on the corpus. docs/training.md has the measurements behind them."""

import math
import re

import numpy as np

from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.subsampling import keep_chances
from wordvec_cli.core.vocabulary import Vocabulary

_SAMPLES = (1e-4, 3e-4, 1e-3, 3e-3, 1e-2)
_LEAST_KEPT_SHARE = 0.45
_MOST_COUNTED_SHARE = 0.02
_FEWEST_TOKENS_TO_THIN = 10_000
FEWEST_EPOCHS, _MOST_EPOCHS = 3, 30
_EPOCHS_FOR_A_MILLION_TOKENS = 30
# More passes over a small text would wash out what the old vectors knew.
WARM_START_GAIN = 5
_FEWEST_NATURAL_WORDS, _EXAMINED_WORDS = 1000, 10_000
_CODED = re.compile("[0-9\u2581]")
"""Ids have digits, and BPE marks the pieces that start a word."""
_MOST_CODED_SHARE, _LONGEST_TOKEN_RATIO = 0.25, 0.85
_THINNING_FOR_A_MILLION_TOKENS = 2.4
# More would leave too little of words as frequent as king, man and woman.
_MOST_THINNING = 3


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


def thinning_for(tokens: int) -> float:
    """By how much prose gains from a lower --sample, which leaves more time for rare words."""
    return min(max(_THINNING_FOR_A_MILLION_TOKENS * math.sqrt(tokens / 1e6), 1), _MOST_THINNING)


def is_natural(words: Vocabulary) -> bool:
    """Whether spelling is likely to say something. In every language, frequent words are short."""
    if len(words) < _FEWEST_NATURAL_WORDS:
        return False
    common = words.take(np.arange(min(len(words), _EXAMINED_WORDS)))
    lengths = np.array([len(word) for word in common])
    coded = np.average([bool(_CODED.search(word)) for word in common], weights=common.counts)
    ratio = np.average(lengths, weights=common.counts) / lengths.mean()
    return bool(coded < _MOST_CODED_SHARE and ratio < _LONGEST_TOKEN_RATIO)
