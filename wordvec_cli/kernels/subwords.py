"""fastText's character n-grams."""

import numpy as np

from wordvec_cli.core.arrays import Bytes, Floats, Ids, Longs
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.characters import continues_character
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.simd import LANES, load, store

_AHEAD = 12
_FNV_START = 2166136261


@inline
def _hashed(fnv: int, byte: int) -> int:
    """fastText hashes signed bytes, so one past ASCII is sign-extended."""
    return (fnv ^ np.int8(byte)) * 16777619 & 0xFFFFFFFF


@kernel
def hash_words(text: Bytes, offsets: Longs, hashes: Ids) -> None:
    for word in range(len(hashes)):
        fnv = _FNV_START
        for place in range(offsets[word], offsets[word + 1]):
            fnv = _hashed(fnv, text[place])
        hashes[word] = fnv


@kernel
def hash_ngrams(
    text: Bytes, offsets: Longs, shortest: int, longest: int, buckets: int, starts: Longs, ids: Ids
) -> None:
    """List the buckets of each word's n-grams. The words in `text` carry their `<` and `>`."""
    count = 0
    for word in range(len(offsets) - 1):
        first, end = offsets[word], offsets[word + 1]
        for start in range(first, end):
            if continues_character(text[start]):
                continue
            fnv, length = _FNV_START, 0
            for place in range(start, end):
                fnv = _hashed(fnv, text[place])
                if place + 1 < end and continues_character(text[place + 1]):
                    continue
                length += 1
                is_bracket = length == 1 and (start == first or place + 1 == end)
                if length >= shortest and not is_bracket:
                    ids[count] = fnv % buckets
                    count += 1
                if length == longest:
                    break
        starts[word + 1] = count


@kernel
def hand_out(
    starts: Longs,
    holders: Ids,
    corrected: Floats,
    steps: Floats,
    rows: Floats,
    rule: tuple[float, float, float],
    total: Floats,
) -> None:
    """Add to each row the steps of the words that hold it, less `leak` times itself.

    Those words each correct a share of a common error, unaware of the others. The sum is damped
    so that the shares add up to `gain` at most. `total` is space for one row.
    """
    (gain, leak, scale), width = rule, rows.shape[1]
    for row in range(len(rows)):
        summed = np.float32(0)
        for column in range(0, width, LANES):
            store(total, 0, column, load(rows, row * width, column) * -leak)
        for cell in range(starts[row], starts[row + 1]):
            word, later = holders[U(cell)], holders[U(min(cell + _AHEAD, len(holders) - 1))]
            summed += corrected[U(word)]
            for column in range(0, width, LANES):
                simd.prefetch(steps, later * width, column)
                simd.add_to(total, 0, column, load(steps, word * width, column))
        share = scale * gain / max(np.float64(summed), gain)
        for column in range(0, width, LANES):
            simd.add_to(rows, row * width, column, load(total, 0, column) * share)
