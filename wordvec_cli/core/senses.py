"""The senses that a set of vectors may hold beside its words."""

from dataclasses import dataclass

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids
from wordvec_cli.core.vocabulary import Vocabulary

EXAMPLES = 3
MOST_SENSES = 64


@dataclass(frozen=True)
class ContextEncoder:
    """How the words around an occurrence become its context vector."""

    window: int
    is_weighted: bool
    mean: Floats
    matrix: Floats
    """A word adds the direction of its unit vector, less the mean, times this."""


@dataclass(frozen=True)
class Senses:
    """Their vectors are the last rows. This table, and never a `#`, says what is a sense."""

    owners: Ids
    """Each sense's word, ascending. A word with one sense has no entry."""
    centroids: Floats
    """The direction of each sense's contexts."""
    shares: Floats
    """Of its word's occurrences."""
    parents: Ids
    """The sense that it most often derives from, or -1."""
    derived_shares: Floats
    """How much of it came that way."""
    examples: Vocabulary
    """EXAMPLES typical contexts for each sense, of which some may be empty."""
    encoder: ContextEncoder

    def __len__(self) -> int:
        return len(self.owners)

    def of(self, word: int) -> range:
        return range(*np.searchsorted(self.owners, [word, word + 1]).tolist())
