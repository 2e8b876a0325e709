"""Gradient descent by Adam (Kingma and Ba 2015)."""

from collections.abc import Sequence

import numpy as np

from wordvec_cli.core.arrays import Floats

_KEPT_MEAN, _KEPT_SQUARE, _FLOOR = 0.9, 0.999, 1e-8


class Adam:
    """Moves some arrays in place."""

    def __init__(self, parameters: Sequence[Floats]) -> None:
        self._slots = [(array, np.zeros_like(array), np.zeros_like(array)) for array in parameters]
        self._steps = 0

    def step(self, gradients: Sequence[Floats], rate: float) -> None:
        self._steps += 1
        rate *= (1 - _KEPT_SQUARE**self._steps) ** 0.5 / (1 - _KEPT_MEAN**self._steps)
        for (array, mean, square), gradient in zip(self._slots, gradients, strict=True):
            mean += (1 - _KEPT_MEAN) * (gradient - mean)
            square += (1 - _KEPT_SQUARE) * (gradient * gradient - square)
            array -= rate * mean / (np.sqrt(square) + _FLOOR)
