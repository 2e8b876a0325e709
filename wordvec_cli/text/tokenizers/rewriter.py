"""Replacing each token of a text, by a function that sees each distinct token once."""

from collections.abc import Callable, Iterable

import numpy as np

from wordvec_cli.core.arrays import Bytes, Longs
from wordvec_cli.parallel import ObjectPool
from wordvec_cli.text.word_table import WordTable, spell

type Replace = Callable[[list[bytes]], Iterable[str]]
"""What each token becomes. One that becomes nothing vanishes."""

# A thread forgets its words past this, since text without spaces never repeats one.
_MOST_REMEMBERED_BYTES = 16 << 20


class _Memory:
    """The words that one thread has met, and what became of them."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._table = WordTable()
        self._utf8: Bytes = np.zeros(8, np.uint8)
        self._offsets: Longs = np.zeros(1, np.int64)

    def rewrite(self, replace: Replace, block: bytes) -> bytes:
        if len(self._utf8) > _MOST_REMEMBERED_BYTES:
            self._forget()
        ids = self._table.number(block)
        words = self._table.words_from(len(self._offsets) - 1)
        new = [word.encode() for word in replace(words)]
        size, lengths = self._offsets[-1], np.fromiter(map(len, new), np.int64)
        added = np.frombuffer(b"".join([*new, bytes(8)]), np.uint8)
        self._utf8 = np.concatenate([self._utf8[:size], added])
        self._offsets = np.concatenate([self._offsets, size + np.cumsum(lengths)])
        return spell(ids, self._utf8, self._offsets)


class Rewriter:
    """Threads may share one."""

    def __init__(self, replace: Replace) -> None:
        self._replace, self._memories = replace, ObjectPool(_Memory)

    def __call__(self, block: bytes) -> bytes:
        with self._memories.borrow() as memory:
            return memory.rewrite(self._replace, block)
