"""From a stretch of the corpus to the tokens that survive subsampling, each with its window."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.compiler import kernel
from wordvec_cli.kernels.machine import PAIRED_AT_ONCE, pair_up
from wordvec_cli.kernels.random import U, below, low_half, random_bits
from wordvec_cli.kernels.words import LINE_END, copy_bytes


class Windows(NamedTuple):
    """Token t's context is `tokens[starts[t]:ends[t]]`, less t itself."""

    tokens: Ids
    starts: Ids
    ends: Ids


@kernel
def find_windows(
    ids: Ids,
    offset: int,
    first: int,
    end: int,
    keep_chances: NDArray[np.uint32],
    radius: int,
    dynamic: bool,
    seed: int,
    windows: Windows,
) -> tuple[int, int, int]:
    """Subsample `ids`, which start at `offset` in the corpus, and give each token its window.

    Only `ids[first:end]` are centres; the rest is margin. Chance depends on a token's place in the
    corpus, so neighbouring stretches agree on their margins. `keep_chances` is indexed by id + 1.
    Returns the range of the centres among the kept tokens, and their number of pairs.
    """
    tokens, starts, ends = windows
    kept = line_start = first_centre = end_centre = 0
    for place in range(len(ids)):
        word, bits = ids[U(place)], random_bits(seed, offset + place)
        reach = 1 + below(bits, radius) if dynamic else radius
        line_start = kept if word == LINE_END else line_start
        tokens[U(kept)] = word
        starts[U(kept)] = max(line_start, kept - reach)
        ends[U(kept)] = kept + reach + 1
        kept += (low_half(bits) >> 1) < keep_chances[U(word + 1)]
        first_centre = kept if place < first else first_centre
        end_centre = kept if place < end else end_centre

    # Within a line every window holds the token before its centre, so one that does not starts one.
    line_end, pairs = kept, 0
    for centre in range(kept - 1, -1, -1):
        ends[U(centre)] = min(ends[U(centre)], line_end)
        line_end = centre if starts[U(centre)] == centre else line_end
        pairs += (
            ends[U(centre)] - starts[U(centre)] - 1 if first_centre <= centre < end_centre else 0
        )
    return first_centre, end_centre, pairs


@kernel
def list_pairs(windows: Windows, first: int, end: int, pairs: Ids) -> None:
    """Write each (centre, context) pair to a row of `pairs`.

    Both `pairs` and the tokens have PAIRED_AT_ONCE places to spare.
    """
    tokens, starts, ends = windows
    count = 0
    for centre in range(first, end):
        word, start, stop = tokens[U(centre)], np.int64(starts[U(centre)]), ends[U(centre)]
        for source, length in ((start, centre - start), (centre + 1, stop - centre - 1)):
            # Writing too many, to be overwritten, spares a branch that cannot be predicted.
            done = 0
            while True:
                pair_up(pairs, 2 * (count + done), word, tokens, source + done)
                done += PAIRED_AT_ONCE
                if done >= length:
                    break
            count += length


@kernel
def spell_pairs(pairs: Ids, utf8: Bytes, offsets: Longs, text: Bytes) -> None:
    """Write `word<TAB>context` lines. `utf8` and `text` have eight bytes to spare."""
    size = 0
    for pair in range(len(pairs)):
        for side in range(2):
            word = pairs[U(pair), side]
            length = offsets[U(word + 1)] - offsets[U(word)]
            copy_bytes(utf8, offsets[U(word)], length, text, size)
            text[U(size + length)] = ord("\n") if side else ord("\t")
            size += length + 1
