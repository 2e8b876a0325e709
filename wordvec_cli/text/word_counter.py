"""One pass over a text, on several threads, that numbers and counts its words."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from wordvec_cli.core.arrays import Ids, Longs
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.parallel import ObjectPool, Workers, thread_count
from wordvec_cli.streams.text import Block
from wordvec_cli.text.hints import looks_tagged
from wordvec_cli.text.merging import merge_tables
from wordvec_cli.text.source import TextSource, TokenJob
from wordvec_cli.text.tokenizers.model_pieces import ModelTokenizer
from wordvec_cli.text.word_table import WordTable

if TYPE_CHECKING:
    from wordvec_cli.text.tokenizers.block_cutter import BlockCutter

# Each thread has a table of its own, and one reader cannot feed more than this many.
_MOST_THREADS = 6


def counting_threads(threads: int | None) -> int:
    return min(thread_count(threads), _MOST_THREADS)


class WordCounter:
    """Threads number words in tables of their own, which `merge` then joins."""

    def __init__(self, source: TextSource, threads: int | None) -> None:
        self._source = source
        self._threads = counting_threads(threads)
        self._tables = ObjectPool(WordTable)

    def number(self, blocks: Iterable[Block]) -> Iterator[tuple[Block, WordTable, Ids]]:
        """Each block in order, with the table that numbered it and its ids in that table."""

        def work(job: TokenJob) -> tuple[Block, WordTable, Ids]:
            with self._tables.borrow() as table:
                return job.block, table, table.number(job.tokens())

        with Workers(self._threads) as workers:
            yield from workers.map(work, self._source.token_jobs(blocks, workers))

    def merge(self) -> tuple[Vocabulary, dict[WordTable, Ids]]:
        """Every word seen, and for each table the ids that its words have among them."""
        if not (any(self._tables.made) or self._source.is_part):
            raise self._source.empty()
        return merge_tables(self._tables.made)


class PieceCounter(WordCounter):
    """A tokenizer.json has numbers of its own, so its tokens need not be spelled and hashed."""

    def __init__(self, source: TextSource, threads: int | None, cutter: "BlockCutter") -> None:
        super().__init__(source, threads)
        self._cutter, self._counts = cutter, np.zeros(len(cutter.keys), np.int64)
        self._stand_in = WordTable()

    def number(self, blocks: Iterable[Block]) -> Iterator[tuple[Block, WordTable, Ids]]:
        def work(block: Block) -> tuple[Block, Ids, Longs]:
            ids = self._cutter.number(block.data)
            return block, ids, np.bincount(ids - LINE_END, minlength=len(self._counts) + 1)

        with Workers(self._threads) as workers:
            for block, ids, counts in workers.map(work, blocks):
                self._counts += counts[1:]
                yield block, self._stand_in, ids

    def merge(self) -> tuple[Vocabulary, dict[WordTable, Ids]]:
        used, ids = np.flatnonzero(self._counts), np.zeros(len(self._counts), np.int32)
        if not (len(used) or self._source.is_part):
            raise WvError(f"{self._source.name}: the input is empty, or holds no known word")
        # Two tokens may have one key.
        ids[used] = self._stand_in.absorb(self._cutter.keys.with_counts(self._counts).take(used))
        return self._stand_in.vocabulary(), {self._stand_in: ids[: len(ids) * bool(len(used))]}


def counter_for(source: TextSource, threads: int | None) -> WordCounter:
    if isinstance(source.tokenizer, ModelTokenizer):
        return PieceCounter(source, threads, source.tokenizer.cutter())
    return WordCounter(source, threads)


def checked_blocks(source: TextSource, takes_pairs: bool) -> Iterator[Block]:
    """The source's blocks, unless tokenising would spoil them."""
    blocks = source.hinted_blocks(takes_pairs)
    first = next(blocks)
    if source.tokenizer.cuts_text and looks_tagged(first.data):
        raise WvError(
            f"{source.name} has sense tags, which tokenising would cut off; "
            "give the untagged text, or train without --tokenize"
        )
    yield first
    yield from blocks


def count_words(source: TextSource, threads: int | None = None) -> Vocabulary:
    """Every word, in no fixed order."""
    counter = WordCounter(source, threads)
    for _ in counter.number(source.blocks()):
        pass
    return counter.merge()[0]
