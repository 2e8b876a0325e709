"""Turning scores into probabilities, by lines that the scores were not trained on."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Doubles, Floats

_BINS = 1024
_MOST_STEPS = 40
# Where the held-out lines are few or all right, this keeps the answer near its start.
_PULL = 0.1

type _Objective = Callable[[Doubles], tuple[float, Doubles, Doubles]]
"""Gives a loss, its gradient and its Hessian."""


class Calibration(NamedTuple):
    """A logit is `slope * score + shift`."""

    slope: float
    shift: float
    loss: float


def calibrate(
    scores: Floats, truth: NDArray[np.bool_], is_multi_label: bool, usual_slope: float
) -> Calibration:
    """By the likelihood: of a logistic for each label, or of a softmax, which needs no shift."""
    if not scores.size:
        return Calibration(usual_slope, 0, 0)
    objective = _logistic(scores, truth) if is_multi_label else _softmax(scores, truth)
    start = np.array([usual_slope, 0.0][: 1 + is_multi_label])

    def pulled(point: Doubles) -> tuple[float, Doubles, Doubles]:
        (loss, gradient, hessian), away = objective(point), point - start
        pull = _PULL * np.eye(len(point))
        return loss + _PULL * float(away @ away) / 2, gradient + _PULL * away, hessian + pull

    point, (loss, gradient, hessian), length = start, pulled(start), 1.0
    for _ in range(_MOST_STEPS):
        step = length * np.linalg.solve(hessian, gradient)
        if np.abs(step).max() < 1e-2:
            break
        # A slope below zero would turn the ranking over.
        if (point - step)[0] > 0 and (tried := pulled(point - step))[0] < loss:
            point, (loss, gradient, hessian), length = point - step, tried, 1.0
        else:
            length /= 2
    return Calibration(float(point[0]), float(point[1]) if is_multi_label else 0.0, loss)


def _softmax(scores: Floats, truth: NDArray[np.bool_]) -> _Objective:
    scores = scores - scores.max(axis=1, keepdims=True)
    right = float(np.where(truth, scores, -np.inf).max(axis=1).sum(dtype=float))

    def objective(point: Doubles) -> tuple[float, Doubles, Doubles]:
        powers = np.exp(np.maximum(scores * np.float32(point[0]), -50))
        totals = powers.sum(axis=1, dtype=float)
        means = np.einsum("ij,ij->i", powers, scores) / totals
        spreads = np.einsum("ij,ij,ij->i", powers, scores, scores) / totals - means**2
        loss = float(np.log(totals).sum() - point[0] * right)
        return loss, np.array([means.sum() - right]), np.array([[max(0, spreads.sum())]])

    return objective


def _logistic(scores: Floats, truth: NDArray[np.bool_]) -> _Objective:
    """Scores of one bin count as equal, so a step costs the same for any number of them."""
    low, width = float(scores.min()), max(float(np.ptp(scores)), 1e-6) / _BINS
    bins = ((scores - low) / width + 0.5).astype(np.intp)
    counts, rights = (np.bincount(one, minlength=_BINS + 1) for one in (bins.ravel(), bins[truth]))
    inputs = np.stack([low + width * np.arange(_BINS + 1), np.ones(_BINS + 1)])

    def objective(point: Doubles) -> tuple[float, Doubles, Doubles]:
        logits = point @ inputs
        chances = np.exp(-np.logaddexp(0, -logits))
        loss = float(counts @ np.logaddexp(0, logits) - rights @ logits)
        curvatures = counts * chances * (1 - chances)
        return loss, inputs @ (counts * chances - rights), inputs * curvatures @ inputs.T

    return objective
