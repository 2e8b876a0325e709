"""Giving GloVe something to learn from counts that say little.

GloVe fits only the cells that occur. Its biases alone can fit equal counts, and counts that padding
or bursts decide are mostly noise. What such a matrix knows is which cells occur, so a sample of the
absent ones joins it, with a small count.
"""

import math
from dataclasses import replace

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import check_memory
from wordvec_cli.core.matrix import Band, Cells, Matrix
from wordvec_cli.training.glove import logs_and_weights

# Text and real baskets give 1 or more. Small counts differ by 0.5 through chance alone.
_LEAST_DEVIATION_OF_LOGS = 0.7
# In a toy matrix, words that mean the same never meet, and absent cells would push them apart.
_FEWEST_CELLS = 500
# In text the most frequent word has under a tenth, and words beside themselves a hundredth.
_LARGEST_SHARE = 0.3
_JUDGED_BANDS = 8
_USUAL_TO_ABSENT = 20
_MOST_DEALS, _AMPLE_ABSENT_CELLS = 8, 1 << 23
_PEAK_BYTES_PER_CELL = 60


def with_contrast(matrix: Matrix, x_max: float, random: np.random.Generator) -> Matrix:
    """The matrix itself, unless its counts say too little."""
    cells, cuts = matrix.cells, matrix.cells.cuts()
    judged = list(map(cells.band, cuts[:: math.ceil(len(cuts) / _JUDGED_BANDS)]))
    weighed = (logs_and_weights(band, x_max) for band in judged)
    logs, weights = map(np.concatenate, zip(*weighed, strict=True))
    if len(cells) < _FEWEST_CELLS or weights.sum() == 0:
        return matrix
    mean = np.average(logs, weights=weights)
    deviation = math.sqrt(np.average(np.square(logs - mean), weights=weights))
    if not (fault := _fault(matrix, judged, deviation)):
        return matrix

    deals = min(_MOST_DEALS, math.ceil(_AMPLE_ABSENT_CELLS / len(cells)))
    needed = _PEAK_BYTES_PER_CELL * (1 + deals) * len(cells)
    check_memory(needed, f"GloVe, where {fault},", "use --model ppmi")
    whole = cells.band(slice(0, len(matrix.words)))
    starts = whole.row_ids().astype(np.int64) * cells.width
    present = starts + whole.columns
    # Dealing the same columns to the rows at random keeps every word as frequent as it was.
    dealt = [starts + random.permutation(whole.columns) for _ in range(deals)]
    if not len(absent := np.setdiff1d(np.concatenate(dealt), present)):
        return matrix
    progress.note(f"{fault}, so GloVe also learns from {len(absent):,} absent cells")
    order = np.argsort(keys := np.append(present, absent))
    rows, columns = np.divmod(keys[order], cells.width)
    # Only the counts' ratios say anything, so they are scaled until every cell has full weight.
    scaled = x_max * (1 + _USUAL_TO_ABSENT * whole.values / np.exp(mean))
    values = np.append(scaled, np.full(len(absent), x_max))[order]
    row_starts = np.searchsorted(rows, np.arange(len(cells.starts)))
    return replace(matrix, cells=Cells(row_starts, columns.astype(np.int32), values, cells.width))


def _fault(matrix: Matrix, judged: list[Band], deviation: float) -> str | None:
    if deviation < _LEAST_DEVIATION_OF_LOGS:
        return "the counts are nearly all equal"
    if matrix.words.counts.max() > _LARGEST_SHARE * matrix.words.counts.sum(dtype=float):
        return "one word makes up much of the text"
    own = sum(band.values[band.row_ids() == band.columns].sum() for band in judged)
    is_bursty = own > _LARGEST_SHARE * sum(band.values.sum() for band in judged)
    return "words mostly repeat" if is_bursty and matrix.contexts is matrix.words else None
