"""Where skip-gram's pairs come from, a shard at a time."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from wordvec_cli.core.arrays import Ids, Longs
from wordvec_cli.counting.windows import Windowing, new_pairs
from wordvec_cli.text.corpus import Corpus
from wordvec_cli.training.rounds import collision_rate

SHARD_PAIRS = 1 << 19
"""The most that a shard can hold. With subsampling and a dynamic window it holds about a third."""


class PairSource(Protocol):
    cuts: Longs
    most_pairs: int
    expected_pairs: float
    """In an epoch."""
    collisions: float

    def reader(self) -> Callable[[int, int], Ids]:
        """A function, for one thread, from a shard's number and a seed to its pairs."""


class WindowPairs:
    """The pairs in a text's windows."""

    def __init__(self, windowing: Windowing) -> None:
        self._windowing = windowing
        self.cuts, self.most_pairs = windowing.cuts, windowing.most_pairs
        self.expected_pairs = windowing.expected_pairs
        self.collisions = collision_rate(windowing.kept_counts)

    def reader(self) -> Callable[[int, int], Ids]:
        windows, room = self._windowing.new_windows(), new_pairs(self.most_pairs)
        return lambda number, seed: self._windowing.shard(number, seed, windows).pairs(room)


class ListedPairs:
    """The pairs of a corpus that lists them."""

    most_pairs = SHARD_PAIRS // 4

    def __init__(self, corpus: Corpus) -> None:
        self._ids = corpus.ids
        self.cuts = np.append(np.arange(0, len(self._ids), 2 * self.most_pairs), len(self._ids))
        self.expected_pairs = len(self._ids) / 2
        self.collisions = max(
            collision_rate(side.counts) for side in (corpus.words, corpus.contexts)
        )

    def reader(self) -> Callable[[int, int], Ids]:
        return lambda number, _: self._ids[slice(*self.cuts[number : number + 2])].reshape(-1, 2)
