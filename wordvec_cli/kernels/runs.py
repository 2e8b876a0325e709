"""CBOW's examples: runs of neighbouring centres, and what can be worked out before training.

The windows of a run share one radius. A token is then in the windows of just those centres that
are in its own, so the same range serves for the mean and for handing the steps back.
"""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.machine import count_bits
from wordvec_cli.kernels.random import U, below, random_bits
from wordvec_cli.kernels.simd import LANES, above, matches

FEWEST_IN_BURST = 3
SHARD, FIRST, END, LOW, HIGH, RADIUS = range(6)
# Odd, so that it visits every place of a run whose length is a power of two.
_STRIDE = 27


class Runs(NamedTuple):
    """A round's examples: the shards' `Windows` at their widest, and the runs in them."""

    tokens: Ids
    starts: Ids
    ends: Ids
    repeats: Floats
    """How many tokens of each window are no context: its centre, and any burst of that word."""
    runs: Ids
    """In training order, the rows of `list_runs`."""
    places: Longs
    """How many tokens the windows of all earlier runs span."""
    dampers: Floats
    """For each of those tokens, the share of its steps that it takes."""
    run_length: int
    """The longest run."""
    runs_in_batch: int


class Examples(NamedTuple):
    """For each mini-batch, its examples by the parts of their targets."""

    rows: Ids
    """Run r of a mini-batch has the hidden rows from `r * run_length` on."""
    targets: Ids
    part_starts: Ids


class Run(NamedTuple):
    """Its centres are the tokens `first:end`, and their windows span `low:high`."""

    tokens: Ids
    starts: Ids
    ends: Ids
    repeats: Floats
    first: int
    end: int
    low: int
    high: int
    radius: int


@kernel
def list_runs(
    starts: Ids, ends: Ids, centres: tuple[int, int, int], radii: tuple[int, int, int], runs: Ids
) -> None:
    """`centres` holds their range and a run's length; `radii` their range and a seed."""
    (first, end, length), (least, most, seed) = centres, radii
    for run in range(len(runs)):
        radius = least + below(random_bits(seed, run), most - least + 1)
        start, stop = first + run * length, min(first + (run + 1) * length, end)
        runs[run, FIRST], runs[run, END], runs[run, RADIUS] = start, stop, radius
        runs[run, LOW] = max(starts[start], start - radius)
        runs[run, HIGH] = min(ends[stop - 1], stop + radius)


@inline
def run_at(source: Runs, number: int) -> Run:
    """The last run stands in for any beyond it."""
    row = source.runs[U(min(number, len(source.runs) - 1))]
    shard = U(row[SHARD])
    return Run(
        source.tokens[shard],
        source.starts[shard],
        source.ends[shard],
        source.repeats[shard],
        np.int64(row[FIRST]),
        np.int64(row[END]),
        np.int64(row[LOW]),
        np.int64(row[HIGH]),
        np.int64(row[RADIUS]),
    )


@inline
def runs_of(source: Runs, batch: int) -> tuple[int, int]:
    """A mini-batch's first run and its number of runs; none before the first or after the last."""
    first = batch * source.runs_in_batch
    return first, min(source.runs_in_batch, len(source.runs) - first) if batch >= 0 else 0


@inline
def window_of(run: Run, place: int) -> tuple[int, int]:
    return (
        max(run.starts[U(place)], place - run.radius),
        min(run.ends[U(place)], place + run.radius + 1),
    )


@inline
def centres_around(run: Run, place: int) -> tuple[int, int]:
    """Those of the run whose windows hold a token."""
    start, stop = window_of(run, place)
    return max(start, run.first), min(stop, run.end)


@inline
def share_of_mean(window: int, repeats: float) -> float:
    """Each context word's, in a window of some tokens; zero where there is none."""
    contexts = np.float32(window) - repeats
    return np.float32(contexts > 0) / max(np.float32(1), contexts)


@helper
def _count(run: Run, part_of: Ids, steps: Floats, targets: Ids, parts: Ids) -> None:
    """Note each centre's repeats, word and part, and add to each word the steps that it takes.

    A word in a burst could be predicted from itself, and would learn nothing else. A single repeat
    stays in the context: prose is full of them, and its vectors gain by them. LANES numbers must
    follow the tokens, as the windows' starts do.
    """
    for centre in range(run.first, run.end):
        word, count, (start, stop) = run.tokens[U(centre)], 0, window_of(run, centre)
        for place in range(start, stop, LANES):
            in_window = (U(1) << U(min(LANES, stop - place))) - U(1)
            count += count_bits(above(matches(run.tokens, place, word), 0.5) & in_window)
        count = count if count >= FEWEST_IN_BURST else 1
        run.repeats[U(centre)] = count
        steps[U(word)] -= np.float32(count)
        targets[U(centre - run.first)] = word
        if stop - start > count:
            parts[U(centre - run.first)] = part_of[U(word)]
    for place in range(run.low, run.high):
        start, stop = centres_around(run, place)
        steps[U(run.tokens[U(place)])] += np.float32(stop - start)


@helper
def _damp(source: Runs, first: int, runs: int, steps: Floats, most: float) -> None:
    """A word with no step at all gets zero, so that no rounding error moves it either."""
    dampers = source.dampers[source.places[first] : source.places[first + runs]]
    done = 0
    for number in range(first, first + runs):
        run = run_at(source, number)
        for place in range(run.low, run.high):
            dampers[U(done)] = steps[U(run.tokens[U(place)])]
            done += 1
    for number in range(first, first + runs):
        run = run_at(source, number)
        for place in range(run.low, run.high):
            steps[U(run.tokens[U(place)])] = 0
    for place in range(len(dampers)):
        dampers[U(place)] = np.float32(dampers[U(place)] > 0) * most / max(dampers[U(place)], most)


@helper
def _sort_by_part(targets: Ids, parts: Ids, length: int, examples: Examples, batch: int) -> None:
    """Neighbours are kept apart: with nearly the same context, they learn little from one noise."""
    rows, wanted, starts = (
        examples.rows[batch],
        examples.targets[batch],
        examples.part_starts[batch],
    )
    for part in parts:
        starts[U(part)] += 1
    for part in range(1, len(starts)):
        starts[U(part)] += starts[U(part - 1)]
    for turn in range(length):
        for row in range(turn * _STRIDE % length, len(parts), length):
            starts[U(parts[U(row)])] = place = starts[U(parts[U(row)])] - 1
            rows[U(place)], wanted[U(place)] = row, targets[U(row)]


@kernel
def prepare_batches(
    source: Runs,
    batches: tuple[int, int],
    part_of: Ids,
    most_steps: float,
    examples: Examples,
    steps: Floats,
    room: Ids,
) -> None:
    """Fill in the repeats, the dampers and the examples of a range of mini-batches.

    No word may take more than `most_steps` whole steps in one. `steps` holds a zero for each word,
    `examples.part_starts` holds zeros, and `room` has two rows as long as a mini-batch.
    """
    targets, parts, length = room[0], room[1], source.run_length
    for batch in range(batches[0], batches[1]):
        first, runs = runs_of(source, batch)
        # Rows without an example go to a further part, which nobody trains.
        for row in range(len(parts)):
            parts[U(row)] = examples.part_starts.shape[1] - 1
        for number in range(runs):
            row = number * length
            _count(run_at(source, first + number), part_of, steps, targets[row:], parts[row:])
        _damp(source, first, runs, steps, np.float32(most_steps))
        _sort_by_part(targets, parts, length, examples, batch)
