"""Adding up the rows of each line's words, on all threads."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs, aligned_zeros
from wordvec_cli.core.runs import Runs
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.kernels.bags import Bags, list_lines, pool_bags
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.parallel import Workers
from wordvec_cli.text.corpus import ProvisionalCorpus


class Meanings(NamedTuple):
    """What each distinct word of a text adds to its line."""

    table: Floats
    """Weighted rows, which are whole vectors wide."""
    rows: Runs
    sizes: Doubles
    """How much the word counts in a mean."""
    normalizes: bool


class Pooled(NamedTuple):
    rows: Floats
    sizes: Doubles
    lengths: Longs
    """How many words each line has."""

    @classmethod
    def zeros(cls, lines: int, width: int) -> "Pooled":
        return cls(aligned_zeros((lines, width), np.float32), np.zeros(lines), np.zeros(lines, int))

    def part(self, span: slice) -> "Pooled":
        return Pooled(self.rows[span], self.sizes[span], self.lengths[span])

    def add(self, other: "Pooled") -> None:
        self.rows[:] += other.rows
        self.sizes[:] += other.sizes
        self.lengths[:] += other.lengths

    def finish(self, normalizes: bool) -> None:
        """From sums to means, or to unit vectors."""
        rows = self.rows
        divisors = np.sqrt(np.einsum("ij,ij->i", rows, rows)) if normalizes else self.sizes
        rows /= np.where(divisors > 0, divisors, 1).astype(np.float32)[:, None]


def pool_lines(
    text: ProvisionalCorpus, meanings: Meanings, workers: Workers, into: Pooled | None = None
) -> Iterator[Pooled]:
    """The lines in turn, many at a time. They are parts of `into`, if that is given.

    A line may run over many of the text's spans, so each span's first is finished last.
    """
    width, firsts = meanings.table.shape[1], np.cumsum([0, *text.line_counts]).tolist()
    by_table = {
        table: (*meanings.rows.take(merged), meanings.sizes[merged])
        for table, merged in text.merged_ids.items()
    }

    def work(number: int) -> tuple[Pooled, Pooled]:
        """The lines that end in a span, and what follows the last."""
        (table, span), lines = text.spans[number], text.line_counts[number]
        own = into.part(slice(*firsts[number : number + 2])) if into else Pooled.zeros(lines, width)
        rest = Pooled.zeros(1, width)
        bags, sizes, lengths = _bags(text.read(span), *by_table[table], lines + 1)
        own.sizes[:], own.lengths[:] = sizes[:-1], lengths[:-1]
        rest.sizes[:], rest.lengths[:] = sizes[-1], lengths[-1]
        for tile in row_tiles(lines, 4 * width):
            pool_bags(meanings.table, bags, np.arange(tile.start, tile.stop), own.rows[tile], False)
            own.part(slice(max(1, tile.start), tile.stop)).finish(meanings.normalizes)
        pool_bags(meanings.table, bags, np.array([lines]), rest.rows, False)
        return own, rest

    carried = Pooled.zeros(1, width)
    with progress.task("embedding", firsts[-1], "lines") as task:
        for own, rest in workers.map(work, range(len(text.spans))):
            if not len(own.rows):
                carried.add(rest)
                continue
            own.part(slice(1)).add(carried)
            own.part(slice(1)).finish(meanings.normalizes)
            yield own
            carried = rest
            task.advance(len(own.rows))


def _bags(
    words: Ids, starts: Longs, rows: Ids, sizes: Doubles, lines: int
) -> tuple[Bags, Doubles, Longs]:
    ends, totals, room = np.zeros(lines + 1, np.int64), np.zeros(lines), 2 * len(words)
    while True:
        ids = np.empty(room, np.int32)
        list_lines(words, starts, rows, sizes, ends, ids, totals)
        if ends[-1] <= room:
            break
        room = int(ends[-1])
    lengths = np.diff(np.flatnonzero(words == LINE_END), prepend=-1, append=len(words)) - 1
    return Bags.unweighted(ends, ids[: ends[-1]]), totals, lengths
