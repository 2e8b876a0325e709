"""Plain CBOW's means, and their gradients, in one band of columns.

Every window is a difference of two running sums, so its width costs nothing.
"""

from wordvec_cli.core.arrays import Floats
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.runs import Run, window_of, word_at
from wordvec_cli.kernels.simd import FLOATS_IN_LINE, LANES, Tile, load, store

BAND = 4 * LANES
"""The columns that are taken at once."""
PACKED = tuple(range(0, BAND, LANES))
"""The vectors of a band that is stored by itself."""
Band = tuple[int, int, int, int]
HIDDEN_BAND = BAND // 2
"""Means and their steps pass between cores, which is slow, so they travel with 16 bits a number."""
_SQUEEZED = tuple(range(0, HIDDEN_BAND, LANES))
_HIDDEN_LINES = tuple(range(0, HIDDEN_BAND, FLOATS_IN_LINE))
AHEAD = 24
"""Rows are fetched this many tokens before they are used."""


@inline
def band_at(first: int, width: int) -> Band:
    """Past the end the last vector repeats. Its copies compute and store the same numbers."""
    last = width - LANES
    return (
        first,
        min(first + LANES, last),
        min(first + 2 * LANES, last),
        min(first + 3 * LANES, last),
    )


@inline
def load_hidden(hidden: Floats, row: int) -> Tile:
    return simd.unsqueeze(load(hidden, _SQUEEZED, HIDDEN_BAND * row))


@inline
def store_hidden(hidden: Floats, row: int, values: Tile) -> None:
    store(hidden, _SQUEEZED, HIDDEN_BAND * row, simd.squeeze(values))


@inline
def fetch_hidden(hidden: Floats, row: int) -> None:
    simd.prefetch_to_write(hidden, _HIDDEN_LINES, HIDDEN_BAND * row)


@inline
def fetch_row(inputs: Floats, band: Band, run: Run, place: int) -> None:
    simd.prefetch(inputs, band, word_at(run, place) * inputs.shape[1])


@inline
def move_row(inputs: Floats, band: Band, run: Run, place: int, move: Tile) -> None:
    row, damper = word_at(run, place) * inputs.shape[1], run.tokens[U(place)]["damper"]
    store(inputs, band, row, move * damper + load(inputs, band, row))


@inline
def deliver(inputs: Floats, band: Band, run: Run, place: int, move: Tile, moves: Floats) -> None:
    """Keep a token's summed steps in `moves`. If that is empty, add them to its row at once."""
    if len(moves):
        store(moves, PACKED, BAND * place, move)
    else:
        fetch_row(inputs, band, run, place + AHEAD)
        move_row(inputs, band, run, place, move)


@helper
def average(inputs: Floats, run: Run, band: Band, hidden: Floats, sums: Floats) -> None:
    width, total = inputs.shape[1], simd.zeros(band)
    store(sums, PACKED, 0, total)
    for place in range(run.size):
        fetch_row(inputs, band, run, place + AHEAD)
        total += load(inputs, band, word_at(run, place) * width)
        store(sums, PACKED, BAND * (place + 1), total)
    for centre in range(run.first, run.end):
        token, (start, stop) = run.tokens[U(centre)], window_of(run, centre)
        total = load(sums, PACKED, BAND * stop) - load(sums, PACKED, BAND * start)
        total = total - load(inputs, band, word_at(run, centre) * width) * token["repeats"]
        store_hidden(hidden, centre - run.first, total * token["share"])


@helper
def collect(
    inputs: Floats, steps: Floats, run: Run, band: Band, moves: Floats, sums: Floats
) -> None:
    """Like word2vec, give every context word the whole step rather than its share of the mean.

    A centre gives back what its own step brought to each of its word's repeats.
    """
    total = simd.zeros(band)
    for place in range(run.first + 1):
        store(sums, PACKED, BAND * place, total)
    for centre in range(run.first, run.end):
        fetch_hidden(steps, centre - run.first + AHEAD)
        total += load_hidden(steps, centre - run.first)
        store(sums, PACKED, BAND * (centre + 1), total)
    for place in range(run.end, run.size):
        store(sums, PACKED, BAND * (place + 1), total)
    for place in range(run.size):
        start, stop = window_of(run, place)
        total = load(sums, PACKED, BAND * stop) - load(sums, PACKED, BAND * start)
        repeats = run.tokens[U(place)]["repeats"]
        if repeats:
            total = total - load_hidden(steps, place - run.first) * repeats
        deliver(inputs, band, run, place, total, moves)
