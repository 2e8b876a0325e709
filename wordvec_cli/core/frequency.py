"""Which words are the frequent ones: by their counts, or by their order where that is plausible."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.vectors import VectorSet

_FEWEST_TO_JUDGE, _JUDGED_WORDS = 20, 150
_LEAST_SORTED_SHARE = 0.9
_MOST_MISPLACED_SHARE = 0.1
# Programs sort by bytes, or without case, or as locales do, by the letters and digits alone.
_SORT_KEYS: tuple[Callable[[str], str], ...] = (
    str,
    str.lower,
    lambda word: "".join(filter(str.isalnum, word.lower())),
)


def is_alphabetical(vectors: VectorSet) -> bool:
    """Whether a file has no counts, and an order that says nothing of them.

    A trainer sorts words of equal count, which may be most words, so the start must be sorted too.
    """
    size = vectors.word_count
    if size < _FEWEST_TO_JUDGE or vectors.words.counts.any():
        return False
    samples = range(min(size, _JUDGED_WORDS)), _spread(size, _JUDGED_WORDS).tolist()
    return all(_is_sorted([vectors.words[row] for row in rows]) for rows in samples)


def _is_sorted(words: list[str]) -> bool:
    for key in _SORT_KEYS:
        rising = [a < b for a, b in combinations(map(key, words), 2) if a != b]
        if rising and max(sum(rising), rising.count(False)) >= _LEAST_SORTED_SHARE * len(rising):
            return True
    return False


def _spread(size: int, count: int) -> Longs:
    count = min(size, count)
    return np.arange(count) * size // max(1, count)


def frequency_ranks(vectors: VectorSet) -> Longs | None:
    """Each row's place by falling frequency; None if nothing tells it."""
    if is_alphabetical(vectors):
        return None
    ranks = np.arange(len(vectors.words))
    ranks[np.argsort(-vectors.words.counts, kind="stable")] = ranks.copy()
    return ranks


def frequent_ids(vectors: VectorSet, count: int) -> Longs:
    """The most frequent words that have a vector; or, if that is unknown, an even sample of all."""
    ids, ranks = np.flatnonzero(vectors.norms), frequency_ranks(vectors)
    if ranks is None:
        return ids[_spread(len(ids), count)]
    return ids[np.argsort(ranks[ids], kind="stable")[:count]]


def note_unless_frequent(vectors: VectorSet, first: int) -> None:
    """For a job that takes the first rows, which people do to get the frequent words."""
    counts = vectors.words.counts
    if not 0 < first < vectors.word_count:
        return
    if is_alphabetical(vectors):
        order = "in alphabetical order"
    elif np.sum(counts[first:] > np.median(counts[:first])) > _MOST_MISPLACED_SHARE * first:
        order = "not in order of count"
    else:
        return
    progress.note(
        f"{vectors.name} is {order}, so its first {first:,} words are not the most frequent"
    )
