"""The features of lines of tokens: words, pairs of neighbours, and character n-grams.

Each is known by a 64-bit hash, its key. Classifiers keep those, so the hashes must never change.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Bytes, Floats, Ids
from wordvec_cli.kernels.bags import Bags
from wordvec_cli.kernels.characters import SPACE, continues_character
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.random import U, random_bits
from wordvec_cli.kernels.simd import prefetch

Keys = NDArray[np.uint64]

WORD, PAIR, NGRAM = 1, 2, 3
KIND = 3
"""The bits of a key that say which of those it is."""
MOST_FEATURES, _MOST_WITH_PAIRS = 1 << 24, 1 << 23
_FNV_START, _FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3
_NEWLINE = ord("\n")
_LINE_EDGE = 0


class Line(NamedTuple):
    """Scratch space for the distinct words and pairs of one line."""

    places: Ids
    """A hash table of their numbers, of which a line uses as much as its length asks for."""
    keys: Keys
    counts: Ids
    spans: Ids


@inline
def _key(bits: np.uint64, kind: int) -> np.uint64:
    return random_bits(bits, kind) & ~U(KIND) | U(kind)


@inline
def _hashed(bits: np.uint64, byte: int) -> np.uint64:
    return (bits ^ U(byte)) * U(_FNV_PRIME)


@inline
def _home(slots: Keys, key: np.uint64) -> np.uint64:
    return key >> U(32) & U(len(slots) - 1)


@inline
def _slot(slots: Keys, key: np.uint64) -> np.uint64:
    """The slot that holds a key and its id, or else the empty one that would."""
    slot = _home(slots, key)
    while slots[slot, 0] != key and slots[slot, 0] != 0:
        slot = slot + U(1) & U(len(slots) - 1)
    return slot


@kernel
def index_keys(keys: Keys, slots: Keys) -> None:
    for number in range(len(keys)):
        slot = _slot(slots, keys[number])
        slots[slot, 0], slots[slot, 1] = keys[number], number


@inline
def _find(slots: Keys, key: np.uint64, keys: Keys, size: int, most: int) -> tuple[int, int]:
    """A key's id or -1, and the number of keys. A new one joins if there are under `most`."""
    slot = _slot(slots, key)
    if slots[slot, 0] != 0:
        return np.int64(slots[slot, 1]), size
    if size >= most:
        return -1, size
    slots[slot, 0], slots[slot, 1], keys[U(size)] = key, size, key
    return size, size + 1


@helper
def _ngram_keys(text: Bytes, first: int, end: int, lengths: tuple[int, int], keys: Keys) -> int:
    """Those of the word `text[first:end]` with a space at both ends. Returns how many."""
    count = 0
    for start in range(first - 1, end):
        if start >= first and continues_character(text[U(start)]):
            continue
        bits, length = U(_FNV_START), 0
        for place in range(start, end + 1):
            bits = _hashed(bits, text[U(place)] if first <= place < end else SPACE)
            if first <= place < end - 1 and continues_character(text[U(place + 1)]):
                continue
            length += 1
            if length > lengths[1]:
                break
            if length >= lengths[0] and (length > 1 or first <= start):
                keys[U(count)] = _key(bits, NGRAM)
                count += 1
    return count


@inline
def _tally(line: Line, mask: int, count: int, key: np.uint64, start: int, end: int) -> int:
    place = key >> U(8) & U(mask)
    while line.places[place] >= 0:
        if line.keys[U(line.places[place])] == key:
            line.counts[U(line.places[place])] += 1
            return count
        place = place + U(1) & U(mask)
    line.places[place], line.keys[U(count)], line.counts[U(count)] = count, key, 1
    line.spans[U(count), 0], line.spans[U(count), 1] = start, end
    return count + 1


