"""Defaults that depend on the corpus. docs/training.md has the measurements behind them."""

import math
from typing import Any

import numpy as np

from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.parameters import DEFAULT_WINDOW
from wordvec_cli.core.subsampling import keep_chances
from wordvec_cli.training.settings import Settings

_DIM = 128
_SAMPLES = (1e-4, 3e-4, 1e-3, 3e-3, 1e-2)
_LEAST_KEPT_SHARE = 0.45
_MOST_COUNTED_SHARE = 0.02
_FEWEST_TOKENS_TO_THIN = 10_000
_FEWEST_EPOCHS, _MOST_EPOCHS = 3, 30
_EPOCHS_FOR_A_MILLION_TOKENS = 30
# More passes over a small text would wash out what the old vectors knew.
_WARM_START_GAIN = 5
_GLOVE_EPOCHS = 25, 100
_GLOVE_STEPS = 500_000_000


def for_corpus(settings: Settings, counts: Longs, is_warm: bool = False) -> Settings:
    tokens = int(counts.sum())
    settings = settings.with_defaults(model=settings.chosen_model)
    if settings.preset is not None:
        settings = settings.with_defaults(**_preset(settings, counts))
    return settings.with_defaults(
        dim=_DIM,
        loss="negative",
        # Position weights leave the dimensions uneven, which the blend evens out.
        emit="blend" if settings.position_weights else "word",
        window=DEFAULT_WINDOW,
        negatives=15 if settings.model == "cbow" else 5,
        noise_exponent=0.75,
        sample=_sample(counts),
        epochs=max(_FEWEST_EPOCHS, _epochs(tokens) // (_WARM_START_GAIN if is_warm else 1)),
        lr=0.04 if settings.model == "cbow" else 0.03,
    )


def for_matrix(settings: Settings, matrix: Matrix) -> Settings:
    settings = settings.with_defaults(dim=_DIM)
    if settings.model == "glove":
        emit = "sum" if matrix.contexts is matrix.words else "word"
        fewest, most = _GLOVE_EPOCHS
        epochs = min(max(_GLOVE_STEPS // len(matrix.cells), fewest), most)
        return settings.with_defaults(emit=emit, epochs=epochs, lr=0.1, x_max=10.0)
    if settings.model == "ppmi":
        return settings.with_defaults(emit="word", shift=1.0, smoothing=0.75, singular_exponent=0.5)
    return settings.with_defaults(emit="word", weighting="log-entropy", singular_exponent=0.5)


def _preset(settings: Settings, counts: Longs) -> dict[str, Any]:
    is_cbow = settings.model == "cbow"
    if settings.preset == "fast":
        return {
            "negatives": 5,
            "epochs": math.ceil(_epochs(int(counts.sum())) / 3),
            "lr": 0.06 if is_cbow else 0.04,
            "emit": "blend",
        }
    parts = (
        {"subwords": "3-6", "word_weight": 6.0} if settings.emit in (None, "word", "blend") else {}
    )
    return parts | {
        "position_weights": True,
        "window": 15 if is_cbow else 5,
        "negatives": 15,
        "sample": _sample(counts) / 2,
        "emit": "blend",
    }


def _epochs(tokens: int) -> int:
    """A small corpus needs more passes, and can afford them."""
    epochs = _EPOCHS_FOR_A_MILLION_TOKENS / math.cbrt(tokens / 1e6)
    return round(min(max(epochs, _FEWEST_EPOCHS), _MOST_EPOCHS))


def _sample(counts: Longs) -> float:
    """The usual threshold, unless the vocabulary is so small that every word is a frequent one.

    Losing most of a few dominant words, such as padding, is the very aim, so they count for little.
    """
    tokens = counts.sum()
    weights = np.minimum(counts, _MOST_COUNTED_SHARE * tokens)
    for sample in _SAMPLES if tokens >= _FEWEST_TOKENS_TO_THIN else ():
        if np.average(keep_chances(counts, sample), weights=weights) >= _LEAST_KEPT_SHARE:
            return sample
    return 0.0
