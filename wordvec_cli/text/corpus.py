"""Encoding a text to ids, once, so that any number of epochs can follow a single read."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from wordvec_cli.core.arrays import Ids, Longs
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.words import DROPPED, LINE_END, renumber
from wordvec_cli.streams.spool import Spool
from wordvec_cli.streams.text import Block, whole_lines
from wordvec_cli.text.census import Census, Selection, hinted_blocks
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.word_table import WordTable


@dataclass(frozen=True)
class Corpus:
    """The same text gives the same corpus, however it was split, compressed or read."""

    name: str
    ids: Spool
    """For text, the kept words, with a LINE_END after each line that has any.
    For pairs, a word and a context in turn."""
    words: Vocabulary
    contexts: Vocabulary
    """For text, the same object as `words`."""
    sha256: str


class _Draft:
    """A text in the ids of the threads' tables, which `rewrite` replaces by final ones."""

    def __init__(
        self,
        census: Census,
        blocks: Iterable[Block],
        spool: Spool,
        prepare: Callable[[Block, Ids], Ids] = lambda _, ids: ids,
    ) -> None:
        self._spool = spool
        self._pieces: list[tuple[WordTable, int, int]] = []
        digest = hashlib.sha256()
        for block, table, ids in census.number(blocks):
            digest.update(block.data)
            start = len(spool)
            spool.append(prepare(block, ids))
            self._pieces.append((table, start, len(spool)))
        self.sha256 = digest.hexdigest()
        self.seen, self.merged_ids = census.merge()

    def pieces(self) -> Iterator[tuple[WordTable, Ids]]:
        return ((table, self._spool.read(start, end)) for table, start, end in self._pieces)

    def rewrite(self, pieces: Iterable[Ids]) -> None:
        """No piece grows, so the spool is rewritten in place."""
        length = 0
        for ids in pieces:
            self._spool.write(length, ids)
            length += ids.size
        self._spool.truncate(length)


def _new_ids(kept: Longs, seen: int) -> Ids:
    new_ids = np.full(seen, DROPPED, np.int32)
    new_ids[kept] = np.arange(len(kept))
    return new_ids


@contextmanager
def encode_text(
    source: TextSource, selection: Selection, threads: int | None, takes_pairs: bool = False
) -> Iterator[Corpus]:
    with Spool() as spool:
        draft = _Draft(Census(source, threads), hinted_blocks(source, takes_pairs), spool)
        kept = selection.choose(draft.seen, source.name)
        draft.rewrite(_kept_text(draft, _new_ids(kept, len(draft.seen))))
        words = draft.seen.take(kept)
        corpus = Corpus(source.name, spool, words, words, draft.sha256)
        del draft
        yield corpus


def _kept_text(draft: _Draft, new_ids: Ids) -> Iterator[Ids]:
    lookups = {
        table: np.insert(new_ids[merged], 0, LINE_END) for table, merged in draft.merged_ids.items()
    }
    last = LINE_END
    for table, ids in draft.pieces():
        count, last = renumber(ids, lookups[table], last)
        yield ids[:count]


@contextmanager
def encode_pairs(source: TextSource, selection: Selection, threads: int | None) -> Iterator[Corpus]:
    """Read `word context` lines. A pair goes if either side does; `among` limits only words."""
    with Spool() as spool:
        draft = _Draft(Census(source, threads), whole_lines(source.blocks()), spool, _as_pairs)
        seen = draft.seen

        def pairs() -> Iterator[Ids]:
            return (draft.merged_ids[table][ids].reshape(-1, 2) for table, ids in draft.pieces())

        def sides(pieces: Iterable[Ids]) -> list[Vocabulary]:
            counts = np.zeros((2, len(seen)), np.int64)
            for piece in pieces:
                for side in range(2):
                    np.add.at(counts[side], piece[:, side], 1)
            return [Vocabulary(seen.spelling, seen.offsets, side) for side in counts]

        def surviving(kept: list[Longs]) -> Callable[[Ids], Ids]:
            words, contexts = (_new_ids(ids, len(seen)) != DROPPED for ids in kept)
            return lambda piece: piece[words[piece[:, 0]] & contexts[piece[:, 1]]]

        selections = selection, Selection(selection.min_count)
        counted = sides(pairs())
        keep = surviving([selections[i].choose(counted[i], source.name) for i in range(2)])
        # Counted again, since a word can lose all its contexts and would then stay untrained.
        counted = sides(map(keep, pairs()))
        if not counted[0].counts.any():
            raise WvError(f"{source.name}: no pair has two words that are kept; lower --min-count")
        kept = [Selection().choose(side, source.name) for side in counted]
        new_ids = np.stack([_new_ids(ids, len(seen)) for ids in kept], axis=1)
        draft.rewrite(np.take_along_axis(new_ids, keep(piece), 0) for piece in pairs())
        words, contexts = (side.take(ids) for side, ids in zip(counted, kept, strict=True))
        yield Corpus(source.name, spool, words, contexts, draft.sha256)


def _as_pairs(block: Block, ids: Ids) -> Ids:
    lengths = np.diff(np.flatnonzero(ids == LINE_END), prepend=-1) - 1
    wrong = np.flatnonzero((lengths != 2) & (lengths != 0))
    if len(wrong):
        raise WvError(
            f"{block.file}, line {block.line + wrong[0]}: {lengths[wrong[0]]} token(s), where "
            "--pairs needs a word and a context, separated by a tab or a space"
        )
    return ids[ids != LINE_END]
