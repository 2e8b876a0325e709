"""Rescaling the principal axes of some rows, so that no few of them decide every cosine."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles

_TINY = 1e-30


class Whitening(NamedTuple):
    forward: Doubles
    """Takes rows onto their axes, rescaled."""
    backward: Doubles
    """The same with the inverse scales, which keeps the products of rows that go both ways."""


def whitening(
    variances: Doubles, axes: Doubles, strength: float = 1, *, floor: float = 0, ridge: float = 0
) -> Whitening:
    """At a strength of one, each axis gets a variance of one.

    Weak axes are mostly noise, which must not be blown up. So each variance is first raised to
    `floor` times the largest, and then gains `ridge` times the mean. An infinite one drops out.
    """
    raised = np.maximum(variances, floor * variances.max() if floor else 0)
    raised += ridge * variances.mean() if ridge else 0
    scales = np.maximum(raised, _TINY) ** (-strength / 2)
    return Whitening(axes * scales, axes / np.where(scales > 0, scales, np.inf))
