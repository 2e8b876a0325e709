"""Counting a text's words within a budget of memory."""

from collections.abc import Callable, Iterable, Iterator

from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.spilling import SpilledCounts
from wordvec_cli.limits import affordable
from wordvec_cli.parallel import ObjectPool, Workers
from wordvec_cli.text.merging import merge_tables
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.text.word_counter import checked_blocks, counting_threads
from wordvec_cli.text.word_table import WordTable

# Python, its libraries and the blocks in flight.
_OTHER_BYTES = 200 << 20
_SMALLEST_TABLE_BYTES = 1 << 20
_LARGEST_RANGE_BYTES = 48 << 20


def vocabulary_of(
    source: TextSource, word_filter: VocabularyFilter, memory: int, threads: int | None
) -> Iterator[bytes]:
    """`word<TAB>count` lines, which are the same for any budget."""
    return _count(
        lambda workers: source.token_jobs(checked_blocks(source, takes_pairs=False), workers),
        lambda table, job: table.number(job.tokens()),
        source,
        word_filter,
        memory,
        threads,
    )


def sum_of(
    parts: Iterable[Vocabulary], source: TextSource, word_filter: VocabularyFilter, memory: int
) -> Iterator[bytes]:
    """The same, from the vocabularies of the text's parts."""
    return _count(lambda _: parts, WordTable.absorb, source, word_filter, memory, 1)


def _count[Item](
    items: Callable[[Workers], Iterable[Item]],
    add: Callable[[WordTable, Item], object],
    source: TextSource,
    word_filter: VocabularyFilter,
    memory: int,
    threads: int | None,
) -> Iterator[bytes]:
    tables, spilled, memory = ObjectPool(WordTable), SpilledCounts(), affordable(memory)
    with Workers(counting_threads(threads)) as workers:
        share = max(max(memory - _OTHER_BYTES, memory // 4) // workers.count, _SMALLEST_TABLE_BYTES)

        def work(item: Item) -> None:
            with tables.borrow() as table:
                add(table, item)
                if table.peak_bytes > share:
                    spilled.add(table)
                    table.clear()

        workers.each(work, items(workers))
        if not spilled:
            if not any(tables.made):
                raise source.empty()
            yield from word_filter.choose(merge_tables(tables.made)[0], source.name)[1].lines()
            return
        workers.each(spilled.add, tables.made)
        for table in tables.made:
            table.clear()
        yield from spilled.lines(
            word_filter, source.name, min(share // 4, _LARGEST_RANGE_BYTES), workers
        )
