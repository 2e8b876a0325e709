"""GloVe (Pennington, Socher and Manning 2014), on the race-free schedule of `blocks`."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.blocks import claim_block, release_block
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.random import U, below, random_bits
from wordvec_cli.kernels.simd import LANES, load, store
from wordvec_cli.kernels.tasks import TRAINED, increase

CELL = np.dtype([("word", "i4"), ("context", "i4"), ("log", "f4"), ("weight", "f4")], align=True)
BIAS, BIAS_SQUARES, ROW_SQUARES, EXTRAS = 0, 1, 2, 4
_AHEAD = 6


class Side(NamedTuple):
    """The words' or the contexts' parameters."""

    rows: Floats
    extras: Floats
    """For each row, its bias and AdaGrad's sums of squares."""


@kernel
def place_cells(
    blocks: Ids,
    words: Ids,
    contexts: Ids,
    logs: Floats,
    weights: Floats,
    cursors: Longs,
    cells: np.ndarray,
) -> None:
    """Write each cell at its block's cursor."""
    for index in range(len(blocks)):
        cell = cells[U(cursors[U(blocks[index])])]
        cursors[U(blocks[index])] += 1
        cell["word"], cell["context"] = words[index], contexts[index]
        cell["log"], cell["weight"] = logs[index], weights[index]


@kernel
def shuffle_cells(halves: Longs, seed: int) -> None:
    """Shuffle cells, seen as rows of two 64-bit numbers."""
    for index in range(len(halves)):
        other = U(below(random_bits(seed, index), index + 1))
        for half in range(2):
            halves[index, half], halves[other, half] = halves[other, half], halves[index, half]


@helper
def _train_cells(words: Side, contexts: Side, cells: np.ndarray, rate: float, dim: int) -> float:
    """Stanford's rule, but with one sum of squares for a row rather than one for each number.

    As there, the sums start at 1 and take the step after the rate, and a bias has a rate of 1.
    """
    width, loss, share = words.rows.shape[1], 0.0, np.float32(1 / dim)
    for index in range(len(cells)):
        cell, coming = cells[U(index)], cells[U(min(index + _AHEAD, len(cells) - 1))]
        word, context = U(cell["word"]), U(cell["context"])
        left, right = cell["word"] * width, cell["context"] * width
        simd.prefetch(words.extras, coming["word"] * EXTRAS, 0)
        simd.prefetch(contexts.extras, coming["context"] * EXTRAS, 0)
        products = word_squares = context_squares = simd.splat(0.0)
        for column in range(0, width, LANES):
            simd.prefetch(words.rows, coming["word"] * width, column)
            simd.prefetch(contexts.rows, coming["context"] * width, column)
            w, c = load(words.rows, left, column), load(contexts.rows, right, column)
            products += w * c
            word_squares += w * w
            context_squares += c * c
        offset = words.extras[word, BIAS] + contexts.extras[context, BIAS] - cell["log"]
        error = simd.lane_sum(products) + offset
        slope = cell["weight"] * error
        step = np.float32(rate) * slope
        loss += slope * error
        word_step = _adapt(words.extras, word, slope, step, simd.lane_sum(context_squares) * share)
        context_step = _adapt(
            contexts.extras, context, slope, step, simd.lane_sum(word_squares) * share
        )
        for column in range(0, width, LANES):
            w, c = load(words.rows, left, column), load(contexts.rows, right, column)
            store(words.rows, left, column, w - c * word_step)
            store(contexts.rows, right, column, c - w * context_step)
    return loss


@inline
def _adapt(extras: Floats, row: int, slope: float, step: float, mean_square: float) -> float:
    """Move a row's bias, and return the step for its vector."""
    one = np.float32(1)
    bias_rate, row_rate = (
        one / np.sqrt(extras[row, BIAS_SQUARES]),
        one / np.sqrt(extras[row, ROW_SQUARES]),
    )
    extras[row, BIAS] -= slope * bias_rate
    extras[row, BIAS_SQUARES] += slope * slope
    extras[row, ROW_SQUARES] += step * step * mean_square
    return step * row_rate


@kernel
def train_cells(
    words: Side,
    contexts: Side,
    cells: np.ndarray,
    starts: Longs,
    order: Ids,
    parts: int,
    rate: float,
    dim: int,
    losses: Doubles,
    counters: Longs,
) -> None:
    """One thread's share of an epoch. Block b is `cells[starts[b]:starts[b + 1]]`."""
    while True:
        task = claim_block(order, parts, counters)
        if task < 0:
            return
        block = order[task, 0] * parts + order[task, 1]
        own = cells[starts[block] : starts[block + 1]]
        losses[block] = _train_cells(words, contexts, own, rate, dim)
        release_block(order, task, parts, counters)
        increase(counters, TRAINED, len(own))
