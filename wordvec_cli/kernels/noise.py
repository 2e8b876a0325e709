"""Drawing noise words in constant time, by Walker's alias method, from one part of a vocabulary."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Doubles, Ids, Longs
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.random import U, below, low_half
from wordvec_cli.kernels.simd import prefetch

_WORD, _ALIAS, _THRESHOLD = 0, 1, 2


class NoiseTables(NamedTuple):
    cells: NDArray[np.uint32]
    """For each word, grouped by part: its id, its alias, and the chance of keeping the id.
    A fourth number keeps each within one cache line."""
    starts: Longs
    """Where each part's cells start, and where the last ends."""
    shares: Doubles
    """The noise probability that each part holds."""


@kernel
def build_tables(
    probabilities: Doubles, part_of: Ids, tables: NoiseTables, heights: Doubles, stack: Ids
) -> None:
    """Fill `tables` for a deal of the words into parts. `heights` and `stack` are scratch space."""
    cells, starts, shares = tables
    starts[:] = 0
    shares[:] = 0
    for word in range(len(part_of)):
        starts[part_of[word]] += 1
        shares[part_of[word]] += probabilities[word]
    for part in range(len(shares)):
        starts[part + 1] += starts[part]
    for word in range(len(part_of)):
        starts[part_of[word]] -= 1
        cell = starts[part_of[word]]
        cells[cell, _WORD] = cells[cell, _ALIAS] = word
        heights[cell] = probabilities[word]

    for part in range(len(shares)):
        first, end = starts[part], starts[part + 1]
        # Cells under the mean height stack up from `first`, the others down from `end`.
        short, tall = first, end
        for cell in range(first, end):
            heights[cell] *= (end - first) / shares[part]
            if heights[cell] < 1:
                stack[short] = cell
                short += 1
            else:
                tall -= 1
                stack[tall] = cell
        while short > first and tall < end:
            cell, donor = stack[short - 1], stack[tall]
            cells[cell, _ALIAS] = cells[donor, _WORD]
            cells[cell, _THRESHOLD] = np.uint32(max(heights[cell], 0.0) * 0xFFFFFFFF)
            heights[donor] -= 1 - heights[cell]
            if heights[donor] < 1:
                stack[short - 1] = donor
                tall += 1
            else:
                short -= 1


@inline
def _cell(tables: NoiseTables, part: int, bits: np.uint64) -> int:
    first: int = tables.starts[U(part)]
    return first + below(bits, tables.starts[U(part + 1)] - first)


@inline
def fetch_draw(tables: NoiseTables, part: int, bits: np.uint64) -> None:
    """The rows of the model push the tables out of the cache."""
    prefetch(tables.cells, tables.cells.shape[1] * _cell(tables, part, bits), _THRESHOLD)


@inline
def draw(tables: NoiseTables, part: int, bits: np.uint64) -> int:
    cell = U(_cell(tables, part, bits))
    word: int = tables.cells[cell, U(low_half(bits) >= tables.cells[cell, _THRESHOLD])]
    return word
