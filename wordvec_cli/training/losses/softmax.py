"""The full softmax, which is exact and slow."""

import math

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.kernels import loss_codes
from wordvec_cli.training.losses.base import Loss


class Softmax(Loss):
    code = loss_codes.SOFTMAX
    draws_noise = False

    def untrained(self, noise: Doubles, candidates: int) -> float:
        return math.log(candidates)
