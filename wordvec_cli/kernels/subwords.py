"""fastText's character n-grams."""

import numpy as np

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.compiler import inline, kernel


@inline
def _continues_character(byte: int) -> bool:
    return byte & 0xC0 == 0x80


@kernel
def hash_ngrams(
    text: Bytes, offsets: Longs, shortest: int, longest: int, buckets: int, starts: Longs, ids: Ids
) -> None:
    """List the buckets of each word's n-grams. The words in `text` carry their `<` and `>`."""
    count = 0
    for word in range(len(offsets) - 1):
        first, end = offsets[word], offsets[word + 1]
        for start in range(first, end):
            if _continues_character(text[start]):
                continue
            fnv, length = 2166136261, 0
            for place in range(start, end):
                # fastText hashes signed bytes, so one past ASCII is sign-extended.
                fnv = (fnv ^ np.int8(text[place])) * 16777619 & 0xFFFFFFFF
                if place + 1 < end and _continues_character(text[place + 1]):
                    continue
                length += 1
                is_bracket = length == 1 and (start == first or place + 1 == end)
                if length >= shortest and not is_bracket:
                    ids[count] = fnv % buckets
                    count += 1
                if length == longest:
                    break
        starts[word + 1] = count
