"""Reducing vectors by any method, and reporting what was kept."""

from dataclasses import replace

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.maps import Map
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, space_id
from wordvec_cli.queries.mapping import transformed
from wordvec_cli.reduction import manifolds
from wordvec_cli.reduction.autoencoder import autoencoder
from wordvec_cli.reduction.overlap import NEIGHBORS, neighbor_overlap
from wordvec_cli.reduction.pca import pca
from wordvec_cli.reduction.settings import ReduceSettings


def reduce(
    vectors: VectorSet, settings: ReduceSettings, threads: int | None = None
) -> tuple[VectorSet, Map | None]:
    """The smaller vectors, and the map that made them if the method has one."""
    step = Step(command="reduce", options=settings.recorded(), input_sha256=vectors.fingerprint())
    steps, transform = [*vectors.provenance, step], None
    with tile_workers(threads) as workers:
        if settings.has_map:
            transform, measure = (pca if settings.method == "pca" else autoencoder)(
                vectors, settings, workers
            )
            reduced = transformed(transform, vectors, workers)
            finding = f"{measure:.1%} of the variance is kept"
        else:
            reduced, finding, measure = _laid_out(vectors, settings, workers)
        overlap = neighbor_overlap(vectors, reduced, not settings.has_map, workers)
    progress.note(
        f"{vectors.dim} to {reduced.dim} dimensions: {finding}; "
        f"{overlap:.1%} of a word's {NEIGHBORS} nearest neighbours remain"
    )
    space = space_id(steps, reduced.rows(slice(1)).tobytes())
    quality = {"variance": round(measure, 6), "neighbor_overlap": round(overlap, 4)}
    mapping = Map(transform, None, space, [step], quality) if transform else None
    return replace(reduced, space=space, provenance=steps), mapping


def _laid_out(
    vectors: VectorSet, settings: ReduceSettings, workers: Workers
) -> tuple[VectorSet, str, float]:
    """A row of zeros is no vector and stays zero; but among points in space it is the origin."""
    is_spatial = vectors.dim <= manifolds.MOST_SPATIAL_DIMENSIONS
    ids = np.arange(len(vectors.words)) if is_spatial else np.flatnonzero(vectors.norms)
    manifolds.check_size(len(ids), settings)
    if settings.method == "lle":
        found, measure = manifolds.lle(vectors.rows(ids), settings)
        finding = f"the reconstruction error is {measure:.3g}"
    else:
        found, measure = manifolds.tsne(vectors.rows(ids), settings, workers)
        finding = f"the KL divergence is {measure:.3f}"
    places = np.zeros((len(vectors.words), found.shape[1]), np.float32)
    places[ids] = found
    return VectorSet(vectors.words, Storage(places), tokenizer=vectors.tokenizer), finding, measure
