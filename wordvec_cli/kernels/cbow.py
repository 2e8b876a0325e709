"""The race-free schedule for models that predict from a mean of several rows.

A mini-batch passes through three stages:
1. each example's context rows are averaged into a hidden row;
2. the hidden rows predict their targets, which leaves a step in place of each;
3. the steps are added to the context rows.

While one mini-batch is in stage 2, the one before it is in stage 3 and the one after it in stage 1.
Stage 2 is shared out by parts of the targets. The others treat each column alone, so they are
shared out by columns, and no input row passes between cores. For many threads, a range of columns
is also cut into groups, of runs or of words. No cut changes the result.

Neighbouring examples have nearly the same context, and none sees the others' steps. With a wide
window or a repeated word, a row would take hundreds of steps to correct one error. So stage 3
damps the steps of a row that has too many.
"""

from typing import NamedTuple

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.means import (
    BAND,
    HIDDEN_BAND,
    PACKED,
    average,
    band_at,
    collect,
    fetch_hidden,
    load_hidden,
    move_row,
    store_hidden,
)
from wordvec_cli.kernels.positions import (
    RUNS_PER_SAMPLE,
    Positions,
    average_weighted,
    collect_weighted,
    move_weights,
    pull_weights,
)
from wordvec_cli.kernels.predict import Predictor, Scratch, train_examples
from wordvec_cli.kernels.random import U, random_bits
from wordvec_cli.kernels.runs import Examples, Runs, run_at, runs_of, word_at
from wordvec_cli.kernels.simd import load, store
from wordvec_cli.kernels.tasks import (
    FIRST_FREE,
    TASKS,
    TRAINED,
    count_of,
    idle,
    increase,
    is_stopped,
    take_ticket,
)

COUNTERS_OF_RANGE = 3
_TAKEN, _DONE, _PARTS_TAKEN = range(COUNTERS_OF_RANGE)


class Sharing(NamedTuple):
    """How the threads share stages 1 and 3."""

    column_cuts: Longs
    """Whole bands. Each range has a queue of its own tasks, and a queue of parts."""
    run_groups: int
    word_groups: int
    """A power of two; 1 if there is one group of runs."""
    moves: Floats
    """For each band, the summed steps of the tokens of a mini-batch. Empty with one group."""


class Stages(NamedTuple):
    """What stages 1 and 3 work on."""

    inputs: Floats
    positions: Positions
    source: Runs
    hidden: Floats
    """For each of two mini-batches and each band, the examples' means or steps."""
    sharing: Sharing


@inline
def _moves_start(source: Runs, first: int, number: int) -> int:
    """Of a run, in a mini-batch that starts with the run `first`."""
    return BAND * int(source.places[number] - source.places[first])


@inline
def _group_of(stages: Stages, runs: int, group: int) -> tuple[int, int]:
    groups = stages.sharing.run_groups
    return runs * group // groups, runs * (group + 1) // groups


