"""The weighted-bag engine: an example is a weighted sum of rows, which a loss then judges.

Pooling makes the sum, and scattering hands a step back to the rows. Both treat each column alone,
so threads can share them out by bands of columns, and no cut changes the result.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs
from wordvec_cli.core.tiles import tiles
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.predict import Predictor, Scratch, train_examples
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.simd import FLOATS_IN_LINE, LANES, Tile, load, store
from wordvec_cli.kernels.words import LINE_END

BAND = FLOATS_IN_LINE
IN_BAND = tuple(range(0, BAND, LANES))
"""The vectors of a band."""
_AHEAD, _TOGETHER = 12, 4
_rows_together = simd.row_finder(_TOGETHER)
# The targets' rows and the bags' lengthen each other's steps, which could otherwise run away.
_LONGEST_GRADIENT = 2.0


class Bags(NamedTuple):
    """Bag b holds the rows `ids[starts[b]:starts[b + 1]]`, each with its weight."""

    starts: Longs
    ids: Ids
    weights: Floats

    @classmethod
    def unweighted(cls, starts: Longs, ids: Ids) -> "Bags":
        return cls(starts, ids, np.ones(len(ids), np.float32)).read_only()

    @classmethod
    def empty(cls, count: int, entries: int) -> "Bags":
        """Room for a kernel to fill."""
        return cls(np.empty(count + 1, np.int64), np.empty(entries, "i4"), np.empty(entries, "f4"))

    def filled(self) -> "Bags":
        """Without the room that was left over."""
        return Bags(self.starts, self.ids[: self.starts[-1]], self.weights[: self.starts[-1]])

    def read_only(self) -> "Bags":
        """As the kernels of training take them: numba gives mapped arrays a type of their own."""
        views: list[Any] = [self.starts.view(), self.ids.view(), self.weights.view()]
        for view in views:
            view.flags.writeable = False
        return Bags(*views)


def column_shares(width: int, threads: int) -> list[slice]:
    """Whole bands for each thread."""
    return tiles(width, BAND * math.ceil(width / BAND / threads))


@inline
def pool(table: Floats, column: int, bags: Bags, bag: int) -> Tile:
    """One band of a bag's weighted sum."""
    width, total, end = table.shape[1], simd.zeros(IN_BAND), bags.starts[U(bag + 1)]
    for at in range(bags.starts[U(bag)], end):
        simd.prefetch(table, bags.ids[U(min(at + _AHEAD, end - 1))] * width, column)
        total += load(table, IN_BAND, bags.ids[U(at)] * width + column) * bags.weights[U(at)]
    return total


@inline
def scatter(table: Floats, dampers: Floats, column: int, bags: Bags, bag: int, step: Tile) -> None:
    """Add a step to one band of a bag's rows, to each by its weight and any damper."""
    for at in range(bags.starts[U(bag)], bags.starts[U(bag + 1)]):
        row, weight = bags.ids[U(at)], bags.weights[U(at)]
        place = row * table.shape[1] + column
        weight = weight * dampers[U(row)] if len(dampers) else weight
        store(table, IN_BAND, place, step * weight + load(table, IN_BAND, place))


@kernel
def pool_bags(table: Floats, bags: Bags, chosen: Longs, sums: Floats, adds: bool) -> None:
    """Put each chosen bag's whole sum in its row of `sums`, or add it there."""
    (starts, ids, weights), width = bags, table.shape[1]
    for row in range(len(chosen)):
        at, first, end = row * width, starts[chosen[row]], starts[chosen[row] + 1]
        rest = end - (end - first) % _TOGETHER
        for column in range(0, 0 if adds else width, LANES):
            store(sums, at, column, 0.0)
        for cell in range(first, rest, _TOGETHER):
            rows = _rows_together(ids, cell, width)
            coming = _rows_together(ids, min(cell + _AHEAD, len(ids) - _TOGETHER), width)
            factors = simd.spread(weights, cell, 1, simd.zeros(rows))
            for column in range(0, width, LANES):
                simd.prefetch(table, coming, column)
                total = simd.add_rows(load(sums, at, column), factors * load(table, rows, column))
                store(sums, at, column, total)
        for cell in range(rest, end):
            later = ids[U(min(cell + _AHEAD, len(ids) - 1))] * width
            for column in range(0, width, LANES):
                simd.prefetch(table, later, column)
                term = load(table, ids[U(cell)] * width, column) * weights[U(cell)]
                simd.add_to(sums, at, column, term)


