"""Fitting the table, saying how well it agrees with the teacher, and making vectors of it."""

from collections.abc import Callable

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.storage import Storage, row_norms
from wordvec_cli.core.tokenizer import Tokenizer
from wordvec_cli.core.vectors import Pooling, VectorSet, unit
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.distillation.answers import Halves
from wordvec_cli.distillation.fit import Lessons, pooled
from wordvec_cli.distillation.settings import MOST_DEFAULT_DIMENSIONS
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, space_id
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.topk.scoring import Cosine

_NEIGHBORS, _FEWEST_TO_JUDGE = 10, 30
_NEGLIGIBLE_SHARE = 0.02


def fitted_table(
    train: Callable[[Longs], Floats],
    lessons: Lessons,
    held: Longs,
    answers: Halves,
    what: str,
    workers: Workers,
) -> Floats:
    """`train` fits to some lessons. `answers` are the teacher's own for those that are held out."""
    everything = np.arange(len(lessons.targets))
    if len(held) < _FEWEST_TO_JUDGE:
        progress.note(f"there are too few {what} to hold some out, so the agreement is unknown")
        return train(everything)
    table = train(np.setdiff1d(everything, held))
    ours = unit(pooled(table, lessons.texts.take(held)))
    # The first column is the one that the teacher lacks.
    cosine = np.sum(unit(ours[:, 1:]) * lessons.targets[held], axis=1).mean()
    near, wanted = (_nearest(rows, workers) for rows in (ours, answers.astype(np.float32)))
    shared = (near[:, :, None] == wanted[:, None]).any(axis=2).mean()
    progress.note(
        f"agreement with the teacher on {len(held):,} held-out {what}: the mean cosine is "
        f"{cosine:.2f}, and {shared:.0%} of the {_NEIGHBORS} nearest are the same"
    )
    is_enough = len(held) <= _NEGLIGIBLE_SHARE * len(everything)
    return table if is_enough else train(everything)


def _nearest(units: Floats, workers: Workers) -> Longs:
    own = [[row] for row in range(len(units))]
    ids, _ = nearest(VectorSet.numbered(units), Cosine(units), _NEIGHBORS, workers.count, None, own)
    return ids


def as_vectors(table: Floats, words: Vocabulary, tokenizer: Tokenizer, step: Step) -> VectorSet:
    """By falling count. A row's length becomes its weight."""
    order = np.argsort(-words.counts, kind="stable")
    rows = unit(table[order])
    return VectorSet(
        words.take(order),
        Storage(rows),
        tokenizer,
        pooling=Pooling(row_norms(table)[order], normalizes=True),
        space=space_id([step], rows[0].tobytes()),
        provenance=[step],
    )


def dimensions(asked: int | None, teachers: int) -> int:
    if asked is not None and asked > teachers:
        raise UsageError(
            f"--dim is {asked}, but the teacher's vectors have only {teachers} dimensions"
        )
    if teachers < 2:
        raise WvError("the teacher's vectors need two dimensions or more")
    return asked or min(teachers, MOST_DEFAULT_DIMENSIONS)
