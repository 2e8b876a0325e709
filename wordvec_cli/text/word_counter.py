"""One pass over a text, on several threads, that numbers and counts its words."""

from collections.abc import Iterable, Iterator

from wordvec_cli.core.arrays import Ids
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import ObjectPool, Workers, thread_count
from wordvec_cli.streams.text import Block
from wordvec_cli.text.hints import looks_tagged
from wordvec_cli.text.merging import merge_tables
from wordvec_cli.text.source import TextSource, TokenJob
from wordvec_cli.text.word_table import WordTable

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
