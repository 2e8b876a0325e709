"""Splitting text at ASCII white space, and numbering its words in a hash table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.machine import bytes_between, load_word, lowest_bit, store_word
from wordvec_cli.kernels.random import U, random_bits
from wordvec_cli.kernels.simd import prefetch

LINE_END = -1
DROPPED = -2
TEXT_PADDING = 128
"""Text is read in wide pieces, so this many spaces must follow it."""
GROUP = 256
"""Words are hashed a group at a time, so that their slots reach the cache before the lookups."""
GROUP_ROOM = GROUP + 64
ID, COUNT, SLOT_FIELDS = 2, 3, 4
_INLINE_BYTES = 15
_LONG = 0xFF << 56
_ALL_BITS = 0xFFFFFFFFFFFFFFFF


class Table(NamedTuple):
    slots: NDArray[np.uint64]
    """Open addressing. A slot is a key of two numbers, an id and a count. No key starts with 0."""
    utf8: Bytes
    offsets: Longs
    salt: int


@inline
def copy_bytes(source: Bytes, start: int, length: int, target: Bytes, at: int) -> None:
    """Copy in steps of eight, so up to seven bytes too many."""
    for done in range(0, length, 8):
        store_word(target, at + done, load_word(source, start + done))


@inline
def _first_bytes(text: Bytes, start: int, length: int) -> np.uint64:
    """Up to eight bytes as a number."""
    excess = U(4 * (8 - min(max(length, 0), 8)))
    word: np.uint64 = load_word(text, start) & (U(_ALL_BITS) >> excess >> excess)
    return word


@helper
def _long_key(text: Bytes, start: int, length: int, salt: int) -> np.uint64:
    bits = U(salt)
    for done in range(0, length, 8):
        bits = random_bits(bits ^ _first_bytes(text, start + done, length - done), length)
    return bits | U(_LONG)


@inline
def _slot_of(head: np.uint64, tail: np.uint64, table: Table) -> np.uint64:
    bits = (head ^ U(table.salt)) * U(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> U(32)) ^ tail) * U(0xBF58476D1CE4E5B9)
    return (bits >> U(32)) * U(len(table.slots)) >> U(32)


@helper
def _is_spelled(table: Table, word: int, text: Bytes, start: int, length: int) -> bool:
    at = table.offsets[word]
    if table.offsets[word + 1] - at != length:
        return False
    differences = 0
    for index in range(length):
        differences += table.utf8[U(at + index)] != text[U(start + index)]
    return differences == 0


@kernel
def number_words(
    text: Bytes,
    place: int,
    table: Table,
    size: int,
    ids: Ids,
    count: int,
    group: NDArray[np.uint64],
) -> tuple[int, int, int]:
    """Append the id of each word from `place` on, and LINE_END for each line end, to `ids`.

    New words join the table, which holds `size`. Stops early when the table may fill up.
    Returns the new place, size and count.
    """
    slots, end = table.slots, len(text) - TEXT_PADDING
    while place < end and size + GROUP_ROOM < len(table.offsets):
        found = 0
        while place < end and found < GROUP:
            spaces = bytes_between(text, place, 9, 13) | bytes_between(text, place, 32, 32)
            line_ends = bytes_between(text, place, 10, 10)
            starts, step = (~spaces & (spaces << U(1) | U(1))) | line_ends, 64
            while starts:
                bit = lowest_bit(starts)
                starts &= starts - U(1)
                start, length = place + bit, lowest_bit(spaces >> U(bit))
                if length == 64:
                    # The word runs past these 64 bytes.
                    length = 64 - bit
                    while not (text[U(start + length)] == 32 or 9 <= text[U(start + length)] <= 13):
                        length += 1
                    step = bit + length
                head = _first_bytes(text, start, length)
                tail = _first_bytes(text, start + 8, length - 8)
                if length > _INLINE_BYTES:
                    tail = _long_key(text, start, length, table.salt)
                slot = _slot_of(head, tail, table)
                prefetch(slots, slot * U(SLOT_FIELDS), 0)
                row = U(found)
                group[row, 0], group[row, 1], group[row, 2] = head, tail, slot
                group[row, 3], group[row, 4] = start, length
                found += 1
            place += step

        for index in range(found):
            row = U(index)
            head, tail, slot = group[row, 0], group[row, 1], group[row, 2]
            start, length = np.int64(group[row, 3]), np.int64(group[row, 4])
            word = LINE_END
            while length:
                if slots[slot, 0] == head and slots[slot, 1] == tail:
                    word = np.int64(slots[slot, ID])
                    if length <= _INLINE_BYTES or _is_spelled(table, word, text, start, length):
                        slots[slot, COUNT] += U(1)
                        break
                elif slots[slot, 0] == 0:
                    word = size
                    slots[slot, 0], slots[slot, 1], slots[slot, ID] = head, tail, word
                    copy_bytes(text, start, length, table.utf8, table.offsets[word])
                    table.offsets[word + 1] = table.offsets[word] + length
                    slots[slot, COUNT] = 1
                    size += 1
                    break
                slot = slot + U(1) if slot + U(1) < U(len(slots)) else U(0)
            ids[U(count)] = word
            count += 1
    return place, size, count


@kernel
def move_slots(old: NDArray[np.uint64], order: Longs, table: Table) -> None:
    slots = table.slots
    for row in order:
        slot = _slot_of(old[row, 0], old[row, 1], table)
        while slots[slot, 0]:
            slot = slot + U(1) if slot + U(1) < U(len(slots)) else U(0)
        for field in range(SLOT_FIELDS):
            slots[slot, field] = old[row, field]


@kernel
def renumber(ids: Ids, new_ids: Ids, keeps_empty_lines: bool) -> int:
    """Replace each id by `new_ids[id + 1]` in place. Returns how many remain.

    Words mapped to DROPPED go, and usually so do line ends that follow another.
    """
    count = previous = 0
    for place in range(len(ids)):
        word = new_ids[U(ids[U(place)] + 1)]
        ids[U(count)] = word
        count += (word != DROPPED) & (
            (word != LINE_END) | (previous != LINE_END) | keeps_empty_lines
        )
        previous = previous if word == DROPPED else word
    return count
