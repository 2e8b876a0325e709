"""Choosing a vocabulary from the words that were seen."""

from dataclasses import dataclass

import numpy as np

from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError


@dataclass(frozen=True)
class Selection:
    min_count: int = 1
    max_size: int | None = None
    among: Vocabulary | None = None
    is_fixed: bool = False
    """Take `among` as it stands, absent words too, so that every shard numbers its words alike."""

    def choose(self, seen: Vocabulary, name: str) -> tuple[Longs, Vocabulary]:
        """The kept words, by falling count and then by bytes, and their ids in `seen` or -1."""
        counts = seen.counts
        if self.among is not None:
            ids = seen.find_all(self.among.encoded())
            listed = np.where(ids >= 0, counts[ids], 0)
            if self.is_fixed:
                return ids, self.among.with_counts(listed)
            if not listed.any():
                raise WvError(f"{name}: none of the words of --vocab occurs in the input")
            counts = np.zeros_like(counts)
            counts[ids[ids >= 0]] = listed[ids >= 0]
        ids = np.flatnonzero(counts >= self.min_count)
        if not len(ids):
            raise WvError(
                f"{name}: no word occurs {self.min_count} times (the most is {counts.max()}); "
                "lower --min-count, or give more text"
            )
        ids = ids[seen.take(ids).ranking()][: self.max_size]
        return ids, seen.take(ids)
