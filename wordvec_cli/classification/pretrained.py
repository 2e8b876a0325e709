"""Word vectors as a classifier's further features."""

from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.classification.examples import Examples
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.frequency import frequent_ids
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.errors import WvError
from wordvec_cli.queries.lookup import find_entries, rows_of

_MOST_WORDS, _MOST_NUMBERS = 100_000, 1 << 24
_WEIGHT = 0.7


class Pretrained(NamedTuple):
    ids: Longs
    """Of the features that have a vector."""
    rows: Floats


def pretrained_rows(vectors: VectorSet, examples: Examples) -> Pretrained:
    """The vectors' frequent words join the examples', so that the classifier knows them too."""
    own, width = len(examples.words), max(vectors.dim, len(examples.labels.names))
    frequent = vectors.words.take(frequent_ids(vectors, min(_MOST_WORDS, _MOST_NUMBERS // width)))
    spelled = (word.decode(errors="ignore").replace("\0", "") for word in frequent.encoded())
    examples.add_words(examples.cut("\n".join([*spelled, ""]).encode()))
    words = [word.decode() for word in examples.words]
    rows = unit(rows_of(vectors, words, find_entries(vectors, words)))
    known = np.flatnonzero(rows.any(axis=1))
    if not (covered := int(np.sum(known < own))):
        raise WvError(f"{vectors.name} has none of the words of {examples.name}")
    progress.note(
        f"{vectors.name} has {covered:,} of the {own:,} words, and adds {len(known) - covered:,}"
    )
    # What all words share says nothing, and would drown the rest.
    centred = unit(rows[known] - rows[known].mean(axis=0))
    return Pretrained(examples.word_ids[known], centred * np.float32(_WEIGHT))
