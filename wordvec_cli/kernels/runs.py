"""CBOW's examples: runs of neighbouring centres, and what is counted in their windows."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.machine import count_bits
from wordvec_cli.kernels.positions import Positions
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.simd import LANES, above, matches
from wordvec_cli.kernels.windows import Windows

FEWEST_IN_BURST = 3


class Runs(NamedTuple):
    """A round's examples: the shards' `Windows`, and runs of neighbouring centres in them."""

    tokens: Ids
    starts: Ids
    ends: Ids
    repeats: Floats
    """How many tokens of each window are no context: its centre, and any burst of that word."""
    runs: Ids
    """In training order, the rows of `list_runs`."""
    run_length: int
    """The longest run."""
    positions: Positions


@kernel
def list_runs(
    starts: Ids, ends: Ids, shard: int, first: int, end: int, length: int, runs: Ids
) -> None:
    """Describe each run by its shard, the range of its centres and the range of their windows."""
    for run in range(len(runs)):
        low = run_first = first + run * length
        high = run_end = min(run_first + length, end)
        for centre in range(run_first, run_end):
            low, high = min(low, starts[U(centre)]), max(high, ends[U(centre)])
        for field, value in enumerate((shard, run_first, run_end, low, high)):
            runs[run, field] = value


@kernel
def count_repeats(windows: Windows, first: int, end: int, repeats: Floats) -> None:
    """A word in a burst could be predicted from itself, and would learn nothing else.

    A single repeat stays in the context: prose is full of them, and its vectors gain by them.
    LANES numbers must follow the tokens, as the windows' starts do.
    """
    tokens, starts, ends = windows
    for centre in range(first, end):
        word, count, stop = tokens[U(centre)], 0, ends[U(centre)]
        for place in range(starts[U(centre)], stop, LANES):
            in_window = (U(1) << U(min(LANES, stop - place))) - U(1)
            count += count_bits(above(matches(tokens, place, word), 0.5) & in_window)
        repeats[U(centre)] = count if count >= FEWEST_IN_BURST else 1


@inline
def run_fields(source: Runs, run: int) -> tuple[int, int, int, int, int]:
    """Those of the last run stand in for any beyond it."""
    runs, run = source.runs, min(run, len(source.runs) - 1)
    return runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3], runs[run, 4]


@inline
def shard_windows(source: Runs, shard: int) -> Windows:
    return Windows(source.tokens[shard], source.starts[shard], source.ends[shard])


@helper
def _count_steps(source: Runs, run: int, steps: Floats, changes: Floats) -> None:
    """Add to each word the examples of a run whose context it is in. `changes` is scratch space."""
    shard, first, end, low, high = run_fields(source, run)
    tokens, starts, ends = shard_windows(source, shard)
    repeats = source.repeats[shard]
    for place in range(high - low + 1):
        changes[U(place)] = 0
    for centre in range(first, end):
        changes[U(starts[U(centre)] - low)] += 1
        changes[U(ends[U(centre)] - low)] -= 1
        steps[U(tokens[U(centre)])] -= repeats[U(centre)]
    windows = np.float32(0)
    for place in range(low, high):
        windows += changes[U(place - low)]
        steps[U(tokens[U(place)])] += windows


@helper
def find_dampers(source: Runs, first_run: int, dampers: Floats, steps: Floats, most: float) -> None:
    """Fill a row for each run of a mini-batch, so that no word takes more than `most` whole steps.

    A word with no step at all gets zero, so that no rounding error moves it either.
    """
    for run in range(len(dampers)):
        _count_steps(source, first_run + run, steps, dampers[run])
    for run in range(len(dampers)):
        shard, _, _, low, high = run_fields(source, first_run + run)
        tokens, own = source.tokens[shard, low:], dampers[run]
        for place in range(high - low):
            count = steps[U(tokens[U(place)])]
            own[U(place)] = np.float32(count > 0) * most / max(count, most)
    for run in range(len(dampers)):
        shard, _, _, low, high = run_fields(source, first_run + run)
        tokens = source.tokens[shard, low:]
        for place in range(high - low):
            steps[U(tokens[U(place)])] = 0
