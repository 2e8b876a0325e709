"""A linear SVM with the squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).

Each label stands against the rest by itself, so a band of labels is solved at once, in vectors.
"""

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.bags import BAND, IN_BAND, Bags, pool, scatter
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.simd import Tile, load, store

START = -1.0
"""Every score starts at "no", so that most lines never move most labels."""
BIAS_WEIGHT = 0.3
"""The table's last row is the bias, as if every bag held it with this weight."""


@inline
def _sum(band: Tile) -> float:
    return simd.lane_sum(simd.add_rows(simd.splat(0.0), band))


@kernel
def descend(
    table: Floats,
    bags: Bags,
    squares: Floats,
    labels: Bags,
    first_label: int,
    order: Longs,
    cost: float,
    duals: Floats,
    signs: Floats,
) -> float:
    """One pass over some bags, for a table that is one band wide. Returns the dual's gain.

    `squares` holds the bags' squared lengths, and `signs` is scratch space of one band.
    """
    gain, ridge, bias_row = 0.0, np.float32(0.5 / cost), (len(table) - 1) * BAND
    for turn in range(len(order)):
        bag, coming = order[U(turn)], order[U(min(turn + 1, len(order) - 1))]
        for offset in range(0, 4 * BAND, BAND):
            simd.prefetch(bags.ids, bags.starts[U(coming)], offset)
            simd.prefetch(bags.weights, bags.starts[U(coming)], offset)
        simd.prefetch(duals, coming * BAND, 0)
        store(signs, IN_BAND, 0, -1.0)
        for at in range(labels.starts[U(bag)], labels.starts[U(bag + 1)]):
            if 0 <= labels.ids[U(at)] - first_label < BAND:
                signs[U(labels.ids[U(at)] - first_label)] = 1
        bias = load(table, IN_BAND, bias_row)
        scores = pool(table, 0, bags, bag) + bias * BIAS_WEIGHT + START
        sign, old = load(signs, IN_BAND, 0), load(duals, IN_BAND, bag * BAND)
        curvature = squares[U(bag)] + BIAS_WEIGHT**2 + ridge
        new = simd.maximum(0.0, old - (sign * scores - 1.0 + old * ridge) / curvature)
        change = new - old
        moved = _sum(change * change)
        if moved > 0:
            gain += 0.5 * curvature * moved
            store(duals, IN_BAND, bag * BAND, new)
            store(table, IN_BAND, bias_row, change * sign * BIAS_WEIGHT + bias)
            scatter(table, signs[:0], 0, bags, bag, change * sign)
    return gain
