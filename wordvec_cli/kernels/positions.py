"""CBOW's first and last stage when each offset in the window has a learned vector of weights.

Both treat each column alone, so the thread that owns a column owns its weights too.
"""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.simd import LANES, load, store
from wordvec_cli.kernels.windows import Windows

_TOGETHER = 4 * LANES


class Positions(NamedTuple):
    """A row for each offset from -radius to radius. With no rows, CBOW takes plain means."""

    weights: Floats
    rates: Floats
    """Each offset's share of the learning rate. The centre's is zero, and so are its weights."""


@inline
def share_of_mean(window: int, repeats: float) -> float:
    """Each context word's, in a window of some tokens; zero where there is none."""
    contexts = np.float32(window) - repeats
    return np.float32(contexts > 0) / max(np.float32(1), contexts)


@inline
def _left_out(tokens: Ids, repeats: Floats, centre: int) -> int:
    """The word of a burst, or -1."""
    return tokens[U(centre)] if repeats[U(centre)] > 1 else -1


@inline
def _columns(first: int, right: int) -> tuple[int, int, int, int]:
    """Past the end the last vector repeats. Its copies compute and store the same numbers."""
    last = right - LANES
    return (
        first,
        min(first + LANES, last),
        min(first + 2 * LANES, last),
        min(first + 3 * LANES, last),
    )


@inline
def _fetch(inputs: Floats, coming: Longs, window: int, columns: tuple[int, int, int, int]) -> None:
    """A run spans more tokens than it has windows, so each window fetches two of the next run's."""
    if 2 * window + 1 < len(coming):
        simd.prefetch(inputs, columns, coming[U(2 * window)])
        simd.prefetch(inputs, columns, coming[U(2 * window + 1)])


@helper
def average_weighted(
    inputs: Floats,
    positions: Positions,
    windows: Windows,
    repeats: Floats,
    span: tuple[int, int, int, int],
    hidden: Floats,
    coming: Longs,
) -> None:
    """`span` holds the range of the centres and the range of the columns."""
    (tokens, starts, ends), (first, end, left, right) = windows, span
    width, weights, radius = inputs.shape[1], positions.weights, len(positions.rates) // 2
    for column in range(left, right, _TOGETHER):
        columns = _columns(column, right)
        for centre in range(first, end):
            _fetch(inputs, coming, centre - first, columns)
            start, stop, total = starts[U(centre)], ends[U(centre)], simd.zeros(columns)
            left_out = _left_out(tokens, repeats, centre)
            for place in range(start, stop):
                if tokens[U(place)] == left_out:
                    continue
                offset = place - centre + radius
                weight = load(weights, columns, offset * width)
                total += weight * load(inputs, columns, tokens[U(place)] * width)
            scale = share_of_mean(stop - start, repeats[U(centre)])
            store(hidden, columns, (centre - first) * width, total * scale)


@helper
def distribute_weighted(
    inputs: Floats,
    positions: Positions,
    windows: Windows,
    repeats: Floats,
    span: tuple[int, int, int, int],
    hidden: Floats,
    dampers: Floats,
    low: int,
    coming: Longs,
) -> None:
    """A context word gets the whole step, as in plain CBOW, and a weight its share of the mean.

    `dampers` scale both, for each token from `low` on.
    """
    (tokens, starts, ends), (first, end, left, right) = windows, span
    width, weights, radius = inputs.shape[1], positions.weights, len(positions.rates) // 2
    for column in range(left, right, _TOGETHER):
        columns = _columns(column, right)
        for centre in range(first, end):
            _fetch(inputs, coming, centre - first, columns)
            simd.prefetch(hidden, columns, (centre - first + 8) * width)
            start, stop = starts[U(centre)], ends[U(centre)]
            step = load(hidden, columns, (centre - first) * width)
            scale = share_of_mean(stop - start, repeats[U(centre)])
            left_out = _left_out(tokens, repeats, centre)
            for place in range(start, stop):
                if tokens[U(place)] == left_out:
                    continue
                offset = place - centre + radius
                row = tokens[U(place)] * width
                weight, value = load(weights, columns, offset * width), load(inputs, columns, row)
                damper = dampers[U(place - low)]
                store(inputs, columns, row, step * damper * weight + value)
                share = damper * scale * positions.rates[U(offset)]
                store(weights, columns, offset * width, step * value * share + weight)
