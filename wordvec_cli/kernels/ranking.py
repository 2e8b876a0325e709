"""Keeping the best few of many scores, and scoring chosen pairs of rows."""

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Floats, Ids
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import kernel
from wordvec_cli.kernels.machine import lowest_bit
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.simd import LANES, load

BLOCK_ROWS = 4 * LANES


@kernel
def keep_best(scores: Floats, first_id: int, ids: Ids, best: Floats) -> None:
    """Merge each row of `scores` into its row of `best`, which falls. Earlier columns win ties.

    LANES numbers must follow the end of `scores`.
    """
    width, last = scores.shape[1], best.shape[1] - 1
    for row in range(len(scores)):
        bar = best[row, last]
        for column in range(0, width, LANES):
            better = simd.above(load(scores, row * width, column), bar)
            while better:
                found = column + lowest_bit(better)
                better &= better - U(1)
                score = scores[U(row), U(min(found, width - 1))]
                if found < width and score > bar:
                    place = last
                    while place and best[U(row), U(place - 1)] < score:
                        best[U(row), U(place)] = best[U(row), U(place - 1)]
                        ids[U(row), U(place)] = ids[U(row), U(place - 1)]
                        place -= 1
                    best[U(row), U(place)], ids[U(row), U(place)] = score, first_id + found
                    bar = best[row, last]


@kernel
def score_blocks(
    codes: NDArray[np.int8], steps: Floats, query: Floats, scores: Floats, highest: Floats
) -> None:
    """`scores[b, r]` becomes the dot product of the query with `steps[b] * codes[b, :, r]`.

    `highest[g, r]` rises to the best score of the blocks b whose remainder by its length is g.
    """
    dim, parts = codes.shape[1], (0, LANES, 2 * LANES, 3 * LANES)
    for block in range(len(codes)):
        sums = simd.zeros(parts)
        for column in range(dim):
            start = (block * dim + column) * BLOCK_ROWS
            sums += simd.load_bytes(codes, parts, start) * query[U(column)]
        sums = sums * steps[U(block)]
        simd.store(scores, parts, block * BLOCK_ROWS, sums)
        group = block % len(highest) * BLOCK_ROWS
        simd.store(highest, parts, group, simd.maximum(sums, load(highest, parts, group)))


@kernel
def score_lists(queries: Floats, keys: Floats, lists: Ids, scores: Floats) -> None:
    """Each query's dot products with the keys that it lists. Rows are whole vectors wide."""
    width, size = queries.shape[1], lists.shape[1]
    for query in range(len(queries)):
        for place in range(size):
            key, total = lists[query, place] * width, simd.splat(0.0)
            coming = lists[min(query + 1, len(lists) - 1), place] * width
            for column in range(0, width, LANES):
                simd.prefetch(keys, coming, column)
                total += load(queries, query * width, column) * load(keys, key, column)
            scores[query, place] = np.float32(simd.lane_sum(total))
