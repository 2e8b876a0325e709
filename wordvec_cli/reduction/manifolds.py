"""t-SNE and LLE, which place the given rows and can place no others."""

import logging

import numpy as np
from threadpoolctl import threadpool_limits

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import unit
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.extras import need_extra
from wordvec_cli.parallel import Workers
from wordvec_cli.reduction.settings import ReduceSettings

_MOST_FOR_LLE, _MOST_FOR_TSNE, _MOST_FOR_SOLID_TSNE = 10_000, 100_000, 20_000
_FEWEST_ROWS = 5
_DEFAULT_NEIGHBORS = 12
_EXAGGERATED_STEPS, _STEPS = 250, 500
_FEWEST_FOR_FFT = 25_000
# Coarser than the usual 0.5, which takes half as long again and keeps no more neighbours.
_TREE_ANGLE = 0.8
MOST_SPATIAL_DIMENSIONS = 3


def check_size(rows: int, settings: ReduceSettings) -> None:
    most = _MOST_FOR_LLE
    if settings.method == "tsne":
        if (settings.dim or 2) > MOST_SPATIAL_DIMENSIONS:
            raise UsageError("t-SNE gives at most 3 dimensions; for more, use --method pca")
        most = _MOST_FOR_SOLID_TSNE if settings.dim == MOST_SPATIAL_DIMENSIONS else _MOST_FOR_TSNE
    if rows > most:
        raise WvError(
            f"{settings.method} takes up to {most:,} words, not {rows:,}; choose some with --top"
        )
    if rows < _FEWEST_ROWS:
        raise WvError(f"{settings.method} needs {_FEWEST_ROWS} words or more; use --method pca")
    need_extra("plot", f"--method {settings.method}")


def _varied_points(rows: Floats) -> Floats:
    points = as_points(rows)
    if np.allclose(points, points[0], rtol=1e-6, atol=0):
        raise WvError("all the vectors are the same, so there is nothing to lay out")
    return points


def as_points(rows: Floats) -> Floats:
    """Word vectors are compared by direction, but points in space by distance."""
    return rows if rows.shape[1] <= MOST_SPATIAL_DIMENSIONS else unit(rows)


def lle(rows: Floats, settings: ReduceSettings) -> tuple[Floats, float]:
    """The places, and the error of rebuilding each from its neighbours."""
    from sklearn.manifold import locally_linear_embedding

    dim = settings.dim or 2
    if dim > min(rows.shape[1], len(rows) - 2):
        raise UsageError("--dim is too large for these words")
    neighbors = min(settings.neighbors or max(_DEFAULT_NEIGHBORS, 2 * dim), len(rows) - 1)
    # The import brought another BLAS. The sparse solver fails where the neighbours fall apart.
    with threadpool_limits(1):
        places, error = locally_linear_embedding(
            _varied_points(rows).astype(float),
            n_neighbors=neighbors,
            n_components=dim,
            eigen_solver="dense",
        )
    return (places * np.sqrt(len(rows))).astype(np.float32), float(error)


def tsne(rows: Floats, settings: ReduceSettings, workers: Workers) -> tuple[Floats, float]:
    """The places, and the Kullback-Leibler divergence that remains."""
    from openTSNE import TSNEEmbedding, affinity, initialization, nearest_neighbors

    from wordvec_cli.topk.neighborhoods import closest_points

    logging.getLogger("openTSNE").setLevel(logging.ERROR)
    points, dim = _varied_points(rows), settings.dim or 2
    perplexity = min(settings.perplexity, (len(rows) - 1) / 3)
    ids, distances = closest_points(points, int(3 * perplexity), workers)
    index = nearest_neighbors.PrecomputedNeighbors(ids, distances.astype(float))
    with (
        threadpool_limits(1, "blas"),
        progress.task("t-SNE", _EXAGGERATED_STEPS + _STEPS, "steps") as task,
    ):
        affinities = affinity.PerplexityBasedNN(knn_index=index, perplexity=perplexity)
        wide = np.pad(points.astype(float), ((0, 0), (0, max(0, dim - points.shape[1]))))
        start = initialization.pca(wide, dim, random_state=settings.seed % 2**32)
        places = TSNEEmbedding(
            start,
            affinities,
            negative_gradient_method="fft" if len(rows) >= _FEWEST_FOR_FFT and dim < 3 else "bh",
            theta=_TREE_ANGLE,
            n_jobs=workers.count,
            callbacks=lambda *_: task.advance(50),
            callbacks_every_iters=50,
        )
        places.optimize(_EXAGGERATED_STEPS, exaggeration=12, inplace=True)
        places.optimize(_STEPS, inplace=True)
    return np.array(places, np.float32), float(places.kl_divergence)
