"""Runs of different lengths in one array: run `n` lies from `starts[n]` up to `starts[n + 1]`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Ids, Longs


def take_runs(values: Ids, starts: Longs, chosen: Ids | Longs) -> tuple[Longs, Ids]:
    """The starts and the values of the chosen runs, laid end to end."""
    sizes = starts[chosen + 1] - starts[chosen]
    taken = np.cumsum(np.insert(sizes, 0, 0))
    return taken, values[np.arange(taken[-1]) + np.repeat(starts[chosen] - taken[:-1], sizes)]


def run_totals(values: NDArray[Any], starts: Longs) -> NDArray[Any]:
    """For whole numbers only: a running sum of floats would lose the digits of a short run."""
    return np.diff(np.insert(np.cumsum(values), 0, 0)[starts])
