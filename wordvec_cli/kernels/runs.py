"""CBOW's examples: runs of neighbouring centres, and what can be worked out before training.

The windows of a run share one radius. A token is then in the windows of just those centres that
are in its own, so the same range serves for the mean and for handing the steps back.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.machine import count_bits
from wordvec_cli.kernels.random import U, below, random_bits
from wordvec_cli.kernels.simd import FLOATS_IN_LINE, LANES, above, matches, prefetch
from wordvec_cli.kernels.windows import Windows

FEWEST_IN_BURST = 3
SHARD, FIRST, END, LOW, HIGH, RADIUS = range(6)
# Odd, so that it visits every place of a run whose length is a power of two.
_STRIDE = 27


TOKEN = np.dtype(
    [
        ("word", np.int32),
        # Its window, counted from the first token that the run spans.
        ("start", np.uint16),
        ("stop", np.uint16),
        # How many tokens of a centre's window are no context: itself, and any burst of its word.
        ("repeats", np.uint16),
        # Whether a centre of its word leaves it out.
        ("in_burst", np.uint16),
        # Each context word's share of a centre's mean; zero where there is none.
        ("share", np.float32),
        # The share of its steps that it takes.
        ("damper", np.float32),
    ],
    align=True,
)
Tokens = NDArray[np.void]


class Runs(NamedTuple):
    """A round's examples, in the order of training."""

    runs: Ids
    """The rows of `list_runs`."""
    places: Longs
    """How many tokens the windows of all earlier runs span."""
    tokens: Tokens
    """Those tokens. The kernels read on into the next run, so the longest span must follow them."""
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
    """Its centres are the tokens `first:end`, and their windows span the first `size`."""

    tokens: Tokens
    first: int
    end: int
    size: int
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
    row = source.runs[U(number)]
    return Run(
        source.tokens[source.places[U(number)] :],
        np.int64(row[FIRST] - row[LOW]),
        np.int64(row[END] - row[LOW]),
        np.int64(row[HIGH] - row[LOW]),
        np.int64(row[RADIUS]),
    )


@inline
def runs_of(source: Runs, batch: int) -> tuple[int, int]:
    """A mini-batch's first run and its number of runs; none before the first or after the last."""
    first = batch * source.runs_in_batch
    return first, min(source.runs_in_batch, len(source.runs) - first) if batch >= 0 else 0


@inline
def window_of(run: Run, place: int) -> tuple[int, int]:
    return np.int64(run.tokens[U(place)]["start"]), np.int64(run.tokens[U(place)]["stop"])


@inline
def word_at(run: Run, place: int) -> int:
    return np.int64(run.tokens[U(place)]["word"])


@inline
def _start_in(windows: Windows, source: Runs, number: int) -> int:
    """Where a run's span starts in the flat windows. The last run stands in for any beyond it."""
    row = source.runs[U(min(number, len(source.runs) - 1))]
    return row[SHARD] * windows.tokens.shape[1] + row[LOW]


@helper
def _copy(windows: Windows, source: Runs, number: int, steps: Floats) -> None:
    """Take a run's tokens out of its shard, and add to each word the steps that it takes."""
    run, shard, low = run_at(source, number), source.runs[number, SHARD], source.runs[number, LOW]
    coming = _start_in(windows, source, number + 1)
    for place in range(0, run.size + FLOATS_IN_LINE, FLOATS_IN_LINE):
        prefetch(windows.tokens, coming, place)
        prefetch(windows.starts, coming, place)
        prefetch(windows.ends, coming, place)
    words, starts, ends = windows.tokens[shard], windows.starts[shard], windows.ends[shard]
    for place in range(run.size):
        token, at = run.tokens[U(place)], U(low + place)
        start = max(starts[at] - low, place - run.radius, 0)
        stop = min(ends[at] - low, place + run.radius + 1, run.size)
        token["word"], token["start"], token["stop"] = words[at], start, stop
        token["repeats"] = token["in_burst"] = 0
        steps[U(words[at])] += np.float32(min(stop, run.end) - max(start, run.first))


@helper
def _count(run: Run, words: Ids, part_of: Ids, steps: Floats, targets: Ids, parts: Ids) -> None:
    """Note each centre's repeats, word and part, and take its repeats off its word's steps.

    A word in a burst could be predicted from itself, and would learn nothing else. A single repeat
    stays in the context: prose is full of them, and its vectors gain by them. LANES numbers must
    follow the `words`, as the windows' starts do.
    """
    for centre in range(run.first, run.end):
        word, count, (start, stop) = words[U(centre)], 0, window_of(run, centre)
        for place in range(start, stop, LANES):
            in_window = (U(1) << U(min(LANES, stop - place))) - U(1)
            count += count_bits(above(matches(words, place, word), 0.5) & in_window)
        if count >= FEWEST_IN_BURST:
            for place in range(start, stop):
                run.tokens[U(place)]["in_burst"] |= words[U(place)] == word
        count = count if count >= FEWEST_IN_BURST else 1
        token, contexts = run.tokens[U(centre)], stop - start - count
        token["repeats"] = count
        token["share"] = np.float32(contexts > 0) / np.float32(max(1, contexts))
        steps[U(word)] -= np.float32(count)
        targets[U(centre - run.first)] = word
        if contexts:
            parts[U(centre - run.first)] = part_of[U(word)]


@helper
def _damp(tokens: Tokens, steps: Floats, most: float) -> None:
    """A word with no step at all gets zero, so that no rounding error moves it either."""
    for place in range(len(tokens)):
        taken = steps[U(tokens[U(place)]["word"])]
        tokens[U(place)]["damper"] = min(taken * most, most) / max(taken, most)
    for place in range(len(tokens)):
        steps[U(tokens[U(place)]["word"])] = 0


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
    windows: Windows,
    source: Runs,
    batches: tuple[int, int],
    part_of: Ids,
    most_steps: float,
    examples: Examples,
    steps: Floats,
    room: Ids,
) -> None:
    """Fill in the tokens and the examples of a range of mini-batches.

    `windows` has a row for each shard, at the widest radius. No word may take more than
    `most_steps` whole steps in one mini-batch. `steps` holds a zero for each word,
    `examples.part_starts` holds zeros, and `room` has two rows as long as a mini-batch.
    """
    targets, parts, length = room[0], room[1], source.run_length
    for batch in range(batches[0], batches[1]):
        first, runs = runs_of(source, batch)
        # Rows without an example go to a further part, which nobody trains.
        for row in range(len(parts)):
            parts[U(row)] = examples.part_starts.shape[1] - 1
        for number in range(first, first + runs):
            _copy(windows, source, number, steps)
            words = windows.tokens[source.runs[number, SHARD]][source.runs[number, LOW] :]
            row = (number - first) * length
            _count(run_at(source, number), words, part_of, steps, targets[row:], parts[row:])
        tokens = source.tokens[source.places[first] : source.places[first + runs]]
        _damp(tokens, steps, np.float32(most_steps))
        _sort_by_part(targets, parts, length, examples, batch)
