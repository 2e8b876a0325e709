"""Word vectors that take in what their context vectors know."""

import numpy as np

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.core.parameters import BLENDED_SHARE
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tiles import cross, gram, multiply_in_place
from wordvec_cli.core.whitening import whitening
from wordvec_cli.parallel import Workers
from wordvec_cli.training.fitted import Fitted

_COUNT_EXPONENT = 0.5
_WHITENING = 0.45
_RIDGE = 1e-4


def blend(fitted: Fitted, subwords: Subwords | None, workers: Workers) -> None:
    """Change the rows in place. `workers` must come from `tile_workers`.

    Each word gets a share of what its context vector predicts of it. The result is centred and
    partly whitened, so that no few directions decide every cosine.
    """
    words, contexts = fitted.word_rows, fitted.context_rows
    weights = fitted.words.counts**_COUNT_EXPONENT
    weights = (weights / weights.sum()).astype(np.float32)[:, None]
    mean = cross(weights, words, workers)[0].astype(np.float32)
    words -= mean
    centred = contexts - cross(weights, contexts, workers)[0].astype(np.float32)
    weighted = centred * weights
    prediction = np.linalg.solve(
        _with_ridge(cross(weighted, centred, workers)), cross(weighted, words, workers)
    )
    multiply_in_place(centred, BLENDED_SHARE * prediction, workers)
    words += centred
    values, axes = np.linalg.eigh(_with_ridge(gram(words * np.sqrt(weights), workers)))
    forward, backward = whitening(values / values.mean(), axes, _WHITENING)
    multiply_in_place(words, forward, workers)
    # The inverse, so that the products of words and contexts stay as they were.
    multiply_in_place(contexts, backward, workers)
    if subwords is not None:
        subwords.matrix[:] -= mean
        multiply_in_place(subwords.matrix, forward, workers)


def _with_ridge(square: Doubles) -> Doubles:
    return square + (_RIDGE * np.trace(square) / len(square) + 1e-30) * np.eye(len(square))
