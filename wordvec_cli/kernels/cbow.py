"""The race-free schedule for models that predict from a mean of several rows.

A mini-batch passes through three stages:
1. each example's context rows are averaged into a hidden row;
2. the hidden rows predict their targets, which leaves a step in place of each;
3. the steps are added to the context rows.

Stage 2 is shared out by parts of the targets. Stages 1 and 3 treat each column alone, so they are
shared out by columns, and no input row ever passes between cores. While one mini-batch is in stage
2, the one before it is in stage 3 and the one after it in stage 1.

Neighbouring examples have nearly the same context, and none sees the others' steps. With a wide
window or a repeated word, a row would take hundreds of steps to correct one error. So beside stage
2 each row's steps are counted, and stage 3 scales down those of a row that has too many.
"""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs, aligned_zeros
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.positions import (
    average_weighted,
    distribute_weighted,
    share_of_mean,
)
from wordvec_cli.kernels.predict import Predictor, Scratch, train_examples
from wordvec_cli.kernels.random import U, below, random_bits
from wordvec_cli.kernels.runs import Runs, find_dampers, run_fields, shard_windows
from wordvec_cli.kernels.simd import LANES, load, store
from wordvec_cli.kernels.tasks import FIRST_FREE, TASKS, TRAINED, claim, increase, wait_for


class MiniBatches(NamedTuple):
    """Room for two. Run r of a mini-batch keeps its examples from row `r * run_length` on."""

    hidden: Floats
    targets: Ids
    target_parts: Ids
    """-1 where a row holds no example."""
    dampers: Floats
    """For each run, the share of its steps that each token of its windows takes."""
    steps: Floats
    """Space for counting each word's steps. It holds zeros in between."""
    most_steps: float
    """How many whole steps a row may take in one mini-batch."""


class RunRoom(NamedTuple):
    """One thread's space for one run. What every column needs is worked out once, and kept here."""

    sums: Floats
    rows: Longs
    edges: Longs
    scales: Floats


def new_run_room(run_length: int, radius: int) -> RunRoom:
    span = run_length + 2 * radius + 1
    return RunRoom(
        aligned_zeros((span, 2 * LANES), np.float32),
        aligned_zeros((4, span), np.int64),
        aligned_zeros((2, span), np.int64),
        aligned_zeros((run_length,), np.float32),
    )


@inline
def _find_rows(source: Runs, run: int, width: int, room: RunRoom) -> None:
    """Note where this run's input rows start, and those of the next, which are fetched early."""
    shard, _, _, low, high = run_fields(source, run)
    next_shard, _, _, next_low, next_high = run_fields(source, run + 1)
    for place in range(high - low):
        room.rows[0, U(place)] = source.tokens[U(shard), U(low + place)] * width
        later = U(min(next_low + place, next_high - 1))
        room.rows[1, U(place)] = source.tokens[U(next_shard), later] * width


@helper
def _average(
    inputs: Floats, source: Runs, run: int, hidden: Floats, left: int, right: int, room: RunRoom
) -> None:
    """Every window is a difference of two running sums, so its width costs nothing."""
    width, sums, rows, later = inputs.shape[1], room.sums, room.rows[0], room.rows[1]
    shard, first, end, low, high = run_fields(source, run)
    starts, ends, size = room.edges[0], room.edges[1], end - first
    repeats = source.repeats[shard]
    _find_rows(source, run, width, room)
    if len(source.positions.rates):
        span, coming = (first, end, left, right), later[: high - low]
        windows = shard_windows(source, shard)
        average_weighted(inputs, source.positions, windows, repeats, span, hidden, coming)
        return
    for window in range(size):
        start, stop = source.starts[shard, U(first + window)], source.ends[shard, U(first + window)]
        starts[U(window)], ends[U(window)] = LANES * (start - low), LANES * (stop - low)
        room.scales[U(window)] = share_of_mean(stop - start, repeats[U(first + window)])
    centres = rows[first - low :]
    for column in range(left, right, LANES):
        total = simd.splat(0.0)
        store(sums, 0, 0, total)
        for place in range(high - low):
            simd.prefetch(inputs, later[U(place)], column)
            total += load(inputs, rows[U(place)], column)
            store(sums, LANES * place, LANES, total)
        for window in range(size):
            total = load(sums, ends[U(window)], 0) - load(sums, starts[U(window)], 0)
            total = total - load(inputs, centres[U(window)], column) * repeats[U(first + window)]
            store(hidden, window * width, column, total * room.scales[U(window)])


@inline
def _sort_by_edge(
    edges: Ids, low: int, span: int, width: int, reached: Longs, order: Longs
) -> None:
    """Order the windows' rows by one edge; `reached[p]` edges lie at or before `low + p`."""
    for place in range(span + 1):
        reached[U(place)] = 0
    for window in range(len(edges)):
        reached[U(edges[U(window)] - low)] += 1
    total = 0
    for place in range(span + 1):
        reached[U(place)], total = total, total + reached[U(place)]
    for window in range(len(edges)):
        edge = U(edges[U(window)] - low)
        order[U(reached[edge])] = window * width
        reached[edge] += 1


