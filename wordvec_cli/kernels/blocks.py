"""The race-free schedule for pairs.

Words and contexts are each dealt into P parts, which cuts the pairs into P x P blocks. Two blocks
that share neither part share no row, so they can run at the same time. Each part meets its blocks
in a fixed order, so the result does not depend on the threads.
"""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Bytes, Doubles, Floats, Ids, Longs
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.machine import load_word, store_word
from wordvec_cli.kernels.predict import Predictor, Scratch, train_examples
from wordvec_cli.kernels.random import U, advance, below, random_bits
from wordvec_cli.kernels.simd import prefetch
from wordvec_cli.kernels.tasks import FIRST_FREE, TASKS, TRAINED, increase, wait_for

_MOST_REPEATS_IN_BATCH = 2
_PAIRS_IN_LINE = 8


class SortedPairs(NamedTuple):
    """Shard s of a round keeps block b at `offsets[s, b]:offsets[s, b + 1]` from its start."""

    pairs: Ids
    starts: Longs
    offsets: Ids


@kernel
def sort_into_blocks(
    pairs: Ids,
    word_parts: Bytes,
    context_parts: Bytes,
    parts: int,
    blocks: Ids,
    into: Ids,
    offsets: Ids,
) -> None:
    """Counting-sort one shard's pairs by block. `blocks` is scratch space."""
    offsets[:] = 0
    for pair in range(len(pairs)):
        block = (
            np.int64(word_parts[U(pairs[U(pair), 0])]) * parts + context_parts[U(pairs[U(pair), 1])]
        )
        blocks[U(pair)] = block
        offsets[U(block)] += 1
    for block in range(1, len(offsets)):
        offsets[U(block)] += offsets[U(block - 1)]
    for pair in range(len(pairs)):
        block = U(blocks[U(pair)])
        offsets[block] = place = offsets[block] - 1
        # There are too many blocks for the CPU to notice that each is written in sequence.
        prefetch(into, 2 * place, -32)
        store_word(into, 2 * place, load_word(pairs, 2 * pair))


@helper
def _gather_shuffled(source: SortedPairs, block: int, seed: int, rows: Ids, targets: Ids) -> int:
    """Collect a block in random order: a batch that repeats one word would overshoot."""
    count, bits = 0, U(seed)
    for shard in range(len(source.offsets)):
        pairs, later = source.pairs[source.starts[shard] :], min(shard + 1, len(source.offsets) - 1)
        # A shard's share of a block is too short for the CPU to start fetching ahead by itself.
        coming = source.offsets[later, block : block + 2]
        for pair in range(coming[0], coming[1] + _PAIRS_IN_LINE, _PAIRS_IN_LINE):
            prefetch(source.pairs, 2 * source.starts[later], 2 * pair)
        for pair in range(source.offsets[shard, block], source.offsets[shard, block + 1]):
            bits = advance(bits)
            other = U(below(bits, count + 1))
            rows[U(count)], targets[U(count)] = rows[other], targets[other]
            rows[other], targets[other] = pairs[U(pair), 0], pairs[U(pair), 1]
            count += 1
    return count


@helper
def batch_for(rows: Ids, targets: Ids, count: int, most: int) -> int:
    """A batch size for a shuffled block, in which no row takes many steps at once.

    A block from a repetitive stretch of text holds few words, however varied the whole text is.
    """
    same_rows = same_targets = 0
    for pair in range(count - 1):
        same_rows += rows[U(pair)] == rows[U(pair + 1)]
        same_targets += targets[U(pair)] == targets[U(pair + 1)]
    batch = most
    while batch > 1 and batch * max(same_rows, same_targets) > _MOST_REPEATS_IN_BATCH * count:
        batch >>= 1
    return batch


@inline
def claim_block(order: Ids, parts: int, counters: Longs) -> int:
    """Take the next row of `order` and wait until both its parts are free; -1 when none is left.

    A row holds a word part, a context part, and how many blocks each of them runs before this one.
    """
    task = increase(counters, TASKS, 1)
    if task >= len(order):
        return -1
    word_part, context_part, turn = order[task, 0], order[task, 1], order[task, 2]
    is_free = wait_for(counters, FIRST_FREE + word_part, turn) and wait_for(
        counters, FIRST_FREE + parts + context_part, turn
    )
    return task if is_free else -1


@inline
def release_block(order: Ids, task: int, parts: int, counters: Longs) -> None:
    increase(counters, FIRST_FREE + order[task, 0], 1)
    increase(counters, FIRST_FREE + parts + order[task, 1], 1)


@kernel
def train_blocks(
    inputs: Floats,
    predictor: Predictor,
    source: SortedPairs,
    order: Ids,
    rates: Doubles,
    seed: int,
    losses: Doubles,
    counters: Longs,
    scratch: Scratch,
) -> None:
    """One thread's share of a skip-gram round. `rates` is by turn and `losses` by block."""
    parts = len(rates)
    while True:
        task = claim_block(order, parts, counters)
        if task < 0:
            return
        context_part, rate = order[task, 1], rates[order[task, 2]]
        block = order[task, 0] * parts + context_part
        shuffle_seed, noise_seed = random_bits(seed, 2 * block), random_bits(seed, 2 * block + 1)
        count = _gather_shuffled(source, block, shuffle_seed, scratch.rows, scratch.targets)
        outputs, loss, candidates, batch, shifts, noise = predictor
        batch = batch_for(scratch.rows, scratch.targets, count, batch)
        own = Predictor(outputs, loss, candidates, batch, shifts, noise)
        losses[block] = train_examples(
            inputs, own, scratch, count, context_part, rate, noise_seed, 1.0, counters
        )
        release_block(order, task, parts, counters)
        increase(counters, TRAINED, count)
