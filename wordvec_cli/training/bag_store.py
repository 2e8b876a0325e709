"""Many bags, in memory while they are few and in temporary files beyond that."""

from collections.abc import Iterator

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.matrix import cut_rows
from wordvec_cli.kernels.bags import Bags
from wordvec_cli.streams.spool import Spool


def sums_by_bag(bags: Bags, values: Floats) -> Floats:
    """`values` has a number for each entry."""
    sums, is_filled = np.zeros(len(bags.starts) - 1, np.float32), np.diff(bags.starts) > 0
    sums[is_filled] = np.add.reduceat(values, bags.starts[:-1][is_filled])
    return sums


class BagStore:
    def __init__(self) -> None:
        self._ids, self._weights = Spool(np.int32), Spool(np.float32)
        self._ends: list[Longs] = [np.zeros(1, np.int64)]

    def append(self, bags: Bags) -> None:
        self._ends.append(bags.starts[1:] + len(self._ids))
        self._ids.append(bags.ids)
        self._weights.append(bags.weights)

    def pieces(self, entries: int) -> Iterator[Bags]:
        """In order, with about so many entries in each."""
        starts = np.concatenate(self._ends)
        for bags in cut_rows(starts, entries):
            span = slice(int(starts[bags.start]), int(starts[bags.stop]))
            own = starts[bags.start : bags.stop + 1] - span.start
            yield Bags(own, self._ids[span], self._weights[span]).read_only()

    def mapped(self) -> Bags:
        return Bags(
            np.concatenate(self._ends), self._ids.mapped(), self._weights.mapped()
        ).read_only()
