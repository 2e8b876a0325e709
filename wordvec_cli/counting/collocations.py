"""Finding pairs of words that follow each other far more often than chance."""

from collections.abc import Iterator

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.tiles import tiles
from wordvec_cli.counting.matrices import count_matrix
from wordvec_cli.counting.settings import CountSettings
from wordvec_cli.text.source import TextSource

_LINES_AT_ONCE = 1 << 16


def phrase_lines(
    source: TextSource, threshold: float, min_count: int, threads: int | None
) -> Iterator[bytes]:
    """`first second<TAB>NPMI<TAB>count` lines, by falling score."""
    # Rare words stay in, or their neighbours would seem to meet.
    counting = CountSettings(window=1, weighting="flat", direction="right", min_count=1)
    matrix = count_matrix(source, counting, threads=threads)
    tokens = matrix.words.counts.sum()
    surprise = np.log(tokens / matrix.words.counts)
    found = []
    for band in matrix.cells.bands():
        is_frequent = band.values >= min_count
        first, second = band.row_ids()[is_frequent], band.columns[is_frequent]
        counts = band.values[is_frequent]
        scores = (surprise[first] + surprise[second]) / np.log(tokens / counts) - 1
        found.append(np.stack([first, second, scores.round(6), counts])[:, scores >= threshold])
    rows = np.hstack(found)
    rows = rows[:, np.lexsort((-rows[3], -rows[2]))]
    progress.note(f"{rows.shape[1]:,} phrases in {tokens:,} tokens")
    for span in tiles(rows.shape[1], _LINES_AT_ONCE):
        sides = (matrix.words.take(ids.astype(np.int64)).encoded() for ids in rows[:2, span])
        entries = zip(*sides, *rows[2:, span].tolist(), strict=True)
        yield b"".join([b"%b %b\t%.6f\t%d\n" % entry for entry in entries])
