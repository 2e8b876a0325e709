"""From counts to the weights that are factorised: PPMI, log-entropy and TF-IDF."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array, vstack

from wordvec_cli.core.arrays import Doubles, check_memory
from wordvec_cli.core.matrix import Band, Cells
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers

# The bands, their stack and its transpose, at eight bytes a cell; two are alive at a time.
_BYTES_PER_CELL = 16
_TINY = np.finfo(float).tiny


def ppmi(cells: Cells, shift: float, smoothing: float, workers: Workers) -> csr_array:
    """max(0, PMI - log shift), with the contexts' counts raised to the power `smoothing`."""
    totals = np.zeros(cells.width)
    for sums in workers.map(
        lambda rows: cells.band(rows).to_scipy(cells.width).sum(axis=0), cells.cuts()
    ):
        totals += sums
    smoothed = np.maximum(totals, _TINY) ** smoothing
    inverse_chances = smoothed.sum() / np.maximum(shift * smoothed, 1e-200)

    def weigh(band: Band) -> Doubles:
        ratios = _row_shares(band) * inverse_chances.take(band.columns)
        return np.log(np.maximum(ratios, 1, out=ratios), out=ratios)

    return _weighted(cells, weigh, workers)


def log_entropy(cells: Cells, workers: Workers) -> csr_array:
    """log(1 + count), scaled down for words that are spread evenly over the documents."""

    def weigh(band: Band) -> Doubles:
        shares = _row_shares(band)
        entropy = -_row_sums(band, shares * np.log(np.maximum(shares, _TINY)))
        return np.log1p(band.values) * (1 - entropy / np.log(cells.width + 1))

    return _unit_columns(_weighted(cells, weigh, workers))


def tf_idf(cells: Cells, workers: Workers) -> csr_array:
    def weigh(band: Band) -> Doubles:
        return band.values * np.log(cells.width / _row_sums(band, np.ones(len(band.values))))

    return _unit_columns(_weighted(cells, weigh, workers))


def _row_sums(band: Band, values: Doubles) -> Doubles:
    """For each cell, the sum of `values` over its row."""
    lengths = np.diff(band.starts)
    return np.repeat(np.add.reduceat(values, band.starts[:-1][lengths > 0]), lengths[lengths > 0])


def _row_shares(band: Band) -> Doubles:
    return band.values / np.maximum(_row_sums(band, band.values), _TINY)


def _weighted(cells: Cells, weigh: Callable[[Band], Doubles], workers: Workers) -> csr_array:
    check_memory(
        _BYTES_PER_CELL * len(cells), f"an SVD of {len(cells):,} cells", "raise --min-count"
    )

    def weigh_rows(rows: slice) -> csr_array:
        band = cells.band(rows)
        weighted = band.to_scipy(cells.width)
        weighted.data = weigh(band).astype(np.float32)
        weighted.eliminate_zeros()
        return weighted

    matrix = vstack(list(workers.map(weigh_rows, cells.cuts())), format="csr")
    if not matrix.nnz:
        raise WvError("every cell's weight is zero; give more varied text, or lower --shift")
    return matrix


def _unit_columns(matrix: csr_array) -> csr_array:
    """Long documents must not outweigh short ones."""
    squares = np.bincount(matrix.indices, np.square(matrix.data, dtype=float), matrix.shape[1])
    matrix.data /= np.sqrt(squares).astype(np.float32).take(matrix.indices)
    return matrix
