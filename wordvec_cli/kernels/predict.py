"""The gradient step that every predictive model shares: input rows predict target words.

A batch of BATCH examples is scored against its targets and against one shared list of candidates
(noise words, or the whole vocabulary). That makes the work small matrix products in registers.
Each loop is cut so that its values fit in 16 vectors, or in 32 where a vector has 16 lanes.
"""

import math
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs, aligned_zeros
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline
from wordvec_cli.kernels.logistic import exp_negative, sigmoid_and_softplus
from wordvec_cli.kernels.loss_codes import NCE, SOFTMAX
from wordvec_cli.kernels.noise import NoiseTables, draw, fetch_draw
from wordvec_cli.kernels.random import U, random_bits
from wordvec_cli.kernels.simd import LANES, QUAD, QUADS, Rows, load, store
from wordvec_cli.kernels.tasks import is_stopped

BATCH = 16
_PADDING = 2 * BATCH
GROUP = 5
"""Candidates are taken this many at a time."""
_example_rows, _group_rows = simd.row_finder(QUADS, QUAD), simd.row_finder(GROUP)

# The rows of `Scratch.table` have a number for each example: its score, and then its step.
_ACTIVE, _TARGET, _CANDIDATES = 0, BATCH, 2 * BATCH
_GROUP_STEPS = tuple(range(0, GROUP * BATCH, BATCH))
_PACKED = tuple(range(0, GROUP * LANES, LANES))
_QUAD = tuple(range(0, QUAD * LANES, LANES))
_GROUP_QUADS = tuple(QUAD * LANES * (1 + place) for place in range(GROUP))
_GROUP_SUMS = (0,) * (GROUP * QUADS)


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
    packed: Floats
    """The candidates' rows before the batch's steps. Those of a group take turns, by vectors."""
    quads: Floats
    """Dot products on their way to the table."""
    table: Floats
    used: Floats
    """For each place in the list of candidates, 1, or 0 if it only fills the last group."""
    shifts: Floats


def new_scratch(examples: int, candidates: int, width: int) -> Scratch:
    """Room for up to `examples` examples at a time."""
    places = math.ceil(candidates / GROUP) * GROUP
    return Scratch(
        rows=aligned_zeros((examples + _PADDING,), np.int32),
        targets=aligned_zeros((examples + _PADDING,), np.int32),
        candidates=aligned_zeros((2, places), np.int32),
        packed=aligned_zeros((places * width,), np.float32),
        quads=aligned_zeros(((1 + GROUP) * QUAD * LANES,), np.float32),
        table=aligned_zeros((_CANDIDATES + BATCH * places,), np.float32),
        used=(np.arange(places) < candidates).astype(np.float32),
        shifts=np.zeros(places, np.float32),
    )


@inline
def _pack(outputs: Floats, candidates: Ids, coming: Ids, packed: Floats) -> None:
    width = outputs.shape[1]
    for first in range(0, len(candidates), GROUP):
        group, next_group = _group_rows(candidates, first, width), _group_rows(coming, first, width)
        for column in range(0, width, LANES):
            simd.prefetch_to_write(outputs, next_group, column)
            store(packed, _PACKED, first * width + GROUP * column, load(outputs, group, column))


@inline
def _score(
    inputs: Floats, outputs: Floats, scratch: Scratch, at: int, first: int, with_targets: bool
) -> None:
    """Put the examples' dot products with a group of candidates in the table."""
    width, table, quads = inputs.shape[1], scratch.table, scratch.quads
    packed = scratch.packed[first * width :]
    for lane in range(0, BATCH, LANES):
        for place in range(QUAD):
            rows = _example_rows(scratch.rows, at + lane + place, width)
            targets = _example_rows(scratch.targets, at + lane + place, width)
            sums, target_sums = simd.zeros(_GROUP_SUMS), simd.zeros(rows)
            for column in range(0, width, LANES):
                values = load(inputs, rows, column)
                sums += simd.outer(load(packed, _PACKED, GROUP * column), values)
                if with_targets:
                    target_sums += values * load(outputs, targets, column)
            store(quads, _GROUP_QUADS, LANES * place, simd.fold(sums))
            if with_targets:
                store(quads, 0, LANES * place, simd.fold(target_sums))
        for row in range(1 - with_targets, 1 + GROUP):
            scores = simd.quad_sums(load(quads, _QUAD, QUAD * LANES * row))
            store(table, _TARGET + BATCH * (first + row), lane, scores)


@inline
def _logistic_steps(
    predictor: Predictor, scratch: Scratch, at: int, noise: Ids, part: int, rate: float
) -> float:
    """Turn the table's scores into step sizes for negative sampling or NCE. Returns the loss.

    Noise comes from the targets' own part, one of P that were dealt at random. Weighted by P times
    that part's share, each word is drawn as often as from the whole vocabulary, except for the
    target itself: it is always in the part, so its weight is divided by P. No bias remains.
    """
    table, share = scratch.table, predictor.noise.shares[U(part)]
    noise_weight = len(predictor.noise.shares) * share
    if predictor.loss == NCE:
        for example in range(BATCH):
            table[_TARGET + example] -= predictor.logit_shifts[U(scratch.targets[U(at + example)])]
        for index in range(len(noise)):
            scratch.shifts[U(index)] = predictor.logit_shifts[U(noise[U(index)])]
    loss = simd.splat(0.0)
    for lane in range(0, BATCH, LANES):
        active = load(table, _ACTIVE, lane)
        error, cost = sigmoid_and_softplus(0.0 - load(table, _TARGET, lane))
        store(table, _TARGET, lane, error * active * rate)
        loss += cost * active
        for first in range(0, len(noise), GROUP):
            start = _CANDIDATES + BATCH * first + lane
            scores = load(table, _GROUP_STEPS, start)
            errors, costs = sigmoid_and_softplus(
                scores - simd.spread(scratch.shifts, first, 1, scores)
            )
            is_own = simd.matches(scratch.targets, at + lane, _group_rows(noise, first, 1))
            weights = (is_own * (share - noise_weight) + noise_weight) * active
            weights = weights * simd.spread(scratch.used, first, 1, scores)
            store(table, _GROUP_STEPS, start, errors * weights * -rate)
            loss = simd.add_rows(loss, costs * weights)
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
            power = exp_negative(load(table, row, lane) - highest)
            store(table, row, lane, power)
            total += power
        scale = active * -rate / total
        for row in range(_CANDIDATES, end, BATCH):
            store(table, row, lane, load(table, row, lane) * scale)
        for row in range(end, len(table), BATCH):
            store(table, row, lane, 0.0)
        loss += simd.lane_sum((highest - target) * active)
        store(table, _TARGET, lane, total)
    for example in range(BATCH):
        loss += table[_ACTIVE + example] * math.log(table[_TARGET + example])
        table[_TARGET + example] = table[_ACTIVE + example] * rate
    return loss


