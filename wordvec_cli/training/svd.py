"""Truncated SVD by subspace iteration (Halko, Martinsson and Tropp 2011), in fixed tiles."""

import numpy as np
from scipy.sparse import csr_array

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Floats, aligned_zeros
from wordvec_cli.core.tiles import gram, multiply_in_place
from wordvec_cli.kernels.simd import padded
from wordvec_cli.parallel import Workers
from wordvec_cli.training.model import check_model_fits, initial_rows
from wordvec_cli.training.sparse_product import SparseProduct

_ITERATIONS = 10
_FEWEST_EXTRA_DIRECTIONS = 10
# A direction this much weaker than the strongest, in squares, is float32's rounding.
_NOISE_FLOOR = 1e-10


def scaled_factors(
    matrix: csr_array, dim: int, exponent: float, random: np.random.Generator, workers: Workers
) -> tuple[Floats, Floats]:
    """U and V, each times the singular values to a power."""
    left, values, right = truncated_svd(matrix, dim, random, workers)
    if (rank := np.count_nonzero(values)) < dim:
        progress.note(f"the matrix has rank {rank}, so the other dimensions are zero")
    scales = (values**exponent).astype(np.float32)
    return np.multiply(left, scales, out=left), np.multiply(right, scales, out=right)


def truncated_svd(
    matrix: csr_array, dim: int, random: np.random.Generator, workers: Workers
) -> tuple[Floats, Doubles, Floats]:
    """U, the singular values and V. Columns beyond the matrix's rank are zero.

    `workers` must come from `tile_workers`.
    """
    height, width = matrix.shape
    size = padded(dim + max(_FEWEST_EXTRA_DIRECTIONS, dim // 10))
    check_model_fits(height, width, size)
    forward, backward = SparseProduct(matrix), SparseProduct(matrix.T.tocsr())
    left, right = aligned_zeros((height, size), np.float32), initial_rows(width, size, random)
    with progress.task("factorising", _ITERATIONS, "passes") as task:
        for _ in range(_ITERATIONS):
            forward.multiply(right, left, workers)
            _orthonormalize(left, workers)
            backward.multiply(left, right, workers)
            values, rotation = _orthonormalize(right, workers)
            task.advance(1)
    # Now matrix.T @ left = right @ diag(values) @ rotation.T, which is the small problem's SVD.
    multiply_in_place(left, rotation * (values > 0), workers)
    return left[:, :dim], values[:dim], right[:, :dim]


def _orthonormalize(rows: Floats, workers: Workers) -> tuple[Doubles, Doubles]:
    """Replace `rows` by its left singular vectors. Returns the values and the right vectors."""
    squares, directions = np.linalg.eigh(gram(rows, workers))
    squares, directions = squares[::-1], directions[:, ::-1]
    values = np.sqrt(np.where(squares > _NOISE_FLOOR * squares[0], squares, 0))
    multiply_in_place(rows, directions / np.where(values > 0, values, np.inf), workers)
    return values, directions
