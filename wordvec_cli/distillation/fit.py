"""Fitting a table so that the sum of a text's rows points where the teacher's vector does."""

from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs, aligned_zeros
from wordvec_cli.core.runs import Runs
from wordvec_cli.core.storage import row_norms
from wordvec_cli.core.tiles import tiles
from wordvec_cli.distillation.answers import Halves
from wordvec_cli.kernels.bags import BAND, Bags, column_shares, pool_bags, scatter_bags
from wordvec_cli.kernels.simd import padded_rows
from wordvec_cli.parallel import Workers

_LARGEST_MINI_BATCH, _FEWEST_MINI_BATCHES, _TILE = 1024, 32, 256
# As if each row had taken so many steps already, so that its first few do not throw it far.
_PRIOR_STEPS = 2.0
# A lesson counts by its tokens, up to so many.
_FULL_LESSON = 16


class Lessons(NamedTuple):
    """Texts, as rows of the table, and the unit vectors that they should give."""

    texts: Runs
    targets: Halves


class Pace(NamedTuple):
    epochs: int
    rate: float
    """A row's first steps, as a share of its length."""


def pooled(rows: Floats, texts: Runs) -> Floats:
    table, count = padded_rows(rows, BAND), len(texts.sizes)
    sums = np.empty((count, table.shape[1]), np.float32)
    pool_bags(table, Bags.unweighted(*texts), np.arange(count), sums, False)
    return sums[:, : rows.shape[1]]


def fit(
    start: Floats,
    lessons: Lessons,
    chosen: Longs,
    pace: Pace,
    random: np.random.Generator,
    workers: Workers,
) -> Floats:
    """AdaGrad on the cosine, from the chosen lessons."""
    table, dim, bags = padded_rows(start, BAND), start.shape[1], Bags.unweighted(*lessons.texts)
    size = max(1, min(_LARGEST_MINI_BATCH, len(chosen) // _FEWEST_MINI_BATCHES))
    steps, lengths = aligned_zeros((size, table.shape[1]), np.float32), row_norms(start)
    columns = column_shares(table.shape[1], workers.count)
    squares, dampers = np.zeros(len(table)), np.zeros(len(table), np.float32)
    batches = tiles(len(chosen), size) * pace.epochs
    importance = np.minimum(lessons.texts.sizes, _FULL_LESSON).astype(np.float32)

    def forward(span: slice) -> Floats:
        """Leaves each lesson's gradient in `steps`, and returns their lengths."""
        pool_bags(table, bags, batch[span], steps[span], False)
        sums, targets = steps[span, :dim], lessons.targets[batch[span]].astype(np.float32)
        norms = row_norms(sums)
        inverses = np.divide(1, norms, out=np.zeros_like(norms), where=norms > 0)[:, None]
        sums *= -np.einsum("ij,ij->i", sums, targets)[:, None] * inverses**2
        sums += targets
        sums *= inverses * importance[batch[span], None]
        return row_norms(sums)

    def backward(span: slice) -> None:
        scatter_bags(table, dampers, bags, batch, steps, span.start, span.stop)

    with progress.task("fitting", len(batches), "steps") as task:
        for done, span in enumerate(batches):
            if not span.start:
                order = random.permutation(chosen)
            batch = order[span]
            slopes = np.square(np.concatenate(list(workers.map(forward, tiles(len(batch), _TILE)))))
            texts = lessons.texts.take(batch)
            np.add.at(squares, texts.ids, np.repeat(slopes, texts.sizes).astype(float))
            prior = _PRIOR_STEPS * float(np.median(slopes)) + 1e-30
            rate = pace.rate * (1 - done / len(batches))
            dampers[texts.ids] = rate * lengths[texts.ids] / np.sqrt(squares[texts.ids] + prior)
            workers.each(backward, columns)
            task.advance(1)
    return table[:, :dim]
