"""Taking vectors through a map, a block at a time."""

from dataclasses import replace

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.maps import Map, Side, Transform
from wordvec_cli.core.storage import Storage, row_norms
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tiles import row_tiles, tile_workers
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.streams.spool import Spool


def apply_map(
    mapping: Map, vectors: VectorSet, side: Side, threads: int | None = None
) -> VectorSet:
    """The result lies in a temporary file if it is large. Context vectors do not carry over."""
    transform = mapping.transform_for(vectors, side)
    step = Step(command="apply", options={"side": side}, input_sha256=vectors.fingerprint())
    with tile_workers(threads) as workers:
        mapped = transformed(transform, vectors, workers)
    steps = [*vectors.provenance, *mapping.provenance, step]
    return replace(mapped, space=mapping.space, provenance=steps)


def transformed(transform: Transform, vectors: VectorSet, workers: Workers) -> VectorSet:
    spool, norms = Spool(np.float32), np.empty(len(vectors.words), np.float32)
    dim = transform.layers[-1].matrix.shape[1]

    def work(span: slice) -> None:
        with np.errstate(all="ignore"):
            rows = transform(vectors.storage.rows(span))
            # A row of zeros stands for no vector.
            rows[vectors.norms[span] == 0] = 0
            norms[span] = row_norms(rows)
        vectors.storage.release(span)
        spool.write(span.start * dim, rows)

    spans = row_tiles(len(norms), vectors.dim)
    for _ in progress.counted(workers.map(work, spans), "mapping", spans, "rows"):
        pass
    if not np.isfinite(norms).all():
        raise vectors.not_finite()
    if (pooling := vectors.pooling) and transform.normalizes:
        # A row's length is part of its weight.
        pooling = pooling._replace(weights=pooling.weights * vectors.norms)
    return VectorSet(
        vectors.words,
        Storage(spool.mapped().reshape(-1, dim), stored_norms=norms),
        subwords=vectors.subwords and _subwords(transform, vectors.subwords, workers),
        tokenizer=vectors.tokenizer,
        pooling=pooling,
        name=vectors.name,
    )


def _subwords(transform: Transform, subwords: Subwords, workers: Workers) -> Subwords | None:
    """An affine map of a mean is the mean of the mapped rows. No other kind is."""
    if not transform.is_affine:
        progress.note("the n-grams are left out, since this map is not linear")
        return None
    spool, table = Spool(np.float32), subwords.matrix
    for rows in workers.map(
        lambda span: transform(table[span].astype(np.float32)), row_tiles(*table.shape)
    ):
        spool.append(rows)
    return replace(subwords, matrix=spool.mapped().reshape(len(table), -1))
