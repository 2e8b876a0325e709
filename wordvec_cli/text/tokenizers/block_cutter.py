"""From blocks of raw text to the ids of a tokenizer.json, with few calls of its library.

That sees each distinct word once on each thread, and under BERT's rules only those outside ASCII.
"""

import numpy as np

from wordvec_cli.core.arrays import Ids
from wordvec_cli.core.runs import Runs
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.kernels.words import DROPPED, LINE_END
from wordvec_cli.parallel import ObjectPool
from wordvec_cli.text.tokenizers.model_cutter import ModelCutter
from wordvec_cli.text.word_table import WordTable, spell

# A thread forgets its words past this, since text without spaces never repeats one.
_MOST_REMEMBERED_TOKENS = 1 << 22


class _Memory:
    """The words that one thread has met, and their tokens."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._table, self._known = WordTable(), Runs.of(np.ones(1, int), np.array([LINE_END]))

    def cut(self, model: ModelCutter, text: bytes) -> Runs:
        """The tokens of each word and line end."""
        if len(self._known.ids) + len(self._table) > _MOST_REMEMBERED_TOKENS:
            self._forget()
        before, words = len(self._table), self._table.number(text)
        if new := self._table.words_from(before):
            (starts, ids), added = self._known, model.cut(b"\0".join(new).decode())
            self._known = Runs(
                np.append(starts, starts[-1] + added.starts[1:]), np.append(ids, added.ids)
            )
        return self._known.take(words - LINE_END)


class BlockCutter:
    """Threads may share one."""

    def __init__(self, model: ModelCutter) -> None:
        self._model, self._memories = model, ObjectPool(_Memory)
        self._word_piece = model.word_piece() if model.is_by_word else None
        keys = list(map(str.encode, model.keys))
        self.keys = Vocabulary.of(keys, np.zeros(len(keys), np.int64))
        self._utf8 = np.pad(self.keys.utf8, (0, 8))

    def __call__(self, block: bytes) -> bytes:
        return spell(self.number(block), self._utf8, self.keys.offsets)

    def number(self, block: bytes) -> Ids:
        """Its tokens, and each LINE_END."""
        if not self._model.is_by_word:
            starts, ids = self._model.cut(block.decode().replace("\n", "\0"))
            return np.insert(ids, starts[1:-1], LINE_END)
        if self._word_piece is None:
            return self._by_word(block).ids
        ids, foreign = self._word_piece.cut(block)
        if not foreign:
            return ids
        places, others = np.flatnonzero(ids == DROPPED), self._by_word(foreign)
        ids = np.insert(ids, np.repeat(places, others.sizes), others.ids)
        return ids[ids != DROPPED]

    def _by_word(self, text: bytes) -> Runs:
        with self._memories.borrow() as memory:
            return memory.cut(self._model, text)
