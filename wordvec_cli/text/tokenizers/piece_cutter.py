"""Cutting text into BPE pieces. SentencePiece sees each distinct word once."""

import numpy as np

from wordvec_cli.core.arrays import Bytes, Longs
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import ObjectPool
from wordvec_cli.text.bpe import WORD_START, pieces_of
from wordvec_cli.text.word_table import WordTable, spell

_SAMPLE_LINES = 20
# A thread forgets its words past this, since text without spaces never repeats one.
_MOST_REMEMBERED_BYTES = 16 << 20


class _PieceCache:
    """The words that one thread has met, and their pieces."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._table = WordTable()
        self._utf8: Bytes = np.zeros(8, np.uint8)
        self._offsets: Longs = np.zeros(1, np.int64)

    def cut(self, model: bytes, block: bytes) -> bytes:
        if len(self._utf8) > _MOST_REMEMBERED_BYTES:
            self._forget()
        ids = self._table.number(block)
        words = self._table.words_from(len(self._offsets) - 1)
        new = [" ".join(pieces).encode() for pieces in pieces_of(model, words)]
        size, lengths = self._offsets[-1], np.fromiter(map(len, new), np.int64)
        added = np.frombuffer(b"".join([*new, bytes(8)]), np.uint8)
        self._utf8 = np.concatenate([self._utf8[:size], added])
        self._offsets = np.concatenate([self._offsets, size + np.cumsum(lengths)])
        return spell(ids, self._utf8, self._offsets)


class PieceCutter:
    """Threads may share one."""

    def __init__(self, model: bytes) -> None:
        self._model, self._caches = model, ObjectPool(_PieceCache)

    def __call__(self, block: bytes) -> bytes:
        lines = [line for line in block.split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line]
        if lines and all(line.startswith(WORD_START.encode()) for line in lines):
            raise WvError(
                "the text is BPE pieces already; give --bpe the raw text, or leave it out"
            )
        with self._caches.borrow() as memory:
            return memory.cut(self._model, block)
