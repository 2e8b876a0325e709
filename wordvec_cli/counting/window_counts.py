"""Co-occurrences within windows, counted a stretch of the corpus at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles
from wordvec_cli.core.matrix import BAND_CELLS, Cells, cut_rows
from wordvec_cli.core.tiles import tiles
from wordvec_cli.counting.settings import denominator
from wordvec_cli.counting.summing import Rows, RunningSum, spooled
from wordvec_cli.counting.windows import longest_line
from wordvec_cli.kernels.cooccurrence import count_rows, index_words, new_row_sums
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.limits import affordable
from wordvec_cli.parallel import ObjectPool, Workers
from wordvec_cli.text.corpus import Corpus

# Python, its libraries, the vocabulary and the bands in flight.
_OTHER_BYTES = 600 << 20
_BYTES_PER_TOKEN = 8
_SHORTEST_STRETCH, _LONGEST_STRETCH = 1 << 12, 1 << 30


def count_windows(corpus: Corpus, counting: dict[str, Any], memory: int, workers: Workers) -> Cells:
    radius = longest_line(corpus) if counting["window"] == "line" else counting["window"]
    unit = denominator(counting)
    distances = np.arange(1, radius + 1) if counting["weighting"] == "harmonic" else np.ones(radius)
    weights = np.rint(unit / distances)
    left, right = (
        weights[: 0 if counting["direction"] == other else None] for other in ("right", "left")
    )
    memory = affordable(memory)
    tokens = max(memory - _OTHER_BYTES, memory // 8) // _BYTES_PER_TOKEN
    total = RunningSum(unit, workers)
    with progress.task("counting", len(corpus.ids), "tokens") as task:
        stretch = min(max(tokens, _SHORTEST_STRETCH), _LONGEST_STRETCH)
        for span in tiles(len(corpus.ids), stretch) or [slice(0, 0)]:
            total.add(_count_stretch(corpus, span, left, right, unit, workers, task))
    return total.total()


def _count_stretch(
    corpus: Corpus,
    span: slice,
    left: Doubles,
    right: Doubles,
    unit: int,
    workers: Workers,
    task: progress.Task,
) -> Cells:
    """The windows whose centres lie in `span`."""
    size, offset = len(corpus.words), max(0, span.start - len(left))
    ids = np.full(min(span.stop + len(right), len(corpus.ids)) - offset + 2, LINE_END, np.int32)
    for piece in tiles(len(ids) - 2, BAND_CELLS):
        ids[1:][piece] = corpus.ids[offset + piece.start : offset + piece.stop]
    starts, places = np.zeros(size + 1, np.int64), np.empty(span.stop - span.start, np.int32)
    index_words(ids, span.start - offset + 1, span.stop - offset + 1, starts, places)
    visits = np.diff(starts) * (len(left) + len(right))
    buffers = ObjectPool(lambda: new_row_sums(size))

    def count(rows: slice) -> Rows:
        room = np.minimum(visits[rows], size).sum()
        lengths, columns, values = (
            np.empty(rows.stop - rows.start, np.int64),
            np.empty(room, np.int32),
            np.empty(room),
        )
        with buffers.borrow() as row_sums:
            own_starts = starts[rows.start : rows.stop + 1]
            used = count_rows(
                ids, own_starts, places, left, right, row_sums, lengths, columns, values
            )
        return lengths, columns[:used], np.divide(values[:used], unit, out=values[:used])

    # More threads get smaller bands, so that those in flight take the same memory.
    cuts = cut_rows(np.cumsum(np.insert(visits, 0, 0)), 4 * BAND_CELLS // workers.count)

    def bands() -> Iterator[Rows]:
        for rows, band in zip(cuts, workers.map(count, cuts), strict=True):
            yield band
            task.reach(span.start + int(starts[rows.stop]))

    return spooled(bands(), size)
