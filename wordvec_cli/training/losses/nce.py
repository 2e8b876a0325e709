"""Noise-contrastive estimation (Gutmann and Hyvarinen 2010), which approaches the softmax."""

import numpy as np

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.kernels import loss_codes
from wordvec_cli.training.losses.base import Loss


class NoiseContrastive(Loss):
    code = loss_codes.NCE

    def untrained(self, noise: Doubles, candidates: int) -> float:
        shifts = np.log(candidates * noise)
        noise_cost = np.sum(noise * np.logaddexp(0, -shifts))
        return float(np.logaddexp(0, shifts.max()) + candidates * noise_cost)
