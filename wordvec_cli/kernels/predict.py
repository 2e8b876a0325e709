"""The gradient step that every predictive model shares: input rows predict target words.

A batch of BATCH examples is scored against its targets and against one shared list of candidates
(noise words, or the whole vocabulary). That makes the work small matrix products in registers.
"""

import math
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs, aligned_zeros
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline
from wordvec_cli.kernels.loss_codes import NCE, SOFTMAX
from wordvec_cli.kernels.noise import NoiseTables, draw
from wordvec_cli.kernels.random import U, random_bits
from wordvec_cli.kernels.simd import LANES, Lanes, Rows, Tile, load, store
from wordvec_cli.kernels.tasks import is_stopped

BATCH = 16
_PADDING = 2 * BATCH
# These sizes fill the registers: 32 of 16 floats with AVX-512, about 128 floats elsewhere.
_SCORED_TOGETHER = LANES // 2
GROUP = 5
"""Candidates are updated this many at a time."""
_UPDATES_TWO_VECTORS = LANES == 16
_example_rows, _group_rows = simd.row_finder(_SCORED_TOGETHER), simd.row_finder(GROUP)

# `Scratch.table` starts with two vectors for each example. The other rows have a number for each.
_CARRIED = 0
_TARGET_OFFSETS = 2 * BATCH
_ACTIVE, _TARGET, _CANDIDATES = (BATCH * (2 * LANES + row) for row in range(3))


class Predictor(NamedTuple):
    """The output side of a model."""

    outputs: Floats
    loss: int
    candidates: int
    """The number of negatives; for softmax, of words."""
    batch: int
    """How many of a batch's BATCH places are used."""
    logit_shifts: Floats
    """For NCE, log(k q(word))."""
    noise: NoiseTables


class Scratch(NamedTuple):
    """One thread's working space."""

    rows: Ids
    targets: Ids
    candidates: Ids
    """Two lists, so that the next batch's rows can be fetched during this one."""
    table: Floats
    offsets: Longs
    """Where the rows and the targets start, for this batch and the next."""


def new_scratch(examples: int, candidates: int) -> Scratch:
    """Room for up to `examples` examples at a time."""
    padded = candidates + GROUP
    return Scratch(
        rows=aligned_zeros((examples + _PADDING,), np.int32),
        targets=aligned_zeros((examples + _PADDING,), np.int32),
        candidates=aligned_zeros((2, padded), np.int32),
        table=aligned_zeros((_CANDIDATES + BATCH * padded,), np.float32),
        offsets=aligned_zeros((_TARGET_OFFSETS + 2 * BATCH,), np.int64),
    )


@inline
def _exp_negative(x: Lanes) -> Lanes:
    """exp(x) for x <= 0, as a Taylor polynomial in x/32 squared five times."""
    y = simd.maximum(-20.0, x) * (1 / 32)
    power = (((y * (1 / 24) + 1 / 6) * y + 0.5) * y + 1.0) * y + 1.0
    for _ in range(5):
        power = power * power
    return power


@inline
def _sigmoid_and_softplus(x: Lanes) -> tuple[Lanes, Lanes]:
    small = _exp_negative(simd.copysign(x, -1.0))
    sigmoid = simd.copysign(1.0 / (small + 1.0) - 0.5, x) + 0.5
    # log(1 + small) is 2 atanh(ratio), whose series converges fast for a ratio under 1/3.
    ratio = small / (small + 2.0)
    square = ratio * ratio
    log = (((square * (2 / 7) + 2 / 5) * square + 2 / 3) * square + 2.0) * ratio
    return sigmoid, simd.maximum(0.0, x) + log


@inline
def _score_two(
    inputs: Floats, rows: Rows, outputs: Floats, first: Rows, second: Rows, table: Floats, at: int
) -> None:
    first_sums = second_sums = simd.zeros(rows)
    for column in range(0, inputs.shape[1], LANES):
        values = load(inputs, rows, column)
        first_sums += values * load(outputs, first, column)
        second_sums += values * load(outputs, second, column)
    simd.store_row_sums(table, at, BATCH, first_sums, second_sums)


@inline
def _score(
    inputs: Floats, outputs: Floats, scratch: Scratch, at: int, candidates: Ids, size: int
) -> None:
    """Put each example's dot products with its target and the candidates in the table."""
    width, table = inputs.shape[1], scratch.table
    for example in range(0, BATCH, _SCORED_TOGETHER):
        rows = _example_rows(scratch.rows, at + example, width)
        targets = _example_rows(scratch.targets, at + example, width)
        _score_two(inputs, rows, outputs, targets, candidates[0] * width, table, _TARGET + example)
        for index in range(1, size, 2):
            first, second = candidates[U(index)] * width, candidates[U(index + 1)] * width
            _score_two(
                inputs, rows, outputs, first, second, table, _CANDIDATES + BATCH * index + example
            )
    # The last group's spare places must take no step.
    for lane in range(0, BATCH, LANES):
        store(table, _CANDIDATES + BATCH * size, lane, 0.0)


