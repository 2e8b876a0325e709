"""From the teacher's vectors to the space in which the table is fitted, and on to the result."""

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats
from wordvec_cli.core.storage import row_norms
from wordvec_cli.core.tiles import gram, row_tiles
from wordvec_cli.core.tokenizer import INNER_MARK
from wordvec_cli.core.vectors import unit
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.core.whitening import whitening
from wordvec_cli.distillation.answers import Halves
from wordvec_cli.parallel import Workers

_MEASURED_ROWS = 50_000
_WHITENING, _FLOOR = 0.35, 1e-2
# Some teachers put most of every vector along one axis, which would leave the fit little else.
_MOST_LEAD = 2.0
_COMMON_SHARE, _NUMBER_GAIN = 0.11, 0.75


def basis_for(answers: Halves, dim: int, workers: Workers) -> Floats:
    """The teacher's main axes, lightly whitened: a sum of rows blurs the weak ones most."""
    sample = answers[:: max(1, len(answers) // _MEASURED_ROWS)].astype(np.float32)
    squares, axes = np.linalg.eigh(gram(sample, workers))
    squares, axes = np.maximum(squares[::-1], 0), axes[:, ::-1]
    # With few answers, the axes that they miss are not weak, but unknown.
    raised = np.maximum(
        squares, max(_FLOOR * squares[1:].mean(), squares[1:].sum() / len(sample)) + 1e-30
    )
    basis: Doubles = whitening(raised / raised[1], axes, _WHITENING).forward
    basis[:, 0] *= min(1, np.sqrt(_MOST_LEAD / (raised[0] / raised[1]) ** (1 - _WHITENING)))
    return np.ascontiguousarray(basis[:, :dim], np.float32)


def projected(answers: Halves | Floats, basis: Floats, workers: Workers) -> Halves:
    result = np.empty((len(answers), basis.shape[1]), np.float16)

    def project(span: slice) -> None:
        result[span] = unit(answers[span].astype(np.float32) @ basis)

    workers.each(project, row_tiles(len(answers), answers.shape[1], 256))
    return result


def finished(table: Floats, words: Vocabulary) -> Floats:
    """With two corrections towards what people find alike, and one more column.

    People mind a changed number more than models do, so numbers move apart. And of two pairs that
    people rate the same, the longer has the lower cosine. A column that all rows share offsets it.
    """
    table = table.copy()
    numbers = np.flatnonzero([word.removeprefix(INNER_MARK).isdecimal() for word in words])
    rows = table[numbers]
    # Where most words are numbers, they are ids.
    if 0 < len(numbers) < len(words) / 2:
        common = unit(unit(rows).sum(axis=0))
        table[numbers] += _NUMBER_GAIN * (rows - np.outer(rows @ common, common))
    lengths = row_norms(table)
    shared = _COMMON_SHARE * np.sqrt(lengths * np.median(lengths))
    return np.column_stack([shared, table]).astype(np.float32)
