"""Counting windows a row at a time: visit a word's occurrences, and add up what stands near."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Bytes, Doubles, Ids, Longs
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.machine import bytes_between, lowest_bit
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.simd import prefetch

_AHEAD = 12
_FAN = 64


class RowSums(NamedTuple):
    """One row's sums. Two levels of flags find the used ones in order, without a sort."""

    sums: Doubles
    flags: Bytes
    group_flags: Bytes


def new_row_sums(words: int) -> RowSums:
    groups = -(-words // _FAN**2) * _FAN
    return RowSums(np.zeros(words), np.zeros(groups * _FAN, np.uint8), np.zeros(groups, np.uint8))


@kernel
def index_words(ids: Ids, first: int, end: int, starts: Longs, places: Ids) -> None:
    """Group the places `first:end` by word: word w has `places[starts[w]:starts[w + 1]]`."""
    for place in range(first, end):
        if ids[U(place)] >= 0:
            starts[U(ids[U(place)])] += 1
    for word in range(1, len(starts)):
        starts[word] += starts[word - 1]
    for place in range(end - 1, first - 1, -1):
        if ids[U(place)] >= 0:
            starts[U(ids[U(place)])] -= 1
            places[U(starts[U(ids[U(place)])])] = place


@inline
def _add_side(ids: Ids, place: int, step: int, weights: Doubles, row_sums: RowSums) -> None:
    for distance in range(len(weights)):
        place += step
        if ids[U(place)] < 0:
            break
        word = U(ids[U(place)])
        row_sums.sums[word] += weights[U(distance)]
        row_sums.flags[word] = row_sums.group_flags[word // U(_FAN)] = 1


@kernel
def count_rows(
    ids: Ids,
    starts: Longs,
    places: Ids,
    left_weights: Doubles,
    right_weights: Doubles,
    row_sums: RowSums,
    lengths: Longs,
    columns: Ids,
    values: Doubles,
) -> int:
    """Write the cells of the rows that `starts` covers, and return their number.

    The weights are by distance. `ids` begins and ends with a line end.
    """
    count = 0
    for row in range(len(lengths)):
        for occurrence in range(starts[row], starts[row + 1]):
            coming = places[U(min(occurrence + _AHEAD, starts[-1] - 1))]
            prefetch(ids, coming, -10)
            prefetch(ids, coming, 0)
            prefetch(ids, coming, 10)
            _add_side(ids, places[U(occurrence)], -1, left_weights, row_sums)
            _add_side(ids, places[U(occurrence)], 1, right_weights, row_sums)
        before = count
        for first_group in range(0, len(row_sums.group_flags), _FAN):
            groups = bytes_between(row_sums.group_flags, first_group, 1, 1)
            while groups:
                group = first_group + lowest_bit(groups)
                groups &= groups - U(1)
                row_sums.group_flags[U(group)] = 0
                words = bytes_between(row_sums.flags, group * _FAN, 1, 1)
                while words:
                    word = U(group * _FAN + lowest_bit(words))
                    words &= words - U(1)
                    columns[U(count)], values[U(count)] = word, row_sums.sums[word]
                    row_sums.sums[word] = row_sums.flags[word] = 0
                    count += 1
        lengths[row] = count - before
    return count
