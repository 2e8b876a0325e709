"""A growing table that numbers and counts the words of any amount of text."""

import os
from collections.abc import Iterable, Iterator

import numpy as np

from wordvec_cli.core.arrays import Bytes, Ids, Longs, aligned_zeros, check_memory
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.kernels import words as kernels
from wordvec_cli.kernels.rewriting import spell_ids, spelled_size

_FIRST_CAPACITY = 1 << 17
_SLOTS_PER_WORD = 2
_PEAK_BYTES_PER_WORD, _PEAK_BYTES_PER_LETTER = 260, 4
_PADDING = b" " * kernels.TEXT_PADDING


def spell(ids: Ids, utf8: Bytes, offsets: Longs, separators: Bytes | None = None) -> bytes:
    """Text from words and line ends, with spaces or the given byte after each word but the last.

    `utf8` has eight bytes to spare.
    """
    if separators is None:
        separators = np.full(len(ids), ord(" "), np.uint8)
    text = np.empty(spelled_size(ids, offsets) + 8, np.uint8)
    return text[: spell_ids(ids, utf8, offsets, separators, text)].tobytes()


def spell_pieces(pieces: Iterable[Ids], words: list[bytes]) -> Iterator[bytes]:
    """The same for a text that was cut anywhere."""
    table = Vocabulary.of(words, np.zeros(len(words), np.int64))
    utf8, line_is_open = np.pad(table.utf8, (0, 8)), False
    for ids in pieces:
        yield b" " * (line_is_open and int(ids[0]) != kernels.LINE_END) + spell(
            ids, utf8, table.offsets
        )
        line_is_open = int(ids[-1]) != kernels.LINE_END


class WordTable:
    """Ids follow the order of first sight. One thread uses a table at a time."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._size = 0
        self._group = np.empty((kernels.GROUP_ROOM, 5), np.uint64)
        self._table = kernels.Table(
            slots=np.zeros((0, kernels.SLOT_FIELDS), np.uint64),
            utf8=np.empty(0, np.uint8),
            offsets=np.zeros(1, np.int64),
            # No result depends on it; it keeps crafted text from filling one chain of slots.
            salt=int.from_bytes(os.urandom(7)),
        )
        self._grow(_FIRST_CAPACITY)

    def __len__(self) -> int:
        return self._size

    @staticmethod
    def bytes_for(words: int, letters: int) -> int:
        """The most memory that so many take, as the table grows and while they are sorted."""
        return _PEAK_BYTES_PER_WORD * words + _PEAK_BYTES_PER_LETTER * letters

    @property
    def peak_bytes(self) -> int:
        return self.bytes_for(self._size, int(self._table.offsets[self._size]))

    def number(self, data: bytes) -> Ids:
        """Count the words of `data`, which holds no NUL. Returns their ids, and each LINE_END."""
        text = np.frombuffer(data + _PADDING, np.uint8)
        self._reserve_utf8(len(text))
        ids = np.empty(len(data), np.int32)
        place = count = 0
        while True:
            place, self._size, count = kernels.number_words(
                text, place, self._table, self._size, ids, count, self._group
            )
            if place >= len(data):
                return ids[:count]
            self._grow(2 * len(self._table.offsets))

    def absorb(self, other: Vocabulary) -> Ids:
        """Add another vocabulary's words and counts. Returns the ids that its words have here."""
        spaced = np.insert(other.utf8, other.offsets[1:], ord(" "))
        return self.add_counted(spaced.tobytes(), other.counts)

    def add_counted(self, words: bytes, counts: Longs) -> Ids:
        """The same for words with a space after each."""
        ids = self.number(words)
        totals = self._table.slots[:, kernels.COUNT].view(np.int64)
        np.add.at(totals, self._slots_by_id()[ids], counts - 1)
        return ids

    def words_from(self, first: int) -> list[bytes]:
        """The words with this id or a later one."""
        offsets = self._table.offsets[: self._size + 1]
        return Vocabulary(self._table.utf8, offsets, offsets[1:]).encoded(first=first)

    def spell(self, ids: Ids, separators: Bytes | None = None) -> bytes:
        return spell(ids, self._table.utf8, self._table.offsets[: self._size + 1], separators)

    def vocabulary(self) -> Vocabulary:
        """A view of the words so far, by id."""
        offsets = self._table.offsets[: self._size + 1]
        counts = self._table.slots[self._slots_by_id(), kernels.COUNT].view(np.int64)
        return Vocabulary(self._table.utf8[: offsets[-1]], offsets, counts)

    def _slots_by_id(self) -> Longs:
        used = np.flatnonzero(self._table.slots[:, 0])
        slots = np.empty_like(used)
        slots[self._table.slots[used, kernels.ID]] = used
        return slots

    def _reserve_utf8(self, extra: int) -> None:
        used = int(self._table.offsets[self._size])
        if used + extra > len(self._table.utf8):
            utf8 = np.empty(2 * (used + extra), np.uint8)
            utf8[:used] = self._table.utf8[:used]
            self._table = self._table._replace(utf8=utf8)

    def _grow(self, capacity: int) -> None:
        check_memory(128 * capacity, f"counting {self._size:,} distinct words", "count it in parts")
        old, order = self._table, self._slots_by_id()
        self._table = old._replace(
            slots=aligned_zeros((_SLOTS_PER_WORD * capacity, kernels.SLOT_FIELDS), np.uint64),
            offsets=np.pad(old.offsets, (0, capacity - len(old.offsets))),
        )
        # Frequent words were seen early. Moved first, they keep the first place that is tried.
        kernels.move_slots(old.slots, order, self._table)
