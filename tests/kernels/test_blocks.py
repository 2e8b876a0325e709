import numpy as np
import pytest

from wordvec_cli.kernels.blocks import batch_for, sort_into_blocks
from wordvec_cli.training.schedule import block_order


def test_sorting_keeps_every_pair_in_its_block():
    random = np.random.default_rng(0)
    pairs = random.integers(100, size=(5000, 2), dtype=np.int32)
    word_parts, context_parts = random.integers(4, size=(2, 100), dtype=np.uint8)
    into, offsets = np.empty_like(pairs), np.empty(17, np.int32)
    sort_into_blocks(pairs, word_parts, context_parts, 4, np.empty(5000, np.int32), into, offsets)
    blocks = word_parts[pairs[:, 0]] * 4 + context_parts[pairs[:, 1]]
    for block in range(16):
        found = into[offsets[block] : offsets[block + 1]]
        assert sorted(found.tolist()) == sorted(pairs[blocks == block].tolist())


@pytest.mark.parametrize("parts", [1, 2, 32])
def test_each_part_meets_its_blocks_in_one_order_for_any_threads(parts):
    orders = [block_order(parts, threads, np.random.default_rng(3)) for threads in (1, 3, 64)]
    for order in orders:
        assert len({(word, context) for word, context, _ in order.tolist()}) == parts**2
        for side in range(2):
            for part in range(parts):
                turns = order[order[:, side] == part]
                assert turns[:, 2].tolist() == list(range(parts))
                assert np.array_equal(turns, orders[0][orders[0][:, side] == part])


@pytest.mark.parametrize(
    ("words", "contexts", "batch"), [(500, 500, 16), (3, 500, 4), (500, 1, 2), (1, 1, 2)]
)
def test_a_block_of_few_words_gets_small_batches(words, contexts, batch):
    random = np.random.default_rng(0)
    rows, targets = (random.integers(size, size=999, dtype=np.int32) for size in (words, contexts))
    assert batch_for.py_func(rows, targets, 999, 16) == batch
