"""GloVe's binary vectors: float64 rows that end in a bias, for the words and then the contexts."""

from dataclasses import replace

import numpy as np

from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.foreign.rows import as_stored, vectors_named
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import Input

_NUMBER = np.dtype("<f8")
_JUDGED_NUMBERS = 512
_FEWEST_NUMBERS = 4


def recognizes(source: Input) -> bool:
    """Other bytes, read as float64, soon give a number that no training does."""
    start = source.peek(_JUDGED_NUMBERS * _NUMBER.itemsize)
    if len(start) % _NUMBER.itemsize or len(start) < _FEWEST_NUMBERS * _NUMBER.itemsize:
        return False
    sizes = np.abs(np.frombuffer(start, _NUMBER))
    with np.errstate(invalid="ignore"):
        return bool(sizes.any() and ((sizes == 0) | ((sizes > 1e-10) & (sizes < 1e3))).all())


def read(source: Input, labels: Labels) -> VectorSet:
    name, data, words = source.name, source.whole(), labels.read()[0]
    if words is None:
        raise UsageError(f"{name}: GloVe's binary needs its vocabulary; name it with --labels")
    width, rest = divmod(len(data), 2 * len(words) * _NUMBER.itemsize)
    if rest or width < 2:
        raise WvError(
            f"{name}: its {len(data):,} bytes are not two rows of float64 for each of the "
            f"{len(words):,} labels; it is cut off, or belongs to another vocabulary"
        )
    sides = np.frombuffer(data, _NUMBER).reshape(2, len(words), width)[:, :, :-1]
    vectors, contexts = (vectors_named(words, as_stored(side), name) for side in sides)
    return replace(vectors, context_vectors=contexts)
