"""Plain CBOW's means, and their gradients, in one band of columns.

Every window is a difference of two running sums, so its width costs nothing.
"""

from wordvec_cli.core.arrays import Floats
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.runs import Run, centres_around, share_of_mean, window_of
from wordvec_cli.kernels.simd import LANES, load, store

BAND = 4 * LANES
"""The columns that are taken at once."""
PACKED = tuple(range(0, BAND, LANES))
"""The vectors of a band that is stored by itself."""
Band = tuple[int, int, int, int]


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
def fetch_row(inputs: Floats, band: Band, coming: Run, place: int) -> None:
    """Of a token of the next run, counted from its start."""
    word = coming.tokens[U(min(coming.low + place, coming.high - 1))]
    simd.prefetch(inputs, band, word * inputs.shape[1])


@helper
def average(
    inputs: Floats, run: Run, coming: Run, band: Band, hidden: Floats, sums: Floats
) -> None:
    width, total = inputs.shape[1], simd.zeros(band)
    store(sums, PACKED, 0, total)
    for place in range(run.high - run.low):
        fetch_row(inputs, band, coming, place)
        simd.prefetch(hidden, band, min(place, run.end - run.first) * width)
        total += load(inputs, band, run.tokens[U(run.low + place)] * width)
        store(sums, PACKED, BAND * (place + 1), total)
    for centre in range(run.first, run.end):
        (start, stop), repeats = window_of(run, centre), run.repeats[U(centre)]
        total = load(sums, PACKED, BAND * (stop - run.low))
        total = total - load(sums, PACKED, BAND * (start - run.low))
        total = total - load(inputs, band, run.tokens[U(centre)] * width) * repeats
        store(
            hidden, band, (centre - run.first) * width, total * share_of_mean(stop - start, repeats)
        )


@helper
def collect(steps: Floats, ahead: int, run: Run, band: Band, moves: Floats, sums: Floats) -> None:
    """Like word2vec, give every context word the whole step rather than its share of the mean.

    A centre gives back what its own step brought to each of its word's repeats. The next run's
    steps start `ahead` rows on.
    """
    width, total = steps.shape[1], simd.zeros(band)
    store(sums, PACKED, 0, total)
    for row in range(run.end - run.first):
        simd.prefetch(steps, band, (row + ahead) * width)
        total += load(steps, band, row * width)
        store(sums, PACKED, BAND * (row + 1), total)
    for place in range(run.low, run.high):
        start, stop = centres_around(run, place)
        total = load(sums, PACKED, BAND * (stop - run.first))
        total = total - load(sums, PACKED, BAND * (start - run.first))
        if run.first <= place < run.end:
            total = total - load(steps, band, (place - run.first) * width) * run.repeats[U(place)]
        store(moves, PACKED, BAND * (place - run.low), total)
