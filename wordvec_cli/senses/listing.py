"""A word's senses, described for a reader."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.senses import EXAMPLES
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.queries.answers import words_near
from wordvec_cli.queries.lookup import UnknownWordError, find_word


class Sense(NamedTuple):
    sense: str
    share: float
    neighbors: list[str]
    contexts: list[str]
    derives_from: str | None
    derived_share: float


def list_senses(vectors: VectorSet, word: str, k: int, threads: int | None = None) -> list[Sense]:
    """A word that was not split is its own only sense."""
    senses, found = vectors.sense_table(), find_word(vectors, word)
    if found is None:
        raise UnknownWordError(word, vectors)
    words = vectors.word_count
    found = found if found < words else int(senses.owners[found - words])
    own = senses.of(found)
    rows = unit(vectors.rows(words + np.array(own) if own else np.array([found])))
    if not rows.any():
        raise WvError(f"the vector of {quoted(word)} is zero, so it has no senses")
    neighbors = words_near(vectors, rows, [found] * len(rows), k, words, threads)
    if not own:
        return [Sense(vectors.words[found], 1.0, neighbors[0], [], None, 0.0)]
    return [
        Sense(
            vectors.words[words + sense],
            float(senses.shares[sense]),
            near,
            list(filter(None, (senses.examples[EXAMPLES * sense + n] for n in range(EXAMPLES)))),
            None if senses.parents[sense] < 0 else vectors.words[words + senses.parents[sense]],
            float(senses.derived_shares[sense]),
        )
        for sense, near in zip(own, neighbors, strict=True)
    ]
