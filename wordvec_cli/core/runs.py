"""Runs of different lengths in one array: run `n` lies from `starts[n]` up to `starts[n + 1]`."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Ids, Longs


class Runs(NamedTuple):
    starts: Longs
    ids: Ids

    @classmethod
    def of(cls, sizes: Longs, ids: Ids | Longs) -> Self:
        return cls(
            np.cumsum(np.insert(sizes, 0, 0), dtype=np.int64), ids.astype(np.int32, copy=False)
        )

    @classmethod
    def joined(cls, parts: Sequence["Runs"]) -> Self:
        sizes, ids = zip(*((part.sizes, part.ids) for part in parts), strict=True)
        return cls.of(np.concatenate(sizes), np.concatenate(ids))

    @property
    def sizes(self) -> Longs:
        return np.diff(self.starts)

    def take(self, chosen: Ids | Longs) -> "Runs":
        return Runs(*take_runs(self.ids, self.starts, chosen))

    def marks(self, ids: int, random: np.random.Generator) -> Longs:
        """Equal for runs that hold the same ids in any order. No run may be empty."""
        return np.add.reduceat(random.integers(2**63, size=ids)[self.ids], self.starts[:-1])


def take_runs(values: Ids, starts: Longs, chosen: Ids | Longs) -> tuple[Longs, Ids]:
    """The starts and the values of the chosen runs, laid end to end."""
    sizes = starts[chosen + 1] - starts[chosen]
    taken = np.cumsum(np.insert(sizes, 0, 0))
    return taken, values[np.arange(taken[-1]) + np.repeat(starts[chosen] - taken[:-1], sizes)]


def run_totals(values: NDArray[Any], starts: Longs) -> NDArray[Any]:
    """For whole numbers only: a running sum of floats would lose the digits of a short run."""
    return np.diff(np.insert(np.cumsum(values), 0, 0)[starts])
