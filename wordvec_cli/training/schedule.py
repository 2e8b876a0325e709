"""Planning the race-free blocks: how many parts there are, and the order in which blocks run."""

import math

import numpy as np

from wordvec_cli.core.arrays import Ids
from wordvec_cli.training.rounds import power_of_two_under

_FEWEST_WORDS_IN_PART = 64
_FEWEST_PAIRS_IN_BLOCK = 1000


def count_parts(words: int, pairs_in_round: float, most_parts: int) -> int:
    """As many as leave each part some variety of words, and each block enough work."""
    most = min(words / _FEWEST_WORDS_IN_PART, math.sqrt(pairs_in_round / _FEWEST_PAIRS_IN_BLOCK))
    return power_of_two_under(most, most_parts)


def block_order(parts: int, threads: int, random: np.random.Generator) -> Ids:
    """Each block as (word part, context part, turn), in the order in which threads claim them.

    On turn t, context part c meets word part `c ^ t ^ shift`: that alone decides the result. Over
    a few turns a small group of parts meets only one other group, so running those blocks together
    keeps their rows in the cache. More threads need larger groups.
    """
    group = min(parts, power_of_two_under(2 * threads, parts))
    turn, context = np.divmod(np.arange(parts * parts), parts)
    blocks = np.stack([context ^ turn ^ random.integers(parts), context, turn], axis=1)
    order: Ids = blocks[np.lexsort((context, turn, context // group, turn // group))].astype(
        np.int32
    )
    return order