@kernel
def list_lines(
    words: Ids, starts: Longs, rows: Ids, sizes: Doubles, ends: Longs, ids: Ids, totals: Doubles
) -> None:
    """Make a bag of each line, and of what follows the last, and add up its words' `sizes`.

    Word w stands for `rows[starts[w]:starts[w + 1]]`. What `ids` has no room for is only counted.
    """
    line, count, total = 0, 0, 0.0
    for word in words:
        if word == LINE_END:
            ends[line + 1], totals[line] = count, total
            line, total = line + 1, 0.0
            continue
        total += sizes[U(word)]
        for at in range(starts[U(word)], starts[U(word + 1)]):
            if count < len(ids):
                ids[U(count)] = rows[U(at)]
            count += 1
    ends[line + 1], totals[line] = count, total


@kernel
def scatter_bags(
    table: Floats, dampers: Floats, bags: Bags, chosen: Longs, steps: Floats, first: int, end: int
) -> None:
    """Hand each chosen bag its row of `steps`, in the columns `first:end`."""
    width = table.shape[1]
    for row in range(len(chosen)):
        for column in range(first, end, BAND):
            step = load(steps, IN_BAND, row * width + column)
            scatter(table, dampers, column, bags, chosen[row], step)


@kernel
def predict_targets(
    hidden: Floats,
    predictor: Predictor,
    targets: Ids,
    part: int,
    rate: float,
    seed: int,
    counters: Longs,
    scratch: Scratch,
) -> float:
    """CBOW's loss, for rows whose targets are of one part. It leaves a step in place of each."""
    for row in range(len(targets)):
        scratch.rows[U(row)], scratch.targets[U(row)] = row, targets[U(row)]
    loss = train_examples(hidden, predictor, scratch, len(targets), part, rate, seed, 0.0, counters)
    width = hidden.shape[1]
    for at in range(0, len(targets) * width, width):
        squares = simd.splat(0.0)
        for column in range(0, width, LANES):
            squares += load(hidden, at, column) * load(hidden, at, column)
        excess = np.sqrt(simd.lane_sum(squares)) / (_LONGEST_GRADIENT * rate)
        for column in range(0, width if excess > 1 else 0, LANES):
            store(hidden, at, column, load(hidden, at, column) / excess)
    return loss


@kernel
def pool_codes(
    codes: NDArray[np.int8], width: int, facts: Floats, bags: Bags, rests: Floats, hidden: Floats
) -> None:
    """Pool rows of int8, and scale each bag to length one.

    `facts` holds each row's scale and its squared length, and `rests` what else adds to each bag's.
    `hidden` is whole bands wide, and its columns past `width` get junk, for which a band of spare
    codes must follow the last row.
    """
    starts, ids, weights = bags
    for bag in range(len(hidden)):
        first, end, squares = starts[U(bag)], starts[U(bag + 1)], rests[U(bag)] + np.float32(1e-30)
        for at in range(first, end):
            later = ids[U(min(at + _AHEAD, len(ids) - 1))]
            simd.prefetch(facts, 2 * later, 0)
            simd.prefetch(codes, later * width, 0)
            squares += weights[U(at)] * weights[U(at)] * facts[U(ids[U(at)]), 1]
        for column in range(0, width, BAND):
            total = simd.zeros(IN_BAND)
            for at in range(first, end):
                row = ids[U(at)]
                factor = weights[U(at)] * facts[U(row), 0]
                total += simd.load_bytes(codes, IN_BAND, row * width + column) * factor
            store(hidden, IN_BAND, bag * hidden.shape[1] + column, total / np.sqrt(squares))


@kernel
def expand_bags(outer: Bags, inner: Bags, squares: Floats, places: Ids, into: Bags) -> None:
    """Replace each row of the outer bags by its inner bag, and scale as `pool_codes` does.

    Equal rows are added up. `places` is scratch space, with a number for each row.
    """
    count = 0
    for bag in range(len(outer.starts) - 1):
        into.starts[U(bag)] = first = count
        total = np.float32(1e-30)
        for at in range(outer.starts[U(bag)], outer.starts[U(bag + 1)]):
            member, weight = outer.ids[U(at)], outer.weights[U(at)]
            total += weight * weight * squares[U(member)]
            for cell in range(inner.starts[U(member)], inner.starts[U(member + 1)]):
                row, term = inner.ids[U(cell)], weight * inner.weights[U(cell)]
                place = places[U(row)]
                if first <= place < count and into.ids[U(place)] == row:
                    into.weights[U(place)] += term
                else:
                    places[U(row)], into.ids[U(count)], into.weights[U(count)] = count, row, term
                    count += 1
        for at in range(first, count):
            into.weights[U(at)] /= np.sqrt(total)
    into.starts[U(len(outer.starts) - 1)] = count
