"""From the words around an occurrence to a vector."""

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs, aligned_zeros
from wordvec_cli.core.senses import ContextEncoder
from wordvec_cli.core.tiles import by_tiles, gram
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.core.whitening import whitening
from wordvec_cli.kernels.senses import ContextRows, gather_contexts
from wordvec_cli.kernels.simd import padded
from wordvec_cli.parallel import Workers
from wordvec_cli.queries.embedding import SIF_SMOOTHING, sif_weights

_TYPICAL_WORDS = 20_000
_WHITENING = 0.5
_AFFINITY = 3.0
_DECAY = 0.5


def new_encoder(
    rows: Floats, counts: Longs, window: int, is_weighted: bool, workers: Workers
) -> ContextEncoder:
    """Centre on the text's mean context, without which all contexts would look alike."""
    units, chances = unit(rows[:_TYPICAL_WORDS]), counts[:_TYPICAL_WORDS] / counts.sum()
    masses = chances * (SIF_SMOOTHING / (SIF_SMOOTHING + chances) if is_weighted else 1)
    weights = (masses / masses.sum()).astype(np.float32)
    mean, matrix = weights @ units, np.eye(rows.shape[1])
    if is_weighted:
        values, axes = np.linalg.eigh(gram((units - mean) * np.sqrt(weights)[:, None], workers))
        matrix = whitening(values, axes, _WHITENING, floor=1e-3).forward
    return ContextEncoder(window, is_weighted, mean, matrix.astype(np.float32))


def context_rows_of(
    vectors: VectorSet, ids: Longs, encoder: ContextEncoder, workers: Workers
) -> ContextRows:
    """For some words of `vectors`. An id of -1 stands for a token that says nothing."""
    rows = aligned_zeros((len(ids), padded(vectors.dim)), np.float32)
    is_known = (ids >= 0) & (vectors.norms[ids] > 0)
    rows[is_known, : vectors.dim] = by_tiles(
        lambda tile: unit((unit(tile) - encoder.mean) @ encoder.matrix),
        vectors.rows(ids[is_known]),
        workers,
    )
    if not encoder.is_weighted:
        return ContextRows(
            rows, is_known.astype(np.float32), np.ones(encoder.window, np.float32), 0.0
        )
    weights = (sif_weights(vectors, ids) * is_known).astype(np.float32)
    return ContextRows(
        rows, weights, np.arange(1, encoder.window + 1, dtype=np.float32) ** -_DECAY, _AFFINITY
    )


def contexts_at(ids: Ids, places: Longs, context_rows: ContextRows) -> Floats:
    """A unit vector for each place, or zeros where no word near it says anything."""
    contexts: Floats = aligned_zeros((len(places), context_rows.rows.shape[1]), np.float32)
    # One set of argument types: a mapped text is read-only, so every text is passed as such.
    text = ids.view()
    text.flags.writeable = False
    gather_contexts(text, np.ascontiguousarray(places, np.int64), context_rows, contexts)
    return contexts
