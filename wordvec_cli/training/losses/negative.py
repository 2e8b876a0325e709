"""Negative sampling (Mikolov et al. 2013)."""

import math

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.kernels import loss_codes
from wordvec_cli.training.losses.base import Loss


class NegativeSampling(Loss):
    code = loss_codes.NEGATIVE_SAMPLING
    is_relative_to_noise = True

    def untrained(self, noise: Doubles, candidates: int) -> float:
        return (1 + candidates) * math.log(2)
