"""Word vectors that take in what their context vectors know."""

import math
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.core.parameters import BLENDED_SHARE
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tiles import cross, multiply_in_place, row_tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.whitening import whitening
from wordvec_cli.parallel import Workers
from wordvec_cli.training.fitted import Fitted

_COUNT_EXPONENT = 0.8
_WHITENING, _USUAL_DIM = 0.45, 128
_RIDGE = 1e-4
_USUAL_PRODUCT = -3.0


def blend(fitted: Fitted, subwords: Subwords | None, workers: Workers) -> None:
    """Change the rows in place. `workers` must come from `tile_workers`.

    Each word gets a share of what its context vector predicts of it. The result is centred and
    partly whitened, so that no few directions decide every cosine.
    """
    words, contexts = fitted.word_rows, fitted.context_rows
    weights = _weights(fitted.words.counts)
    prediction, context_mean, mean = _regression(contexts, words, weights, workers)
    share = (BLENDED_SHARE * prediction).astype(np.float32)

    def add_share(tile: slice) -> None:
        words[tile] += (contexts[tile] - context_mean) @ share - mean

    workers.each(add_share, row_tiles(*words.shape))
    values, axes = _principal_axes(words, weights, workers)
    forward, backward = whitening(values / values.mean(), axes, _power(len(axes)))
    multiply_in_place(words, forward, workers)
    # The inverse, so that the products of words and contexts stay as they were.
    multiply_in_place(contexts, backward, workers)
    if subwords is not None:
        subwords.matrix[:] -= mean
        multiply_in_place(subwords.matrix, forward, workers)


class Unblending(NamedTuple):
    """What `blend` did to a model's two sides."""

    forward: Floats
    """Whitens words, and takes contexts back to the model."""
    backward: Floats
    """Its inverse. Both are symmetric."""
    mean: Floats
    context_mean: Floats
    share: Floats
    """Takes a centred context vector to what it adds to its word."""


def unblending(blended: VectorSet, workers: Workers) -> Unblending:
    """No file holds this, so it is worked out from blended words and their contexts."""
    weights = _weights(np.maximum(blended.words.counts, 1))
    words, contexts = np.array(blended.rows()), np.array(blended.contexts().rows())
    values, axes = _principal_axes(words, weights, workers)
    # Whitening raised each variance to a power.
    values **= 1 / (1 - _power(len(axes)))
    onto_axes = whitening(values / values.mean(), axes, _power(len(axes)), ridge=_RIDGE)
    forward, backward = (one @ axes.T for one in onto_axes)
    multiply_in_place(words, backward, workers)
    multiply_in_place(contexts, forward, workers)
    prediction, context_mean, _ = _regression(contexts, words, weights, workers)
    # What the contexts predict of a blend is their prediction of the word, and its share again.
    share = prediction * BLENDED_SHARE / (1 + BLENDED_SHARE)
    # The words' mean is lost, but most products must be negative. The shortest that does so serves.
    mean = _USUAL_PRODUCT * context_mean / max(1, float(context_mean @ context_mean))
    parts = forward, backward, mean, context_mean, share
    return Unblending(*(part.astype(np.float32) for part in parts))


def _power(dim: int) -> float:
    """The weakest of many directions hold mostly noise, which whitening would raise."""
    return _WHITENING * math.sqrt(min(1, _USUAL_DIM / dim))


def _principal_axes(rows: Floats, weights: Floats, workers: Workers) -> tuple[Doubles, Doubles]:
    return np.linalg.eigh(_with_ridge(cross(rows, rows, workers, weights)))


def _weights(counts: Longs) -> Floats:
    weights = counts**_COUNT_EXPONENT
    column: Floats = (weights / weights.sum()).astype(np.float32)[:, None]
    return column


def _regression(
    given: Floats, wanted: Floats, weights: Floats, workers: Workers
) -> tuple[Doubles, Floats, Floats]:
    """The map between the centred rows, and the two means. No centred copy is made."""
    means = [cross(weights, rows, workers) for rows in (given, wanted)]
    square, products = (
        cross(given, rows, workers, weights) - means[0].T @ mean
        for rows, mean in zip((given, wanted), means, strict=True)
    )
    given_mean, wanted_mean = (mean[0].astype(np.float32) for mean in means)
    prediction = np.linalg.solve(_with_ridge(square), products).astype(np.float64)
    return prediction, given_mean, wanted_mean


def _with_ridge(square: Doubles) -> Doubles:
    return square + (_RIDGE * np.trace(square) / len(square) + 1e-30) * np.eye(len(square))