@helper
def _tally_line(text: Bytes, place: int, line_end: int, line: Line, slots: Keys) -> int:
    """The first and the last word also pair with the line's edge. Returns how many there are."""
    mask = 15
    while mask < 2 * (line_end - place + 2):
        mask += mask + 1
    for at in range(mask + 1):
        line.places[U(at)] = -1
    count, before, before_start = 0, U(_LINE_EDGE), place
    while place < line_end:
        start, bits = place, U(_FNV_START)
        while text[U(place)] != SPACE and text[U(place)] != _NEWLINE:
            bits = _hashed(bits, text[U(place)])
            place += 1
        word = _key(bits, WORD)
        pair = _key(before * U(_FNV_PRIME) + word, PAIR)
        prefetch(slots, 2 * np.int64(_home(slots, word)), 0)
        prefetch(slots, 2 * np.int64(_home(slots, pair)), 0)
        count = _tally(line, mask, count, word, start, place)
        count = _tally(line, mask, count, pair, before_start, place)
        before, before_start, place = word, start, place + 1
    if count:
        last = _key(before * U(_FNV_PRIME) + U(_LINE_EDGE), PAIR)
        count = _tally(line, mask, count, last, before_start, line_end)
    return count


@kernel
def find_features(
    text: Bytes,
    line_ends: Ids,
    slots: Keys,
    keys: Keys,
    size: int,
    grows: bool,
    lengths: tuple[int, int],
    line: Line,
    ngrams: Keys,
    bags: Bags,
    spans: Ids,
    misses: Floats,
) -> int:
    """Make a bag of each line's features, weighted by 1 + log(count). Returns the new size.

    If the index `grows`, new words and pairs join its `size` keys. Otherwise an unknown word gives
    its known n-grams. `spans` receives where in the text each entry first occurs, and
    `misses[line, kind]` the squared weights of the features that are not found.
    """
    entries = start = 0
    for number in range(len(line_ends)):
        bags.starts[U(number)] = entries
        for item in range(_tally_line(text, start, line_ends[U(number)], line, slots)):
            key, count = line.keys[U(item)], line.counts[U(item)]
            first, end = line.spans[U(item), 0], line.spans[U(item), 1]
            weight = 1.0 if count == 1 else 1 + math.log(count)
            is_word = key & U(KIND) == WORD
            most = grows * (MOST_FEATURES if is_word else _MOST_WITH_PAIRS)
            found, size = _find(slots, key, keys, size, most)
            is_spelled = found < 0 and is_word and not grows
            if found < 0:
                misses[U(number), key & U(KIND)] += weight * weight
            for part in range(_ngram_keys(text, first, end, lengths, ngrams) if is_spelled else 1):
                if is_spelled:
                    found, size = _find(slots, ngrams[U(part)], keys, size, 0)
                    misses[U(number), NGRAM] += weight * weight * (found < 0)
                if found >= 0:
                    bags.ids[U(entries)], bags.weights[U(entries)] = found, weight
                    spans[U(entries), 0], spans[U(entries), 1] = first, end
                    entries += 1
        start = line_ends[U(number)] + 1
    bags.starts[U(len(line_ends))] = entries
    return size


@kernel
def find_ngrams(
    text: Bytes,
    line_ends: Ids,
    slots: Keys,
    keys: Keys,
    size: int,
    lengths: tuple[int, int],
    ngrams: Keys,
    bags: Bags,
) -> int:
    """Make a bag of the n-grams of each line's one word. They join the index. Returns its size."""
    entries = start = 0
    for number in range(len(line_ends)):
        bags.starts[U(number)] = entries
        for part in range(_ngram_keys(text, start, line_ends[U(number)], lengths, ngrams)):
            found, size = _find(slots, ngrams[U(part)], keys, size, MOST_FEATURES)
            if found >= 0:
                bags.ids[U(entries)], bags.weights[U(entries)] = found, 1
                entries += 1
        start = line_ends[U(number)] + 1
    bags.starts[U(len(line_ends))] = entries
    return size
