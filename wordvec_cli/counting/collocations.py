"""Finding words that meet far more often than chance, side by side or across small words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.core.matrix import Cells
from wordvec_cli.core.tiles import tiles
from wordvec_cli.counting.settings import CountSettings
from wordvec_cli.counting.summing import LooseCells, sum_loose_cells
from wordvec_cli.counting.window_counts import count_windows
from wordvec_cli.parallel import Workers
from wordvec_cli.text.corpus import Corpus, encode_text
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

_LINES_AT_ONCE, _TOKENS_AT_ONCE = 1 << 16, 1 << 20
# A small word is among the most frequent, and several times as frequent as the words around it.
_SMALL_WORDS, _SMALL_RATIO = 32, 4
# Chance brings two related words together across `and` or `of the` far more often than side by
# side, so a term must also account for this share of the uses of one of its ends.
_LEAST_SHARE = 0.1
_NO_WORD = -1


class _Found(NamedTuple):
    words: Longs
    """A row for each phrase: its first word, two small ones or _NO_WORD, and its last."""
    counts: Doubles


def phrase_lines(
    source: TextSource, threshold: float, min_count: int, threads: int | None
) -> Iterator[bytes]:
    """`phrase<TAB>NPMI<TAB>count` lines, by falling score."""
    # Rare words stay in, or their neighbours would seem to meet.
    corpus = encode_text(source, VocabularyFilter(1), threads, takes_pairs=True)
    tokens = corpus.words.counts.sum()
    surprise = np.log(tokens / corpus.words.counts)
    kept = []
    with Workers(threads) as workers:
        for find in (_pairs, _terms):
            for words, counts in find(corpus, min_count, workers):
                apart = surprise[words[:, 0]] + surprise[words[:, -1]]
                scores = apart / np.log(tokens / counts) - 1
                kept.append(np.column_stack([words, scores.round(6), counts])[scores >= threshold])
    rows = np.vstack(kept)
    rows = rows[np.lexsort((-rows[:, -1], -rows[:, -2]))]
    progress.note(f"{len(rows):,} phrases in {tokens:,} tokens")
    for span in tiles(len(rows), _LINES_AT_ONCE):
        words = rows[span, :-2].astype(np.int64)
        spelled = iter(corpus.words.take(words[words != _NO_WORD]).encoded())
        sizes = (words != _NO_WORD).sum(axis=1).tolist()
        phrases = (b" ".join([next(spelled) for _ in range(size)]) for size in sizes)
        entries = zip(phrases, *rows[span, -2:].T.tolist(), strict=True)
        yield b"".join([b"%b\t%.6f\t%d\n" % entry for entry in entries])


def _frequent(cells: Cells, min_count: int) -> Iterator[LooseCells]:
    for band in cells.bands():
        is_frequent = band.values >= min_count
        yield band.row_ids()[is_frequent], band.columns[is_frequent], band.values[is_frequent]


def _pairs(corpus: Corpus, min_count: int, workers: Workers) -> Iterator[_Found]:
    counting = CountSettings(window=1, weighting="flat", direction="right", min_count=1)
    cells = count_windows(corpus, counting.recorded(), counting.memory, workers)
    for first, last, counts in _frequent(cells, min_count):
        between = np.full((len(first), 2), _NO_WORD)
        yield _Found(np.column_stack([first, between, last]), counts)


def _terms(corpus: Corpus, min_count: int, workers: Workers) -> Iterator[_Found]:
    """A cell's row is a term's first two words, and its column the rest."""
    frequencies = corpus.words.counts
    # Words are numbered by falling count.
    ends = min(int(np.sum(frequencies >= min_count)), (1 << 31) // (_SMALL_WORDS + 1))
    if not ends:
        return
    shape = ends * _SMALL_WORDS, ends * (_SMALL_WORDS + 1)
    # For each small word, the first id that is rare enough to stand beside it.
    rarer = np.searchsorted(-frequencies, -frequencies[:_SMALL_WORDS] / _SMALL_RATIO)

    def occurrences(span: slice) -> LooseCells:
        ids = corpus.ids[span.start : min(span.stop + 3, len(corpus.ids))]
        ids = np.concatenate([ids, np.full(3, _NO_WORD, ids.dtype)])
        # As unsigned numbers, line ends are neither small nor frequent.
        unsigned, size = ids.view(np.uint32), span.stop - span.start
        starts = np.flatnonzero((unsigned[1 : size + 1] < _SMALL_WORDS) & (unsigned[:size] < ends))
        first, small, third, fourth = (unsigned[starts + offset] for offset in range(4))
        rows, outer = first * _SMALL_WORDS + small, rarer[small]
        has_one = (third < ends) & (np.minimum(first, third) >= outer)
        outer = np.maximum(outer, rarer[np.minimum(third, len(rarer) - 1)])
        has_two = (third < _SMALL_WORDS) & (fourth < ends) & (np.minimum(first, fourth) >= outer)
        rows = np.concatenate([rows[has_one], rows[has_two]])
        columns = np.concatenate([third[has_one], fourth[has_two]]) * (_SMALL_WORDS + 1)
        columns[np.count_nonzero(has_one) :] += third[has_two] + 1
        return rows, columns, np.ones(len(rows))

    pieces = workers.map(occurrences, tiles(len(corpus.ids), _TOKENS_AT_ONCE))
    for rows, columns, counts in _frequent(sum_loose_cells(pieces, shape, 1, workers), min_count):
        first, small = np.divmod(rows, _SMALL_WORDS)
        last, second_small = np.divmod(columns, _SMALL_WORDS + 1)
        is_term = counts >= _LEAST_SHARE * frequencies[np.maximum(first, last)]
        words = np.column_stack([first, small, second_small + _NO_WORD, last])
        yield _Found(words[is_term], counts[is_term])
