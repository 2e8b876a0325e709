"""Adding up sparse matrices a band of rows at a time, so that none has to fit in memory."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Ids, Longs
from wordvec_cli.core.matrix import BAND_CELLS, Cells, cut_rows
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.spool import Spool

type Rows = tuple[Longs, Ids, Doubles]
"""Some rows' numbers of cells, and those cells' columns and values."""
type LooseCells = tuple[NDArray[Any], NDArray[Any], Doubles]
"""Rows, columns and values."""

_FAN_IN = 8
# Fixed, because sums of fractions depend on how they are grouped.
_LOOSE_CELLS = 1 << 22


def spooled(bands: Iterable[Rows], width: int) -> Cells:
    all_lengths, all_columns, all_values = (
        [np.zeros(1, np.int64)],
        Spool(np.int32),
        Spool(np.float64),
    )
    for lengths, columns, values in bands:
        all_lengths.append(lengths)
        all_columns.append(columns)
        all_values.append(values)
    return Cells(np.cumsum(np.concatenate(all_lengths)), all_columns, all_values, width)


def add_up(terms: Sequence[Cells], denominator: int, workers: Workers) -> Cells:
    """The sum of matrices of one shape, whose values are multiples of `1 / denominator`."""
    if len(terms) == 1:
        return terms[0]
    width = terms[0].width

    def add_band(rows: slice) -> Rows:
        bands = [term.band(rows).to_scipy(width) for term in terms]
        for band in bands if denominator > 1 else ():
            band.data = np.rint(band.data * denominator)
        while len(bands) > 1:
            bands = [*bands[2:], bands[0] + bands[1]]
        return np.diff(bands[0].indptr), bands[0].indices, bands[0].data / denominator

    cuts = cut_rows(np.sum([term.starts for term in terms], axis=0), BAND_CELLS)
    sums = workers.map(add_band, cuts)
    return spooled(progress.counted(sums, "adding", cuts, "rows"), width)


class RunningSum:
    """Takes any number of terms, and keeps few: the open files grow with their logarithm."""

    def __init__(self, denominator: int, workers: Workers) -> None:
        self._denominator, self._workers = denominator, workers
        self._levels: list[list[Cells]] = []

    def add(self, term: Cells) -> None:
        for level in self._levels:
            level.append(term)
            if len(level) < _FAN_IN:
                return
            term = add_up(level, self._denominator, self._workers)
            level.clear()
        self._levels.append([term])

    def total(self) -> Cells:
        terms = [term for level in self._levels for term in level]
        return add_up(terms, self._denominator, self._workers)


def sum_loose_cells(
    pieces: Iterable[LooseCells],
    shape: tuple[int, int],
    denominator: int,
    workers: Workers,
) -> Cells:
    """Sum cells that come in any order. A negative id drops its cell."""
    from scipy.sparse import coo_array

    total = RunningSum(denominator, workers)
    held: list[NDArray[Any]] = [np.empty(_LOOSE_CELLS, kind) for kind in ("i4", "i4", "f8")]
    count = 0

    def flush() -> None:
        rows, columns, values = (array[:count] for array in held)
        whole = np.rint(values * denominator) if denominator > 1 else values
        term = coo_array((whole, (rows, columns)), shape).tocsr()
        total.add(
            spooled([(np.diff(term.indptr), term.indices, term.data / denominator)], shape[1])
        )

    for piece in pieces:
        is_kept = (piece[0] >= 0) & (piece[1] >= 0) & (piece[2] > 0)
        rest: list[NDArray[Any]] = (
            list(piece) if is_kept.all() else [array[is_kept] for array in piece]
        )
        while size := min(len(rest[0]), _LOOSE_CELLS - count):
            for target, array in zip(held, rest, strict=True):
                target[count : count + size] = array[:size]
            count, rest = count + size, [array[size:] for array in rest]
            if count == _LOOSE_CELLS:
                flush()
                count = 0
    flush()
    return total.total()