@helper
def _distribute(
    inputs: Floats,
    source: Runs,
    run: int,
    hidden: Floats,
    dampers: Floats,
    left: int,
    right: int,
    room: RunRoom,
) -> None:
    """Like word2vec, give every context word the whole step rather than its share of the mean.

    A token gets the steps of the windows that have started, less those that have ended. Both are
    running sums. A centre gives back what its own step brought to each of its word's repeats.
    """
    width, sums, rows, later = inputs.shape[1], room.sums, room.rows[0], room.rows[1]
    shard, first, end, low, high = run_fields(source, run)
    started, ended, by_start, by_end = room.edges[0], room.edges[1], room.rows[2], room.rows[3]
    repeats = source.repeats[shard]
    _find_rows(source, run, width, room)
    if len(source.positions.rates):
        span, coming = (first, end, left, right), later[: high - low]
        windows, positions = shard_windows(source, shard), source.positions
        distribute_weighted(inputs, positions, windows, repeats, span, hidden, dampers, low, coming)
        return
    _sort_by_edge(source.starts[shard, first:end], low, high - low, width, started, by_start)
    _sort_by_edge(source.ends[shard, first:end], low, high - low, width, ended, by_end)
    for column in range(left, right, LANES):
        opened = closed = simd.splat(0.0)
        store(sums, 0, 0, opened)
        store(sums, 0, LANES, closed)
        for window in range(end - first):
            simd.prefetch(hidden, (window + source.run_length) * width, column)
            opened += load(hidden, by_start[U(window)], column)
            closed += load(hidden, by_end[U(window)], column)
            store(sums, 2 * LANES * (window + 1), 0, opened)
            store(sums, 2 * LANES * (window + 1), LANES, closed)
        for place in range(high - low):
            simd.prefetch(inputs, later[U(place)], column)
            total = load(sums, 2 * LANES * started[U(place)], 0)
            total = total - load(sums, 2 * LANES * ended[U(place)], LANES)
            if first <= low + place < end:
                own = load(hidden, (low + place - first) * width, column)
                total = total - own * repeats[U(low + place)]
            simd.add_to(inputs, rows[U(place)], column, total * dampers[U(place)])


@helper
def _note_targets(source: Runs, run: int, part_of: Ids, targets: Ids, target_parts: Ids) -> None:
    shard, first, end, _, _ = run_fields(source, run)
    tokens, starts, ends = shard_windows(source, shard)
    target_parts[: source.run_length] = -1
    for centre in range(first, end):
        targets[U(centre - first)] = word = tokens[U(centre)]
        if ends[U(centre)] - starts[U(centre)] > source.repeats[U(shard), U(centre)]:
            target_parts[U(centre - first)] = part_of[U(word)]


@helper
def _select(targets: Ids, target_parts: Ids, part: int, seed: int, scratch: Scratch) -> int:
    """List a part's examples in random order.

    Neighbours have nearly the same context, so they would learn little from the same noise words.
    """
    rows, count = scratch.rows, 0
    for row in range(len(target_parts)):
        rows[U(count)] = row
        count += target_parts[U(row)] == part
    for example in range(count):
        other = U(below(random_bits(seed, -1 - example), example + 1))
        rows[U(example)], rows[other] = rows[other], rows[U(example)]
    for example in range(count):
        scratch.targets[U(example)] = targets[U(rows[U(example)])]
    return count


@inline
def _runs_of(source: Runs, batches: MiniBatches, batch: int) -> tuple[int, int]:
    """A mini-batch's first run and its number of runs; none before the first or after the last."""
    most = batches.targets.shape[1] // source.run_length
    return batch * most, min(most, len(source.runs) - batch * most) if batch >= 0 else 0


@kernel
def train_runs(
    inputs: Floats,
    predictor: Predictor,
    source: Runs,
    part_of: Ids,
    batches: MiniBatches,
    column_cuts: Longs,
    rates: Doubles,
    seed: int,
    losses: Doubles,
    counters: Longs,
    tasks: Longs,
    scratch: Scratch,
    room: RunRoom,
) -> None:
    """One thread's share of a CBOW round. `rates` is by mini-batch and `losses` by part.

    `tasks` numbers the ranges of columns, the parts and last the damping, in the order that this
    thread prefers.
    """
    shares, length = len(column_cuts) - 1, source.run_length
    for batch in range(-1, len(rates) + 1):
        if not wait_for(counters, TASKS, (batch + 1) * len(tasks)):
            return
        for task in tasks:
            if not claim(counters, FIRST_FREE + task, batch + 1):
                continue
            if task < shares:
                side, left, right = (batch + 1) & 1, column_cuts[task], column_cuts[task + 1]
                hidden = batches.hidden[side]
                old_first, old_runs = _runs_of(source, batches, batch - 1)
                first, runs = _runs_of(source, batches, batch + 1)
                for run in range(max(old_runs, runs)):
                    row = run * length
                    if run < old_runs:
                        steps, own = hidden[row:], batches.dampers[side, run]
                        _distribute(inputs, source, old_first + run, steps, own, left, right, room)
                    if run < runs:
                        _average(inputs, source, first + run, hidden[row:], left, right, room)
                    if run < runs and task == 0:
                        targets, parts = batches.targets[side], batches.target_parts[side]
                        _note_targets(source, first + run, part_of, targets[row:], parts[row:])
            elif 0 <= batch < len(rates) and task == len(tasks) - 1:
                first, runs = _runs_of(source, batches, batch)
                dampers = batches.dampers[batch & 1, :runs]
                find_dampers(source, first, dampers, batches.steps, np.float32(batches.most_steps))
            elif 0 <= batch < len(rates):
                side, part, rows = (
                    batch & 1,
                    task - shares,
                    length * _runs_of(source, batches, batch)[1],
                )
                part_seed = random_bits(seed, batch * len(losses) + part)
                count = _select(
                    batches.targets[side],
                    batches.target_parts[side, :rows],
                    part,
                    part_seed,
                    scratch,
                )
                losses[part] += train_examples(
                    batches.hidden[side],
                    predictor,
                    scratch,
                    count,
                    part,
                    rates[batch],
                    part_seed,
                    0.0,
                    counters,
                )
                increase(counters, TRAINED, count)
            increase(counters, TASKS, 1)