@inline
def _logistic_steps(
    predictor: Predictor, scratch: Scratch, at: int, noise: Ids, part: int, rate: float
) -> float:
    """Turn the table's scores into step sizes for negative sampling or NCE. Returns the loss.

    Noise comes from the targets' own part, one of P that were dealt at random. Weighted by P times
    that part's share, each word is drawn as often as from the whole vocabulary, except for the
    target itself: it is always in the part, so its weight is divided by P. No bias remains.
    """
    table, parts = scratch.table, len(predictor.noise.shares)
    noise_weight = parts * predictor.noise.shares[U(part)]
    own_discount = noise_weight / parts - noise_weight
    is_nce = predictor.loss == NCE
    if is_nce:
        for example in range(BATCH):
            table[_TARGET + example] -= predictor.logit_shifts[U(scratch.targets[U(at + example)])]
    loss = simd.splat(0.0)
    for lane in range(0, BATCH, LANES):
        active = load(table, _ACTIVE, lane)
        error, cost = _sigmoid_and_softplus(0.0 - load(table, _TARGET, lane))
        store(table, _TARGET, lane, error * active * rate)
        loss += cost * active
        for index in range(len(noise)):
            word, row = noise[U(index)], _CANDIDATES + BATCH * index
            shift = predictor.logit_shifts[U(word)] if is_nce else np.float32(0)
            is_own = simd.matches(scratch.targets, at + lane, word)
            weight = (is_own * own_discount + noise_weight) * active
            error, cost = _sigmoid_and_softplus(load(table, row, lane) - shift)
            store(table, row, lane, error * (weight * -rate))
            loss += cost * weight
    total: float = simd.lane_sum(loss)
    return total


@helper
def _softmax_steps(table: Floats, words: int, rate: float) -> float:
    """Turn the table's scores into step sizes for full softmax. Returns the loss."""
    loss, end = 0.0, _CANDIDATES + BATCH * words
    for lane in range(0, BATCH, LANES):
        active, target = load(table, _ACTIVE, lane), load(table, _TARGET, lane)
        highest = target
        for row in range(_CANDIDATES, end, BATCH):
            highest = simd.maximum(highest, load(table, row, lane))
        total = simd.splat(0.0)
        for row in range(_CANDIDATES, end, BATCH):
            power = _exp_negative(load(table, row, lane) - highest)
            store(table, row, lane, power)
            total += power
        scale = active * -rate / total
        for row in range(_CANDIDATES, end, BATCH):
            store(table, row, lane, load(table, row, lane) * scale)
        loss += simd.lane_sum((highest - target) * active)
        store(table, _TARGET, lane, total)
    for example in range(BATCH):
        loss += table[_ACTIVE + example] * math.log(table[_TARGET + example])
        table[_TARGET + example] = table[_ACTIVE + example] * rate
    return loss


@inline
def _update_later_group(
    inputs: Floats,
    outputs: Floats,
    scratch: Scratch,
    active: int,
    group: Rows,
    first: int,
    column: int,
    is_double: bool,
) -> None:
    """Move a group of candidates, and carry their pull on the inputs over to the first group.

    With `is_double`, two vectors of columns share each example's addresses and steps.
    """
    table, beside = scratch.table, column + LANES * is_double
    others, moves = load(outputs, group, column), simd.zeros(group)
    others_beside, moves_beside = load(outputs, group, beside), simd.zeros(group)
    for example in range(active):
        row, carried = scratch.offsets[U(example)], _CARRIED + 2 * LANES * example
        steps = simd.spread(table, _CANDIDATES + BATCH * first + example, BATCH, others)
        moves += steps * load(inputs, row, column)
        store(table, carried, 0, simd.add_rows(load(table, carried, 0), steps * others))
        if is_double:
            moves_beside += steps * load(inputs, row, beside)
            pull = simd.add_rows(load(table, carried, LANES), steps * others_beside)
            store(table, carried, LANES, pull)
    simd.add_to(outputs, group, column, moves)
    if is_double:
        simd.add_to(outputs, group, beside, moves_beside)


@inline
def _update_example(
    inputs: Floats,
    outputs: Floats,
    rows: tuple[int, int, int, int],
    column: int,
    step: float,
    pulls: Tile,
    kept: Lanes,
    value: Lanes,
) -> None:
    row, target, next_row, next_target = rows
    simd.prefetch(inputs, next_row, column)
    simd.prefetch(outputs, next_target, column)
    wanted = load(outputs, target, column)
    store(outputs, target, column, value * step + wanted)
    store(inputs, row, column, simd.add_rows(wanted * step + kept, pulls))


