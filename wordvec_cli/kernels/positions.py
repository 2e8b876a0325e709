"""CBOW's means and gradients when each offset in the window has a learned vector of weights."""

from typing import NamedTuple

from wordvec_cli.core.arrays import Floats
from wordvec_cli.kernels.compiler import helper, inline
from wordvec_cli.kernels.means import (
    AHEAD,
    BAND,
    PACKED,
    Band,
    deliver,
    fetch_hidden,
    fetch_row,
    load_hidden,
    store_hidden,
)
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.runs import Run, window_of, word_at
from wordvec_cli.kernels.simd import Tile, load, store, zeros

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
def _leaves_out(run: Run, centre: int, place: int) -> bool:
    is_burst: bool = run.tokens[U(centre)]["repeats"] > 1
    return is_burst and word_at(run, centre) == word_at(run, place)


@inline
def _pack_weights(weights: Floats, band: Band, radius: int, direction: int, room: Floats) -> None:
    """Those within a radius, in order or reversed, at the start of `room`."""
    for offset in range(-radius, radius + 1):
        weight = load(weights, band, (len(weights) // 2 + direction * offset) * weights.shape[1])
        store(room, PACKED, BAND * (offset + radius), weight)


@inline
def _term(weights: Floats, rows: Floats, run: Run, middle: int, place: int) -> Tile:
    weight = load(weights, PACKED, BAND * (place - middle + run.radius))
    return weight * load(rows, PACKED, BAND * place)


@helper
def average_weighted(
    inputs: Floats, run: Run, band: Band, hidden: Floats, weights: Floats, room: Floats
) -> None:
    width, rows = inputs.shape[1], room[BAND * len(weights) :]
    _pack_weights(weights, band, run.radius, 1, room)
    for place in range(run.size):
        store(rows, PACKED, BAND * place, load(inputs, band, word_at(run, place) * width))
    for place in range(run.end - run.first, run.size):
        fetch_row(inputs, band, run, run.size + place)
    for centre in range(run.first, run.end):
        fetch_row(inputs, band, run, run.size + centre - run.first)
        token, (start, stop), total = run.tokens[U(centre)], window_of(run, centre), zeros(band)
        for place in range(start, stop):
            total += _term(room, rows, run, centre, place)
        for place in range(start, stop if token["repeats"] > 1 else start):
            if _leaves_out(run, centre, place):
                total = total - _term(room, rows, run, centre, place)
        store_hidden(hidden, centre - run.first, total * token["share"])


@helper
def collect_weighted(
    inputs: Floats,
    steps: Floats,
    run: Run,
    band: Band,
    moves: Floats,
    weights: Floats,
    room: Floats,
) -> None:
    """A context word gets the whole step, as in plain CBOW."""
    rows = room[BAND * len(weights) :]
    _pack_weights(weights, band, run.radius, -1, room)
    for centre in range(run.first, run.end):
        store(rows, PACKED, BAND * centre, load_hidden(steps, centre - run.first))
    for place in range(run.size):
        fetch_hidden(steps, run.end - run.first + place)
        (start, stop), total = window_of(run, place), zeros(band)
        start, stop = max(start, run.first), min(stop, run.end)
        for centre in range(start, stop):
            total += _term(room, rows, run, place, centre)
        for centre in range(start, stop if run.tokens[U(place)]["in_burst"] else start):
            if _leaves_out(run, centre, place):
                total = total - _term(room, rows, run, place, centre)
        deliver(inputs, band, run, place, total, moves)


@helper
def pull_weights(inputs: Floats, steps: Floats, run: Run, band: Band, moves: Floats) -> None:
    """A weight gets its share of the mean, damped as its word's step is."""
    width, radius = inputs.shape[1], len(moves) // 2
    for centre in range(run.first, run.end):
        fetch_row(inputs, band, run, centre + AHEAD)
        start, stop = window_of(run, centre)
        step = load_hidden(steps, centre - run.first) * run.tokens[U(centre)]["share"]
        for place in range(start, stop):
            if place != centre and not _leaves_out(run, centre, place):
                value = load(inputs, band, word_at(run, place) * width)
                at, damper = (place - centre + radius) * width, run.tokens[U(place)]["damper"]
                store(moves, band, at, step * damper * value + load(moves, band, at))


@helper
def move_weights(positions: Positions, band: Band) -> None:
    weights, moves, rate = positions
    for sample in range(len(moves)):
        for at in range(0, weights.size, weights.shape[1]):
            store(weights, band, at, load(moves[sample], band, at) * rate + load(weights, band, at))
            store(moves[sample], band, at, 0.0)
