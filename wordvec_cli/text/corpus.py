"""Encoding a text to ids, once, so that any number of passes can follow a single read."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Ids, Longs
from wordvec_cli.core.tokenizer import Tokenizer
from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.errors import quoted
from wordvec_cli.kernels.words import DROPPED, LINE_END, renumber
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.spool import Spool
from wordvec_cli.streams.text import Block
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.text.word_counter import WordCounter, checked_blocks, counter_for
from wordvec_cli.text.word_table import WordTable


@dataclass(frozen=True)
class Corpus:
    """The same text gives the same corpus, however it was split, compressed or read."""

    name: str
    ids: Spool
    """For text, the kept words, with a LINE_END after each line.
    For pairs, a word and a context in turn."""
    words: Vocabulary
    contexts: Vocabulary
    """For text, the same object as `words`."""
    sha256: str
    is_complete: bool
    """Whether every word of the input was kept."""
    labels: list[str]
    """The names of the lines, if the source gives them any."""
    weights: Spool | None = None
    """For pairs, their counts, if the input gives any."""


class ProvisionalCorpus:
    """A text in the ids of the threads' tables, which `rewrite` replaces by final ones."""

    def __init__(
        self,
        counter: WordCounter,
        blocks: Iterable[Block],
        prepare: Callable[[Block, Ids], Ids] = lambda _, ids: ids,
    ) -> None:
        self._spool = Spool(np.int32)
        self.spans: list[tuple[WordTable, slice]] = []
        self.line_counts: list[int] = []
        """How many lines end in each span."""
        self.labels: list[str] = []
        digest = hashlib.sha256()
        for block, table, ids in counter.number(blocks):
            digest.update(block.data)
            self.labels += block.labels
            self.line_counts.append(int(np.count_nonzero(ids == LINE_END)))
            start = len(self._spool)
            self._spool.append(prepare(block, ids))
            self.spans.append((table, slice(start, len(self._spool))))
        self.sha256 = digest.hexdigest()
        self.seen, self.merged_ids = counter.merge()

    def read(self, span: slice) -> Ids:
        return self._spool[span]

    def pieces(self) -> Iterator[tuple[WordTable, Ids]]:
        return ((table, self._spool[span]) for table, span in self.spans)

    def rewrite(self, pieces: Iterable[Ids]) -> Spool:
        """No piece grows, so the spool is rewritten in place."""
        length = 0
        for ids in pieces:
            self._spool.write(length, ids)
            length += ids.size
        self._spool.truncate(length)
        return self._spool


def places_of(kept: Longs, size: int) -> Ids:
    """For each of `size` ids, its place in `kept`, or DROPPED. A -1 in `kept` is no id."""
    places = np.full(size + 1, DROPPED, np.int32)
    places[kept] = np.arange(len(kept))
    return places[:size]


def _note_respelled(listed: Vocabulary, name: str, seen: Vocabulary, tokenizer: Tokenizer) -> None:
    """The list is not stemmed here, since it may hold stems, and a stem's stem can differ."""
    absent = [listed[n] for n in np.flatnonzero(seen.find_all(listed.encoded()) < 0).tolist()]
    spelled = list(map(tokenizer.normalize, absent))
    if len(lost := np.flatnonzero(seen.find_all(list(map(encode_word, spelled))) >= 0)):
        progress.note(
            f"{len(lost):,} word(s) of {name} match no token, as "
            f"{quoted(absent[lost[0]])} is cut to {quoted(spelled[lost[0]])}; "
            "put the list through `wv tokenize` with the same options"
        )


def encode_text(
    source: TextSource,
    word_filter: VocabularyFilter,
    threads: int | None,
    takes_pairs: bool = False,
    keeps_empty_lines: bool = False,
) -> Corpus:
    provisional = ProvisionalCorpus(
        counter_for(source, threads), checked_blocks(source, takes_pairs)
    )
    if word_filter.among is not None and source.tokenizer.cuts_text and not source.is_part:
        _note_respelled(
            word_filter.among, word_filter.among_name, provisional.seen, source.tokenizer
        )
    kept, words = word_filter.choose(provisional.seen, source.name)
    new_ids = places_of(kept, len(provisional.seen))
    lookups = {
        table: np.insert(new_ids[merged], 0, LINE_END)
        for table, merged in provisional.merged_ids.items()
    }

    def renumbered(piece: tuple[WordTable, slice]) -> Ids:
        ids = provisional.read(piece[1])
        return ids[: renumber(ids, lookups[piece[0]], keeps_empty_lines)]

    def final_pieces(workers: Workers) -> Iterator[Ids]:
        last = LINE_END
        for ids in filter(len, workers.map(renumbered, provisional.spans)):
            yield ids[int(ids[0] == last == LINE_END and not keeps_empty_lines) :]
            last = ids[-1]

    with Workers(threads) as workers:
        ids, is_complete = provisional.rewrite(final_pieces(workers)), DROPPED not in new_ids
    return Corpus(
        source.name, ids, words, words, provisional.sha256, is_complete, provisional.labels
    )
