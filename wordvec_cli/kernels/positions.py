"""CBOW's means and gradients when each offset in the window has a learned vector of weights."""

from typing import NamedTuple

from wordvec_cli.core.arrays import Floats
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline
from wordvec_cli.kernels.means import BAND, PACKED, Band, fetch_row
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.runs import Run, centres_around, share_of_mean, window_of
from wordvec_cli.kernels.simd import load, store

RUNS_PER_SAMPLE = 8
"""The weights are few, and learn enough from one run in this many."""


class Positions(NamedTuple):
    """A row for each offset from -radius to radius. With no rows, CBOW takes plain means."""

    weights: Floats
    """The centre's are zero."""
    moves: Floats
    """For each sampled run of a mini-batch, its pull on the weights. Zeros in between."""
    rate: float
    """The weights' share of the learning rate."""


@inline
def _left_out(run: Run, centre: int) -> int:
    """The word of a burst, or -1."""
    return run.tokens[U(centre)] if run.repeats[U(centre)] > 1 else -1


@inline
def _has_burst(run: Run) -> bool:
    bursts = 0
    for centre in range(run.first, run.end):
        bursts += run.repeats[U(centre)] > 1
    return bursts > 0


@helper
def average_weighted(
    inputs: Floats, run: Run, coming: Run, band: Band, hidden: Floats, weights: Floats
) -> None:
    width, radius = inputs.shape[1], len(weights) // 2
    for place in range(
        run.end - run.first, min(coming.high - coming.low, 2 * (run.end - run.first))
    ):
        fetch_row(inputs, band, coming, place)
    for centre in range(run.first, run.end):
        fetch_row(inputs, band, coming, centre - run.first)
        (start, stop), total = window_of(run, centre), simd.zeros(band)
        left_out = _left_out(run, centre)
        for place in range(start, stop):
            if run.tokens[U(place)] != left_out:
                weight = load(weights, band, (place - centre + radius) * width)
                total += weight * load(inputs, band, run.tokens[U(place)] * width)
        share = share_of_mean(stop - start, run.repeats[U(centre)])
        store(hidden, band, (centre - run.first) * width, total * share)


@helper
def collect_weighted(
    steps: Floats, ahead: int, run: Run, band: Band, moves: Floats, weights: Floats
) -> None:
    """A context word gets the whole step, as in plain CBOW."""
    width, radius, has_burst = steps.shape[1], len(weights) // 2, _has_burst(run)
    for place in range(run.low, run.high):
        simd.prefetch(steps, band, (min(place - run.low, ahead - 1) + ahead) * width)
        (start, stop), total = centres_around(run, place), simd.zeros(band)
        for centre in range(start, stop):
            if not (has_burst and _left_out(run, centre) == run.tokens[U(place)]):
                weight = load(weights, band, (place - centre + radius) * width)
                total += weight * load(steps, band, (centre - run.first) * width)
        store(moves, PACKED, BAND * (place - run.low), total)


@helper
def pull_weights(
    inputs: Floats, steps: Floats, run: Run, band: Band, dampers: Floats, moves: Floats
) -> None:
    """A weight gets its share of the mean, damped as its word's step is."""
    width, radius = inputs.shape[1], len(moves) // 2
    for centre in range(run.first, run.end):
        (start, stop), left_out = window_of(run, centre), _left_out(run, centre)
        share = share_of_mean(stop - start, run.repeats[U(centre)])
        step = load(steps, band, (centre - run.first) * width) * share
        for place in range(start, stop):
            if place != centre and run.tokens[U(place)] != left_out:
                value = load(inputs, band, run.tokens[U(place)] * width)
                at, damper = (place - centre + radius) * width, dampers[U(place - run.low)]
                store(moves, band, at, step * damper * value + load(moves, band, at))


@helper
def move_weights(positions: Positions, band: Band) -> None:
    weights, moves, rate = positions
    for sample in range(len(moves)):
        for at in range(0, weights.size, weights.shape[1]):
            store(weights, band, at, load(moves[sample], band, at) * rate + load(weights, band, at))
            store(moves[sample], band, at, 0.0)
