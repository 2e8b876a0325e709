"""Cutting a corpus into shards, and finding the windows in each."""

import math
import sys
from dataclasses import dataclass

import numpy as np

from wordvec_cli.core.arrays import Doubles, Ids, Longs
from wordvec_cli.core.parameters import WIDEST_WINDOW, Window
from wordvec_cli.core.subsampling import keep_chances
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.machine import PAIRED_AT_ONCE
from wordvec_cli.kernels.windows import Windows, find_windows, list_pairs
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.text.corpus import Corpus

_SCAN = 1 << 20
# A margin holds this many windows' worth of the tokens that subsampling keeps, on average.
_MARGIN_WINDOWS = 16


def new_pairs(count: int) -> Ids:
    """Room for `Shard.pairs`."""
    return np.empty((count + PAIRED_AT_ONCE, 2), np.int32)


@dataclass(frozen=True)
class Shard:
    """The windows of one stretch of the corpus. Its centres are the tokens `first:end`."""

    windows: Windows
    first: int
    end: int
    pair_count: int

    def pairs(self, room: Ids | None = None) -> Ids:
        """A (centre, context) row for each pair, in `room` if it is given."""
        room = new_pairs(self.pair_count) if room is None else room
        list_pairs(self.windows, self.first, self.end, room)
        return room[: self.pair_count]


class Windowing:
    """A corpus with its window and subsampling, cut into shards of at most `most_pairs` pairs."""

    def __init__(
        self, corpus: Corpus, window: Window, sample: float, dynamic: bool, most_pairs: int
    ) -> None:
        self._ids = corpus.ids
        chances = keep_chances(corpus.words.counts, sample)
        self.kept_counts: Doubles = chances * corpus.words.counts
        self._keep_chances = np.insert(chances * 2**31, 0, 0).astype(np.uint32)
        self.is_dynamic = dynamic and window != "line"
        self.most_pairs = max(most_pairs, 4 * WIDEST_WINDOW)
        keep_rate = self.kept_counts.sum() / corpus.words.counts.sum()
        if window == "line":
            self.radius, self.cuts, pairs = _cut_by_line_lengths(corpus, self.most_pairs)
            self._margin = self.radius
            self.expected_pairs: float = pairs * keep_rate**2
        else:
            self.radius = window
            step = self.most_pairs // (2 * window)
            self.cuts = np.append(np.arange(0, len(self._ids), step), len(self._ids))
            self._margin = min(
                len(self._ids), _SCAN, math.ceil(window * _MARGIN_WINDOWS / keep_rate)
            )
            tokens = corpus.words.counts.sum()
            line_length = tokens / (len(self._ids) - tokens)
            width = min(window + 1 if self.is_dynamic else 2 * window, line_length)
            self.expected_pairs = tokens * keep_rate * width
        self.most_tokens = int(np.diff(self.cuts).max()) + 2 * self._margin + PAIRED_AT_ONCE

    def __len__(self) -> int:
        return len(self.cuts) - 1

    def new_windows(self, *shape: int) -> Windows:
        """Room for the windows of any one shard, or of an array of them."""
        return Windows(*np.empty((3, *shape, self.most_tokens), np.int32))

    def shard(self, number: int, seed: int, room: Windows, at_widest: bool = False) -> Shard:
        """Shards made with one seed fit together: no pair is lost or doubled where they meet."""
        start, end = self.cuts[number : number + 2].tolist()
        offset = max(0, start - self._margin)
        ids = self._ids[offset : end + self._margin]
        first, last, pair_count = find_windows(
            ids,
            offset,
            start - offset,
            end - offset,
            self._keep_chances,
            self.radius,
            self.is_dynamic and not at_widest,
            seed,
            room,
        )
        return Shard(room, first, last, pair_count)


def longest_line(corpus: Corpus) -> int:
    """It is an error if that is too long for a whole-line window."""
    return _cut_by_line_lengths(corpus, sys.maxsize)[0]


def _cut_by_line_lengths(corpus: Corpus, most_pairs: int) -> tuple[int, Longs, int]:
    """The longest line, where to cut, and the number of pairs, when a window is a whole line."""
    cuts, longest, pairs, start = [0], 1, 0, 0
    while start < len(corpus.ids):
        ids = corpus.ids[start : start + _SCAN]
        ends = np.flatnonzero(ids == LINE_END) + 1
        sizes = np.diff(ends, prepend=0)
        longest = max(longest, int(sizes.max()) - 1 if len(ends) else len(ids))
        if longest > WIDEST_WINDOW:
            raise WvError(
                f"{corpus.name}: a line has more than {WIDEST_WINDOW:,} tokens, too many for "
                "--window line; give --window a number, or split the line"
            )
        costs = np.cumsum(np.repeat(np.maximum(sizes - 2, 1), sizes))
        # No token has more than WIDEST_WINDOW pairs, so no shard overshoots its step by more.
        step = most_pairs - WIDEST_WINDOW
        cuts += (start + np.searchsorted(costs, np.arange(step, costs[-1], step))).tolist()
        pairs += int(((sizes - 1) * (sizes - 2)).sum())
        start += int(ends[-1])
        cuts.append(start)
    return longest, np.array(cuts), pairs
