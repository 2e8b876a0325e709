"""Exact principal components, from one pass over a matrix that need not fit in memory."""

from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, check_memory
from wordvec_cli.core.maps import Layer, Transform
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.whitening import whitening
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.reduction.settings import ReduceSettings

# A direction this much weaker than the strongest is float32's rounding.
_NOISE_FLOOR = 1e-7
# A tile must be worth the adding of its square matrix, which one thread does.
_ROWS_PER_DIMENSION = 8


class Components(NamedTuple):
    mean: Doubles
    variances: Doubles
    """Falling."""
    directions: Doubles
    """A column for each variance that is not zero, and at least as many as were wanted."""


def principal_components(vectors: VectorSet, wanted: int, workers: Workers) -> Components:
    """Rows of zeros stand for no vector, and do not count."""
    if (total := np.count_nonzero(vectors.norms)) < 2:
        raise WvError(f"{vectors.name}: reducing takes two vectors or more")
    mean, squares, directions = (
        _of_few_rows(vectors, wanted) if total < vectors.dim else _of_many_rows(vectors, workers)
    )
    if squares[0] <= 0:
        raise WvError(f"{vectors.name}: all its vectors are the same")
    # A direction's sign is free, so it is fixed by its largest number.
    largest = np.abs(directions).argmax(axis=0)
    directions *= np.sign(directions[largest, np.arange(len(largest))])
    variances = np.pad(np.maximum(squares, 0), (0, vectors.dim - len(squares))) / (total - 1)
    return Components(mean, variances, directions)


def _of_few_rows(vectors: VectorSet, wanted: int) -> tuple[Doubles, Doubles, Doubles]:
    """Fewer rows than dimensions span a smaller space, in which the problem is solved."""
    ids = np.flatnonzero(vectors.norms)
    count, is_complete = len(ids), wanted > len(ids)
    check_memory(
        64 * vectors.dim * (vectors.dim if is_complete else count),
        f"PCA of {count:,} vectors of {vectors.dim:,} dimensions",
        "lower --dim, or choose some with --top",
    )
    rows = vectors.rows(ids).astype(float)
    mean = rows.mean(axis=0)
    basis, places = np.linalg.qr((rows - mean).T, "complete" if is_complete else "reduced")
    squares, turn = np.linalg.eigh(places[:count] @ places[:count].T)
    basis[:, :count] = basis[:, :count] @ turn[:, ::-1]
    return mean, squares[::-1], basis


def _of_many_rows(vectors: VectorSet, workers: Workers) -> tuple[Doubles, Doubles, Doubles]:
    dim, norms = vectors.dim, vectors.norms
    spans = row_tiles(len(norms), dim, fewest_rows=_ROWS_PER_DIMENSION * dim)
    busy = min(workers.count, len(spans))
    check_memory(
        (40 + 200 * busy) * dim * dim,
        f"PCA of {dim:,} dimensions",
        "lower --threads" if busy > 1 else "use fewer",
    )

    def moments(span: slice) -> tuple[int, Doubles, Doubles]:
        rows = vectors.storage.rows(span)
        rows = rows if norms[span].all() else rows[norms[span] != 0]
        # Centred on its own mean, a tile loses nothing to single precision.
        with np.errstate(all="ignore"):
            centre = np.ones(len(rows), np.float32) @ rows / max(1, len(rows))
            centred = rows - centre
            square = centred.T @ centred
        vectors.storage.release(span)
        return len(rows), centre.astype(float), square

    count, mean, scatter = 0, np.zeros(dim), np.zeros((dim, dim))
    gaps = []
    for size, centre, square in progress.counted(
        workers.map(moments, spans), "measuring", spans, "rows"
    ):
        # Chan, Golub and LeVeque's rule for joining two groups' moments.
        count, gap = count + size, centre - mean
        mean += gap * size / max(1, count)
        scatter += square
        gaps.append(gap * np.sqrt(size * (count - size) / max(1, count)))
    scatter += np.transpose(gaps) @ np.array(gaps)
    if not np.isfinite(scatter).all():
        raise vectors.not_finite()
    squares, directions = np.linalg.eigh(scatter)
    return mean, squares[::-1], directions[:, ::-1]


def pca(vectors: VectorSet, settings: ReduceSettings, workers: Workers) -> tuple[Transform, float]:
    """The transform, and the share of the variance that it keeps."""
    first = settings.remove_top
    if first + (settings.dim or 1) > vectors.dim:
        raise UsageError(f"{vectors.name} has only {vectors.dim} dimensions to keep or remove")
    end = first + settings.dim if settings.dim else first + 1 if settings.variance else vectors.dim
    mean, variances, directions = principal_components(vectors, end, workers)
    if settings.variance:
        sums = np.cumsum(variances[first:])
        end = first + 1 + int(np.searchsorted(sums, settings.variance * sums[-1]))
    matrix, kept = directions[:, first:end], variances[first:end]
    if settings.whiten:
        matrix = whitening(
            np.where(kept > _NOISE_FLOOR * variances[0], kept, np.inf), matrix
        ).forward
    layer = Layer(np.ascontiguousarray(matrix, np.float32))
    transform = Transform([layer], mean.astype(np.float32), space=vectors.space)
    return transform, float(kept.sum() / variances.sum())
