"""Word vectors, with the words and the record of how they were made."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Ids, Longs, forget_pages
from wordvec_cli.core.senses import Senses
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.provenance import Step

_NUMBERS_AT_ONCE = 1 << 18
_FINGERPRINTED_ROWS = 64
_ALL = slice(None)


def unit(rows: Floats) -> Floats:
    """Scaled to length one. A vector of zeros stays as it is."""
    norms = np.sqrt(np.einsum("...i,...i", rows, rows, dtype=np.float64)).astype(np.float32)
    scaled: Floats = np.divide(rows, np.where(norms > 0, norms, 1)[..., None], dtype=np.float32)
    return scaled


def row_norms(matrix: NDArray[Any]) -> Floats:
    norms = np.empty(len(matrix), np.float32)
    step = max(1, _NUMBERS_AT_ONCE // matrix.shape[1])
    for start in range(0, len(matrix), step):
        rows = matrix[start : start + step].astype(np.float32, copy=False)
        norms[start : start + step] = np.einsum("ij,ij->i", rows, rows)
        forget_pages(matrix[start : start + step])
    return np.sqrt(norms)


@dataclass(frozen=True)
class Subwords:
    """fastText's character n-grams, from which any word can be composed."""

    shortest: int
    longest: int
    matrix: NDArray[Any]
    buckets: int
    """How many values the n-grams are hashed to."""
    index: Ids | None = None
    """The trained buckets in ascending order, and below them their rows of `matrix`, whose last row
    stands for all the others. Without an index, `matrix` has a row for each bucket."""

    def find(self, buckets: Ids | Longs) -> Ids | Longs:
        """The buckets' rows; -1 for each that was never trained."""
        if self.index is None:
            return buckets
        trained, places = self.index
        found = np.minimum(np.searchsorted(trained, buckets), len(trained) - 1)
        return np.where(trained[found] == buckets, places[found], -1)

    def rows(self, buckets: Ids | Longs) -> Floats:
        return self.matrix[self.find(buckets)].astype(np.float32, copy=False)


@dataclass(frozen=True, eq=False, repr=False)
class VectorSet:
    """Row i of `matrix` belongs to `words[i]`. The arrays may be views of a mapped file."""

    words: Vocabulary
    matrix: NDArray[Any]
    """As it is stored: float32, float16 or int8. `rows` gives float32."""
    context_matrix: NDArray[Any] | None = None
    context_words: Vocabulary | None = None
    """The rows of `context_matrix`, where they are not `words`."""
    stored_norms: Floats | None = None
    scales: Floats | None = None
    """For int8, what each row is multiplied by."""
    context_scales: Floats | None = None
    subwords: Subwords | None = None
    senses: Senses | None = None
    space: str | None = None
    """Equal for two sets of vectors only if they can be compared with each other."""
    tokenizer: dict[str, Any] | None = None
    """The settings that turned raw text into `words`, if wv did that."""
    provenance: list[Step] = field(default_factory=list)
    name: str = "vectors"
    """What messages call them: their file, if they came from one."""

    def __repr__(self) -> str:
        return f"<Vectors: {len(self.words):,} words, {self.dim} dimensions>"

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def word_count(self) -> int:
        """The rows before the senses."""
        return len(self.words) - len(self.senses or ())

    @property
    def bpe(self) -> bytes | None:
        """The SentencePiece model whose pieces the words are, if they are."""
        return (self.tokenizer or {}).get("bpe")

    @cached_property
    def norms(self) -> Floats:
        if self.stored_norms is not None:
            return self.stored_norms
        norms = row_norms(self.matrix)
        return norms if self.scales is None else norms * self.scales

    def rows(self, ids: slice | Longs = _ALL, checked: bool = True) -> Floats:
        """Some of the vectors. A caller that will notice a NaN itself can skip the check."""
        rows = self.matrix[ids].astype(np.float32, copy=False)
        if self.scales is not None:
            rows *= self.scales[ids, None]
        if checked and not np.isfinite(rows).all():
            raise self.not_finite()
        return rows

    def present(self, ids: Longs) -> Longs:
        """The ids, with -1 in place of each row of zeros, which stands for an absent word."""
        return np.where(self.norms[ids] != 0, ids, -1)

    def fingerprint(self) -> str:
        """A hash of the words, of every vector's length and of some of the vectors."""
        digest = hashlib.sha256(self.words.spelling.data)
        digest.update(np.ascontiguousarray(self.norms).data)
        digest.update(self.rows(slice(_FINGERPRINTED_ROWS)).tobytes())
        return digest.hexdigest()

    def contexts(self) -> "VectorSet":
        """The context vectors, as vectors in their own right."""
        if self.context_matrix is None:
            raise WvError(f"{self.name} holds no context vectors; `wv train` keeps them in a .wv")
        return VectorSet(
            self.context_words or self.words,
            self.context_matrix,
            scales=self.context_scales,
            name=self.name,
        )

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
