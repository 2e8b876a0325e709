"""Counting more distinct words than fit in memory, exactly.

Tables that grow too large are written out as runs in byte order. Each range of words is then summed
over the runs, and its lines are set aside by count.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from threading import Lock
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.ordering import byte_order
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.spool import Spool
from wordvec_cli.text.vocabulary_filter import VocabularyFilter, too_rare
from wordvec_cli.text.word_table import WordTable, spell

_WORDS_IN_PAGE = 1024


class _Page(NamedTuple):
    """Neighbouring words of one run."""

    first: bytes
    last: bytes
    text: slice
    counts: slice


def _spaced(words: Vocabulary, ids: Longs) -> bytes:
    """With a space after each word. `words` comes from a WordTable, so has bytes to spare."""
    return spell(ids.astype(np.int32), words.utf8, words.offsets) + b" "


class SpilledCounts:
    """Threads may add to one."""

    def __init__(self) -> None:
        self._text, self._counts = Spool(np.uint8), Spool(np.int64)
        self._runs: list[list[_Page]] = []
        self._lock = Lock()

    def __bool__(self) -> bool:
        return bool(self._runs)

    def add(self, table: WordTable) -> None:
        words, pages = table.vocabulary(), []
        order = byte_order(words.utf8, words.offsets)
        with self._lock:
            for span in tiles(len(order), _WORDS_IN_PAGE):
                ids, start, counted = order[span], len(self._text), len(self._counts)
                self._text.append(np.frombuffer(_spaced(words, ids), np.uint8))
                self._counts.append(words.counts[ids])
                text, counts = slice(start, len(self._text)), slice(counted, len(self._counts))
                pages.append(_Page(words.bytes_of(ids[0]), words.bytes_of(ids[-1]), text, counts))
            self._runs += [pages] if pages else []

    def lines(
        self, word_filter: VocabularyFilter, name: str, range_bytes: int, workers: Workers
    ) -> Iterator[bytes]:
        """`word<TAB>count` lines, by falling count and then by bytes."""
        lines, sections, most = Spool(np.uint8), [], 0
        ranges = list(pairwise([*self._cuts(range_bytes), None]))
        with progress.task("merging", len(ranges), "parts") as task:
            for highest, groups in workers.map(lambda ends: self._sum(*ends, word_filter), ranges):
                most = max(most, highest)
                for count, size, text in groups:
                    sections.append((count, size, len(lines), len(lines) + len(text)))
                    lines.append(np.frombuffer(text, np.uint8))
                task.advance(1)
        if not sections:
            raise too_rare(name, word_filter.min_count, most)
        room = word_filter.max_size or len(self._counts)
        for _, size, start, end in sorted(sections, key=lambda section: -section[0]):
            text = lines[start:end].tobytes()
            yield text if size <= room else b"".join(text.splitlines(keepends=True)[:room])
            if (room := room - size) <= 0:
                return

    def _cuts(self, range_bytes: int) -> list[bytes]:
        """The first word of each range."""
        pages = sorted((page for run in self._runs for page in run), key=lambda page: page.first)
        cuts, size = [pages[0].first], 0
        for page in pages:
            if size > range_bytes and page.first > cuts[-1]:
                cuts.append(page.first)
                size = 0
            size += WordTable.bytes_for(_WORDS_IN_PAGE, page.text.stop - page.text.start)
        return cuts

    def _sum(
        self, low: bytes | None, high: bytes | None, word_filter: VocabularyFilter
    ) -> tuple[int, list[tuple[int, int, bytes]]]:
        """A range's highest count; and each kept count, with its number of words and lines."""
        table, texts, counts = WordTable(), [], []
        for run in self._runs:
            start = bisect_left(run, low or b"", key=lambda page: page.last)
            end = len(run) if high is None else bisect_left(run, high, key=lambda page: page.first)
            if start < end:
                texts.append(self._text[run[start].text.start : run[end - 1].text.stop].tobytes())
                counts.append(self._counts[run[start].counts.start : run[end - 1].counts.stop])
        table.add_counted(b"".join(texts), np.concatenate(counts))
        words = table.vocabulary()
        order = byte_order(words.utf8, words.offsets)
        start = bisect_left(order, low or b"", key=words.bytes_of)
        ids = order[start : None if high is None else bisect_left(order, high, key=words.bytes_of)]
        highest, ids = (
            int(words.counts[ids].max(initial=0)),
            ids[words.counts[ids] >= word_filter.min_count],
        )
        ids = ids[np.argsort(words.counts[ids], kind="stable")]
        values, firsts = np.unique(words.counts[ids], return_index=True)
        return highest, [
            (count, len(group), _spaced(words, group).replace(b" ", b"\t%d\n" % count))
            for count, group in zip(values.tolist(), np.split(ids, firsts[1:]), strict=False)
        ]