@helper
def _collect(stages: Stages, batch: int, columns: Longs, group: int, room: Floats) -> None:
    """Sum each token's steps. A sole group adds them to the rows at once."""
    inputs, positions, source, hidden, sharing = stages
    (first, runs), length, width = runs_of(source, batch), source.run_length, inputs.shape[1]
    start, stop = _group_of(stages, runs, group)
    for number in range(start, stop if len(positions.weights) else start):
        if number % RUNS_PER_SAMPLE == 0:
            run = run_at(source, first + number)
            pulls = positions.moves[number // RUNS_PER_SAMPLE]
            for column in range(columns[0], columns[1], BAND):
                steps = hidden[batch & 1, column // BAND][HIDDEN_BAND * number * length :]
                pull_weights(inputs, steps, run, band_at(column, width), pulls)
    for number in range(start, stop):
        run = run_at(source, first + number)
        for column in range(columns[0], columns[1], BAND):
            band = band_at(column, width)
            steps = hidden[batch & 1, column // BAND][HIDDEN_BAND * number * length :]
            moves = sharing.moves[column // BAND][_moves_start(source, first, first + number) :]
            if len(positions.weights):
                collect_weighted(inputs, steps, run, band, moves, positions.weights, room)
            else:
                collect(inputs, steps, run, band, moves, room)


@helper
def _apply(stages: Stages, batch: int, columns: Longs, group: int) -> None:
    """Add the summed steps to the rows of one group of words."""
    inputs, positions, source, _, sharing = stages
    (first, runs), mask = runs_of(source, batch), sharing.word_groups - 1
    for column in range(columns[0], columns[1], BAND):
        band = band_at(column, inputs.shape[1])
        for number in range(first, first + runs if sharing.run_groups > 1 else first):
            run = run_at(source, number)
            moves = sharing.moves[column // BAND][_moves_start(source, first, number) :]
            for place in range(run.size):
                if word_at(run, place) & mask == group:
                    move_row(inputs, band, run, place, load(moves, PACKED, BAND * place))
        if group == 0:
            move_weights(positions, band)


@helper
def _average(stages: Stages, batch: int, columns: Longs, group: int, room: Floats) -> None:
    inputs, positions, source, hidden, _ = stages
    first, runs = runs_of(source, batch)
    start, stop = _group_of(stages, runs, group)
    for number in range(start, stop):
        run, row = run_at(source, first + number), number * source.run_length
        for column in range(columns[0], columns[1], BAND):
            band = band_at(column, inputs.shape[1])
            rows = hidden[batch & 1, column // BAND][HIDDEN_BAND * row :]
            if len(positions.weights):
                average_weighted(inputs, run, band, rows, positions.weights, room)
            else:
                average(inputs, run, band, rows, room)


@inline
def _column_task(stages: Stages, batch: int, queue: int, counters: Longs, room: Floats) -> bool:
    """Do the next task of a range of columns, if the phase before it is over."""
    column_cuts, run_groups, word_groups, _ = stages.sharing
    own, columns = FIRST_FREE + COUNTERS_OF_RANGE * queue, column_cuts[queue:]
    collected, applied, tasks = run_groups, run_groups + word_groups, 2 * run_groups + word_groups
    before = (batch + 1) * tasks
    done = count_of(counters, own + _DONE) - before
    ready = collected if done < collected else applied if done < applied else tasks
    task = take_ticket(counters, own + _TAKEN, before + ready) - before
    if task < 0:
        return False
    if task < collected:
        _collect(stages, batch - 1, columns, task, room)
    elif task < applied:
        _apply(stages, batch - 1, columns, task - collected)
    else:
        _average(stages, batch + 1, columns, task - applied, room)
    increase(counters, own + _DONE, 1)
    return True


@inline
def _take_part(batch: int, queue: int, queues: int, parts: int, counters: Longs) -> int:
    """Negative if the queue has none left."""
    first, end = queue * parts // queues, (queue + 1) * parts // queues
    before, own = (batch + 1) * (end - first), FIRST_FREE + COUNTERS_OF_RANGE * queue
    task = take_ticket(counters, own + _PARTS_TAKEN, before + end - first)
    return -1 if task < 0 else first + task - before


@helper
def _take_means(hidden: Floats, rows: Ids, means: Floats) -> None:
    for number in range(len(hidden)):
        band, source = band_at(number * BAND, means.shape[1]), hidden[number]
        for example in range(len(rows)):
            fetch_hidden(source, rows[U(example)])
        for example in range(len(rows)):
            store(means, band, example * means.shape[1], load_hidden(source, rows[U(example)]))


@helper
def _give_steps(hidden: Floats, rows: Ids, steps: Floats) -> None:
    for number in range(len(hidden)):
        band, target = band_at(number * BAND, steps.shape[1]), hidden[number]
        for example in range(len(rows)):
            store_hidden(target, rows[U(example)], load(steps, band, example * steps.shape[1]))


@inline
def _list_part(examples: Examples, batch: int, part: int, scratch: Scratch) -> tuple[int, int]:
    """Its means will lie side by side. Returns its range among the mini-batch's examples."""
    start, end = examples.part_starts[batch, part], examples.part_starts[batch, part + 1]
    targets = examples.targets[batch][start:]
    for example in range(end - start):
        scratch.rows[U(example)], scratch.targets[U(example)] = example, targets[U(example)]
    return start, end


@kernel
def train_runs(
    stages: Stages,
    predictor: Predictor,
    examples: Examples,
    rates: Doubles,
    seed: int,
    losses: Doubles,
    counters: Longs,
    thread: int,
    scratch: Scratch,
    means: Floats,
    room: Floats,
) -> None:
    """One thread's share of a CBOW round. `rates` is by mini-batch and `losses` by part.

    `means` holds the rows of a part. `room` holds a band of every token that a run spans, and of
    every offset in a window.
    """
    sharing, parts = stages.sharing, len(losses)
    queues = len(sharing.column_cuts) - 1
    tasks = queues * (2 * sharing.run_groups + sharing.word_groups) + parts
    spins = 0
    while not is_stopped(counters):
        batch = count_of(counters, TASKS) // tasks - 1
        if batch > len(rates):
            return
        spins += 1
        # A thread that keeps to its own queues finds their rows in its cache.
        for turn in range(queues):
            queue = (thread + turn) % queues
            if not _column_task(stages, batch, queue, counters, room):
                part = _take_part(batch, queue, queues, parts, counters)
                if part < 0:
                    continue
                if 0 <= batch < len(rates):
                    start, end = _list_part(examples, batch, part, scratch)
                    rows, hidden = examples.rows[batch][start:end], stages.hidden[batch & 1]
                    _take_means(hidden, rows, means)
                    count, bits = len(rows), random_bits(seed, batch * parts + part)
                    losses[part] += train_examples(
                        means, predictor, scratch, count, part, rates[batch], bits, 0.0, counters
                    )
                    _give_steps(hidden, rows, means)
                    increase(counters, TRAINED, count)
            increase(counters, TASKS, 1)
            spins = 0
            break
        idle(spins)
