"""Word vectors, with the words and the record of how they were made."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.provenance import Step


def unit(rows: Floats) -> Floats:
    """Scaled to length one. A vector of zeros stays as it is."""
    norms = np.sqrt(np.square(rows, dtype=np.float64).sum(axis=-1, keepdims=True))
    scaled: Floats = (rows / np.where(norms > 0, norms, 1)).astype(np.float32)
    return scaled


@dataclass(frozen=True)
class Vectors:
    """Row i of `matrix` belongs to `words[i]`. The arrays may be views of a mapped file."""

    words: Vocabulary
    matrix: Floats
    context_matrix: Floats | None = None
    context_words: Vocabulary | None = None
    """The rows of `context_matrix`, where they are not `words`."""
    stored_norms: Floats | None = None
    space: str | None = None
    """Equal for two sets of vectors only if they can be compared with each other."""
    tokenizer: dict[str, Any] | None = None
    """The settings that turned raw text into `words`, if wv did that."""
    provenance: list[Step] = field(default_factory=list)
    name: str = "vectors"
    """What messages call them: their file, if they came from one."""

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    @cached_property
    def norms(self) -> Floats:
        if self.stored_norms is not None:
            return self.stored_norms
        squares: Floats = np.einsum("ij,ij->i", self.matrix, self.matrix)
        return np.sqrt(squares)

    def rows(self, ids: slice | Longs, checked: bool = True) -> Floats:
        """Some of the vectors. A caller that will notice a NaN itself can skip the check."""
        rows = self.matrix[ids]
        if checked and not np.isfinite(rows).all():
            raise self.not_finite()
        return rows

    def contexts(self) -> "Vectors":
        """The context vectors, as vectors in their own right."""
        if self.context_matrix is None:
            raise WvError(f"{self.name} holds no context vectors; `wv train` keeps them in a .wv")
        return Vectors(self.context_words or self.words, self.context_matrix, name=self.name)

    def not_finite(self) -> WvError:
        return WvError(f"{self.name}: the file is corrupt: it holds NaN or infinity; make it again")
