"""Word vectors, with the words and the record of how they were made."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.senses import Senses
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.provenance import Step

_FINGERPRINTED_ROWS = 64
_ALL = slice(None)


def unit(rows: Floats) -> Floats:
    """Scaled to length one. A vector of zeros stays as it is."""
    norms = np.sqrt(np.einsum("...i,...i", rows, rows, dtype=np.float64)).astype(np.float32)
    scaled: Floats = np.divide(rows, np.where(norms > 0, norms, 1)[..., None], dtype=np.float32)
    return scaled


class Pooling(NamedTuple):
    """How the rows of vectors that were made for sentences become a line's vector."""

    weights: Floats
    normalizes: bool
    """Whether the weighted mean is scaled to length one."""


@dataclass(frozen=True, eq=False, repr=False)
class VectorSet:
    """Row i of `storage` belongs to `words[i]`. Any of the parts may be views of a mapped file."""

    words: Vocabulary
    storage: Storage
    tokenizer: Tokenizer = NO_TOKENIZER
    """What turned raw text into `words`, if wv did that."""
    context_vectors: "VectorSet | None" = None
    """Their `words` is the same object as ours where the two sides have one vocabulary."""
    subwords: Subwords | None = None
    senses: Senses | None = None
    pooling: Pooling | None = None
    space: str | None = None
    """Equal for two sets of vectors only if they can be compared with each other."""
    provenance: list[Step] = field(default_factory=list)
    name: str = "vectors"
    """What messages call them: their file, if they came from one."""

    @classmethod
    def numbered(cls, rows: Floats) -> "VectorSet":
        """For rows that have no names."""
        return cls(Vocabulary.numbered(len(rows), 0), Storage(rows))

    @property
    def dim(self) -> int:
        return self.storage.dim

    @property
    def word_count(self) -> int:
        """The rows before the senses."""
        return len(self.words) - len(self.senses or ())

    @property
    def norms(self) -> Floats:
        return self.storage.norms

    @property
    def shares_words_with_contexts(self) -> bool:
        return self.context_vectors is not None and self.context_vectors.words is self.words

    def rows(self, ids: slice | Longs = _ALL) -> Floats:
        """Some of the vectors, as float32 and without NaN."""
        rows = self.storage.rows(ids)
        if not np.isfinite(rows).all():
            raise self.not_finite()
        return rows

    def weighted_rows(self, ids: Longs) -> Floats:
        """What the rows add to a line's vector."""
        if self.pooling is None:
            return self.rows(ids)
        if not np.isfinite(weights := self.pooling.weights[ids]).all():
            raise self.not_finite()
        return self.rows(ids) * weights[:, None]

    def take(self, ids: Longs) -> "VectorSet":
        """Some of the rows. Senses stay only as rows."""
        words, contexts, pooling = self.words.take(ids), self.context_vectors, self.pooling
        if contexts is not None and self.shares_words_with_contexts:
            contexts = replace(contexts, words=words, storage=contexts.storage.take(ids))
        return replace(
            self,
            words=words,
            storage=self.storage.take(ids),
            context_vectors=contexts,
            senses=None,
            pooling=pooling and pooling._replace(weights=pooling.weights[ids]),
        )

    def present(self, ids: Longs) -> Longs:
        """The ids, with -1 in place of each row of zeros, which stands for an absent word."""
        return np.where(self.norms[ids] != 0, ids, -1)

    def fingerprint(self) -> str:
        """A hash of the words, of every vector's length and of some of the vectors."""
        digest = hashlib.sha256(self.words.utf8.data)
        digest.update(np.ascontiguousarray(self.norms).data)
        digest.update(self.rows(slice(_FINGERPRINTED_ROWS)).tobytes())
        return digest.hexdigest()

    def contexts(self) -> "VectorSet":
        if self.context_vectors is None:
            raise WvError(f"{self.name} holds no context vectors; `wv train` keeps them in a .wv")
        return self.context_vectors

    def sense_table(self) -> Senses:
        if self.senses is None:
            raise WvError(f"{self.name} holds no senses; `wv senses induce` finds them")
        return self.senses

    def not_finite(self) -> WvError:
        return WvError(f"{self.name}: the file is corrupt: it holds NaN or infinity; make it again")


def check_one_space(files: Sequence[VectorSet]) -> None:
    names, spaces = " and ".join(one.name for one in files), {one.space for one in files}
    if len({one.dim for one in files}) > 1 or len(spaces - {None}) > 1:
        raise WvError(f"{names} share no space; `wv align` and `wv apply` bring them into one")
    if None in spaces and len({one.name for one in files}) > 1:
        progress.note(f"{names} are taken to share a space, which only .wv files can confirm")
