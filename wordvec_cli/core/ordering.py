"""Sorting many words by their bytes, without making a Python object of each."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from wordvec_cli.core.arrays import Bytes, Longs

_FEWEST_FOR_ARRAYS = 2000
_DEEPEST_BYTE = 200


def byte_order(utf8: Bytes, offsets: Longs) -> Longs:
    """Each pass sorts the words that still tie by as many more bytes as fit in one number."""
    padded = np.pad(utf8, (0, 16))
    eights = as_strided(padded[:8].view(">u8"), (len(padded) - 7,), (1,))
    order = tied = np.arange(len(offsets) - 1)
    order, groups, depth = order.copy(), np.zeros(len(tied), np.uint64), 0
    while len(tied) >= _FEWEST_FOR_ARRAYS and depth < _DEEPEST_BYTE:
        # A key holds the tie's number, the next bytes, and how many of those the word has.
        step = (61 - int(groups[-1]).bit_length()) // 8
        words = order[tied]
        ends = offsets[1:][words]
        starts = np.minimum(offsets[words] + depth, ends)
        lengths = np.minimum(ends - starts, step).astype(np.uint8)
        keys = eights[starts].astype(np.uint64)
        del starts, ends
        keys = keys >> 64 - 8 * lengths << 8 * (step - lengths) + 3 | lengths
        keys |= groups << 8 * step + 3
        places = np.argsort(keys)
        order[tied], keys = words[places], keys[places]
        is_first = np.concatenate([[True], keys[1:] != keys[:-1], [True]])
        is_tied = ~(is_first[:-1] & is_first[1:])
        tied, groups = tied[is_tied], np.cumsum(is_first[:-1][is_tied], dtype=np.uint64)
        depth += step
    rest = order[tied]
    spans = zip(offsets[rest].tolist(), offsets[rest + 1].tolist(), strict=True)
    texts = [utf8.data[start:end].tobytes() for start, end in spans]
    order[tied] = rest[sorted(range(len(texts)), key=texts.__getitem__)]
    return order