@inline
def _update_first_group(
    inputs: Floats,
    outputs: Floats,
    scratch: Scratch,
    active: int,
    group: Rows,
    retained: float,
    carries: bool,
    column: int,
    is_double: bool,
) -> None:
    """Move the first group, the targets and the inputs, and fetch the next batch's rows."""
    table, offsets, beside = scratch.table, scratch.offsets, column + LANES * is_double
    others, moves = load(outputs, group, column), simd.zeros(group)
    others_beside, moves_beside = load(outputs, group, beside), simd.zeros(group)
    for example in range(active):
        row, target = offsets[U(example)], offsets[U(_TARGET_OFFSETS + example)]
        rows = (
            row,
            target,
            offsets[U(BATCH + example)],
            offsets[U(_TARGET_OFFSETS + BATCH + example)],
        )
        step = table[U(_TARGET + example)]
        steps = simd.spread(table, _CANDIDATES + example, BATCH, others)
        value, value_beside = load(inputs, row, column), load(inputs, row, beside)
        kept, kept_beside = value * retained, value_beside * retained
        if carries:
            carried = _CARRIED + 2 * LANES * example
            kept, kept_beside = (
                kept + load(table, carried, 0),
                kept_beside + load(table, carried, LANES),
            )
            store(table, carried, 0, 0.0)
            store(table, carried, LANES, 0.0)
        moves += steps * value
        _update_example(inputs, outputs, rows, column, step, steps * others, kept, value)
        if is_double:
            moves_beside += steps * value_beside
            _update_example(
                inputs,
                outputs,
                rows,
                beside,
                step,
                steps * others_beside,
                kept_beside,
                value_beside,
            )
    simd.add_to(outputs, group, column, moves)
    if is_double:
        simd.add_to(outputs, group, beside, moves_beside)


@inline
def _update_columns(
    inputs: Floats,
    outputs: Floats,
    scratch: Scratch,
    active: int,
    lists: tuple[Ids, Ids, int],
    retained: float,
    column: int,
    is_double: bool,
) -> None:
    (candidates, coming, size), width = lists, inputs.shape[1]
    # The inputs must not move before every group has used them, so the first group comes last.
    for first in range((size - 1) // GROUP * GROUP, -1, -GROUP):
        next_group, group = _group_rows(coming, first, width), _group_rows(candidates, first, width)
        simd.prefetch(outputs, next_group, column)
        if is_double:
            simd.prefetch(outputs, next_group, column + LANES)
        if first:
            _update_later_group(inputs, outputs, scratch, active, group, first, column, is_double)
        else:
            _update_first_group(
                inputs, outputs, scratch, active, group, retained, size > GROUP, column, is_double
            )


@inline
def _update(
    inputs: Floats,
    outputs: Floats,
    scratch: Scratch,
    at: int,
    active: int,
    lists: tuple[Ids, Ids, int],
    retained: float,
) -> None:
    """Take the table's steps. `lists` holds the candidates, the next ones, and their number."""
    width = inputs.shape[1]
    for example in range(2 * BATCH):
        scratch.offsets[example] = scratch.rows[U(at + example)] * width
        scratch.offsets[_TARGET_OFFSETS + example] = scratch.targets[U(at + example)] * width
    doubled = width - width % (2 * LANES) if _UPDATES_TWO_VECTORS else 0
    for column in range(0, doubled, 2 * LANES):
        _update_columns(inputs, outputs, scratch, active, lists, retained, column, True)
    for column in range(doubled, width, LANES):
        _update_columns(inputs, outputs, scratch, active, lists, retained, column, False)


@helper
def train_examples(
    inputs: Floats,
    predictor: Predictor,
    scratch: Scratch,
    count: int,
    part: int,
    rate: float,
    seed: int,
    retained: float,
    counters: Longs,
) -> float:
    """Teach the first `count` of `scratch.rows` to predict `scratch.targets`. Returns their loss.

    All the targets belong to `part`. An input row becomes `retained` times itself plus its step:
    1 moves it, and 0 leaves the step in its place, for models whose inputs are means of other rows.
    """
    if count == 0:
        return 0.0
    scratch.rows[count : count + _PADDING] = scratch.rows[count - 1]
    scratch.targets[count : count + _PADDING] = scratch.targets[count - 1]
    table, size, outputs = scratch.table, predictor.candidates, predictor.outputs
    is_softmax = predictor.loss == SOFTMAX
    candidates, coming = scratch.candidates[0], scratch.candidates[1]
    for index in range(size):
        bits = random_bits(seed, index)
        candidates[index] = coming[index] = (
            index if is_softmax else draw(predictor.noise, part, bits)
        )
    # Spare places are written too, so they must name a row that this thread owns.
    scratch.candidates[:, size:] = candidates[0]

    loss, drawn, active = 0.0, size, 0
    for at in range(0, count, predictor.batch):
        if active != min(predictor.batch, count - at):
            active = min(predictor.batch, count - at)
            for example in range(BATCH):
                table[_ACTIVE + example] = example < active
        if not is_softmax:
            for index in range(size):
                coming[U(index)] = draw(predictor.noise, part, random_bits(seed, drawn + index))
            drawn += size
        _score(inputs, outputs, scratch, at, candidates, size)
        if is_softmax:
            loss += _softmax_steps(table, size, rate)
        else:
            loss += _logistic_steps(predictor, scratch, at, candidates[:size], part, rate)
        _update(inputs, outputs, scratch, at, active, (candidates, coming, size), retained)
        candidates, coming = coming, candidates
        if is_stopped(counters):
            break
    return loss
