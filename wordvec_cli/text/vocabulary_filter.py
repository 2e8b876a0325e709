"""Choosing a vocabulary from the words that were seen."""

from dataclasses import dataclass

import numpy as np

from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError


def too_rare(name: str, min_count: int, most: int) -> WvError:
    return WvError(
        f"{name}: no word occurs {min_count} times (the most is {most}); "
        "lower --min-count, or give more text"
    )


@dataclass(frozen=True)
class VocabularyFilter:
    min_count: int = 1
    max_size: int | None = None
    among: Vocabulary | None = None
    is_fixed: bool = False
    """Take `among` as it stands, absent words too, so that every shard numbers its words alike."""
    among_name: str = "--vocab"
    exempt: Vocabulary | None = None
    """Words that are kept however rarely they occur."""

    def choose(self, seen: Vocabulary, name: str) -> tuple[Longs, Vocabulary]:
        """The kept words, by falling count and then by bytes, and their ids in `seen` or -1."""
        counts = seen.counts
        if self.among is not None:
            ids = seen.find_all(self.among.encoded())
            listed = np.append(counts, 0)[ids]
            if self.is_fixed:
                return ids, self.among.with_counts(listed)
            if not listed.any():
                raise WvError(f"{name}: none of the words of {self.among_name} occurs in the input")
            counts = np.zeros_like(counts)
            counts[ids[ids >= 0]] = listed[ids >= 0]
        is_kept = counts >= self.min_count
        if self.exempt is not None:
            is_kept |= (counts > 0) & (self.exempt.find_all(seen.encoded()) >= 0)
        ids = np.flatnonzero(is_kept)
        if len(seen) and not len(ids):
            raise too_rare(name, self.min_count, int(counts.max()))
        ids = ids[seen.take(ids).ranking()][: self.max_size]
        return ids, seen.take(ids)