@inline
def _move_columns(
    inputs: Floats, outputs: Floats, rows: Ids, steps: Floats, group: Rows, column: int, both: bool
) -> None:
    """Move a group of candidates in one vector of columns, or in `both` it and the next."""
    moves = moves_beside = simd.zeros(group)
    for example in range(len(rows)):
        row, factors = rows[U(example)] * inputs.shape[1], simd.spread(steps, example, BATCH, moves)
        moves += factors * load(inputs, row, column)
        if both:
            moves_beside += factors * load(inputs, row, column + LANES)
    simd.add_to(outputs, group, column, moves)
    if both:
        simd.add_to(outputs, group, column + LANES, moves_beside)


@inline
def _move_candidates(inputs: Floats, outputs: Floats, rows: Ids, table: Floats, ids: Ids) -> None:
    width = inputs.shape[1]
    for first in range(0, len(ids), GROUP):
        group, steps = _group_rows(ids, first, width), table[_CANDIDATES + BATCH * first :]
        for column in range(0, width - LANES, 2 * LANES):
            _move_columns(inputs, outputs, rows, steps, group, column, True)
        if width & LANES:
            _move_columns(inputs, outputs, rows, steps, group, width - LANES, False)


@inline
def _move_examples(
    inputs: Floats, outputs: Floats, scratch: Scratch, at: int, active: int, retained: float
) -> None:
    """Move each input and its target, with the steps in registers, and fetch the next batch's."""
    width, table, packed = inputs.shape[1], scratch.table, scratch.packed
    for example in range(active):
        row = scratch.rows[U(at + example)] * width
        target = scratch.targets[U(at + example)] * width
        next_row = scratch.rows[U(at + BATCH + example)] * width
        next_target = scratch.targets[U(at + BATCH + example)] * width
        step = simd.splat(table[U(_TARGET + example)])
        steps = simd.spread(table, _CANDIDATES + example, BATCH, simd.zeros(_PACKED))
        for column in range(0, width, LANES):
            simd.prefetch_to_write(inputs, next_row, column)
            simd.prefetch_to_write(outputs, next_target, column)
            value, wanted = load(inputs, row, column), load(outputs, target, column)
            store(outputs, target, column, value * step + wanted)
            pulls = steps * load(packed, _PACKED, GROUP * column)
            store(inputs, row, column, simd.add_rows(wanted * step + value * retained, pulls))
        for first in range(GROUP, len(scratch.used), GROUP):
            steps = simd.spread(table, _CANDIDATES + BATCH * first + example, BATCH, steps)
            for column in range(0, width, LANES):
                pulls = steps * load(packed, _PACKED, first * width + GROUP * column)
                store(inputs, row, column, simd.add_rows(load(inputs, row, column), pulls))


@inline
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
    rows, targets, table = scratch.rows, scratch.targets, scratch.table
    for place in range(count, count + _PADDING):
        rows[U(place)], targets[U(place)] = rows[U(count - 1)], targets[U(count - 1)]
    size, outputs, is_softmax = predictor.candidates, predictor.outputs, predictor.loss == SOFTMAX
    candidates, coming = scratch.candidates[0], scratch.candidates[1]
    for index in range(len(candidates)):
        # Spare places are written too, so they must name a row that this thread owns.
        word = min(index, size - 1)
        word = word if is_softmax else draw(predictor.noise, part, random_bits(seed, word))
        candidates[U(index)] = coming[U(index)] = word

    loss, drawn, active = 0.0, size, 0
    for at in range(0, count, predictor.batch):
        if active != min(predictor.batch, count - at):
            active = min(predictor.batch, count - at)
            for example in range(BATCH):
                table[_ACTIVE + example] = example < active
        if not is_softmax:
            for index in range(size):
                coming[U(index)] = draw(predictor.noise, part, random_bits(seed, drawn + index))
                fetch_draw(predictor.noise, part, random_bits(seed, drawn + size + index))
            drawn += size
        _pack(outputs, candidates, coming, scratch.packed)
        _score(inputs, outputs, scratch, at, 0, True)
        for first in range(GROUP, size, GROUP):
            _score(inputs, outputs, scratch, at, first, False)
        if is_softmax:
            loss += _softmax_steps(table, size, rate)
        else:
            loss += _logistic_steps(predictor, scratch, at, candidates, part, rate)
        _move_candidates(inputs, outputs, rows[at : at + active], table, candidates)
        _move_examples(inputs, outputs, scratch, at, active, retained)
        candidates, coming = coming, candidates
        if is_stopped(counters):
            break
    return loss
