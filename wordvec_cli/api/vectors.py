"""The object that stands for a set of vectors in Python."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordvec_cli.api import embedding, gensim_names, interop, queries
from wordvec_cli.api.handles import Handle
from wordvec_cli.api.public import public
from wordvec_cli.api.queries import Key
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary, as_key, encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats import writing
from wordvec_cli.formats.foreign.rows import checked_norms
from wordvec_cli.provenance import Step
from wordvec_cli.queries.lookup import look_up
from wordvec_cli.streams.inputs import PathLike


class Vectors(Handle):
    """Words and their vectors, from `train`, from `load`, or from your own words and array.

    `v["king"]` is a word's vector, and `v[["a", "b"]]` a matrix. `"king" in v`, `len(v)` and a loop
    over the words work as for a dict. A whole number is a word too, such as the id of an item.
    """

    __module__ = "wordvec_cli"

    @public
    def __init__(
        self, words: Iterable[Key], array: "ArrayLike", *, counts: "ArrayLike | None" = None
    ) -> None:
        """Row i of `array` belongs to word i. The array is copied, as float32."""
        keys, name = _ordered(words), "the array"
        try:
            with np.errstate(over="ignore"):
                matrix = np.array(interop.as_array(array), np.float32, order="C")
            totals = np.zeros(len(keys), np.int64) if counts is None else np.array(counts, np.int64)
        except (TypeError, ValueError, OverflowError) as error:
            raise WvError(f"the array and the counts must hold only numbers: {error}") from None
        if matrix.ndim != 2 or len(matrix) != len(keys):
            raise WvError(
                f"{len(keys):,} words need a matrix with as many rows, not the shape {matrix.shape}"
            )
        if totals.shape != (len(keys),) or (totals < 0).any():
            raise WvError("give one count for each word, and none below zero")
        if len(set(keys)) < len(keys):
            raise WvError(
                f"{quoted(Counter(keys).most_common(1)[0][0])} is given twice; words must differ"
            )
        storage = Storage(matrix, stored_norms=checked_norms(matrix, keys.__getitem__, name))
        super().__init__(VectorSet(Vocabulary.of(list(map(encode_word, keys)), totals), storage))

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.dim} dimensions>"

    def __len__(self) -> int:
        return len(self._parts.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts.words)

    def __contains__(self, word: object) -> bool:
        return word in self._parts.words

    def __getitem__(self, words: Key | Iterable[Key]) -> Floats:
        """A word's row, read-only. A word without one is looked up as `vector` does."""
        try:
            return self._rows[self._checked[words]]
        except (KeyError, TypeError):
            pass
        if queries.is_one(words):
            return self._row(cast(Key, words))
        keys = [key if type(key) is str else as_key(key) for key in cast(Any, words)]
        ids = list(map(self._checked.get, keys))
        if None not in ids:
            return self._parts.storage.rows(np.array(ids, np.int64))
        return np.array(
            [
                self._row(key) if row is None else self[key]
                for key, row in zip(keys, ids, strict=True)
            ]
        )

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            meant = gensim_names.MEMBERS.get(name)
            raise AttributeError(f"Vectors have no {name}" + (f"; use {meant}" if meant else ""))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.rows(), dtype, copy=copy)

    def __deepcopy__(self, _: object) -> Self:
        """Nothing changes them, and a grid search would otherwise copy them for every fit."""
        return self

    def _row(self, word: Key) -> Floats:
        parts, key = self._parts, as_key(word)
        if parts.tokenizer.has_pieces or (found := parts.words.find(key)) is None:
            return look_up(parts, key).row
        row = parts.rows(slice(found, found + 1))[0]
        row.flags.writeable = False
        if parts.storage.dtype == "float32":
            self._checked[word if type(word) is int else key] = found
            # After so many lookups, one pass costs less than checking the rows one by one.
            if parts.words.ids is not None and len(self._checked) < len(self):
                for span in row_tiles(len(self), self.dim):
                    parts.rows(span)
                self._checked |= parts.words.ids
        return row

    @property
    def words(self) -> Vocabulary:
        """A sequence of them, with `words.counts`, and `words.find(word)` for a row or None."""
        return self._parts.words

    @property
    def dim(self) -> int:
        """The number of columns."""
        return self._parts.dim

    @property
    def space(self) -> str | None:
        """Equal for two sets of vectors only if they can be compared with each other."""
        return self._parts.space

    @property
    def provenance(self) -> list[Step]:
        """The steps that made them."""
        return self._parts.provenance

    def rows(self, ids: slice | ArrayLike = slice(None)) -> Floats:
        """The vectors as float32: all, or a slice, both read-only; or an array of rows."""
        try:
            rows = self._parts.rows(ids if isinstance(ids, slice) else np.asarray(ids))
        except IndexError as error:
            raise WvError(f"{error}; to give words, use vectors[words]") from None
        rows.flags.writeable = rows.flags.owndata
        return rows

    def keys(self) -> Vocabulary:
        """The words, as for a dict."""
        return self.words

    def get(self, word: Key, default: Any = None) -> Any:
        """A word's row if it is `in` the vectors, and else the default."""
        return self[word] if word in self else default  # noqa: SIM401

    def contexts(self) -> "Vectors":
        """The context vectors, as vectors in their own right."""
        return wrap(self._parts.contexts())

    @public
    def save(self, path: PathLike, to: str | None = None) -> None:
        """Write them in the format `to`, or in the one that the file's name asks for."""
        writing.save(self._parts, path, to)

    neighbors = queries.neighbors
    analogy = queries.analogy
    similarity = queries.similarity
    embed = embedding.embed
    to_gensim = interop.to_gensim
    to_pandas = interop.to_pandas
    to_polars = interop.to_polars
    to_torch = interop.to_torch

    @classmethod
    def from_gensim(cls, model: Any) -> "Vectors":
        """From gensim's KeyedVectors, or a model that has them. Counts and n-grams carry over."""
        words, array, counts, subwords = interop.gensim_parts(model)
        return wrap(replace(cls(words, array, counts=counts)._parts, subwords=subwords))

    @classmethod
    def from_dataframe(cls, table: Any, key: str | None = None) -> "Vectors":
        """From a pandas or Polars table with a column for each dimension, or one column of lists.

        The words are the column `key`. By default that is the column of text, or pandas's index.
        """
        return cls(*interop.table_parts(table, key))

    @classmethod
    def from_torch(cls, embedding: Any, words: Iterable[Key]) -> "Vectors":
        """From a `torch.nn.Embedding`, or its weights, and the word of each row."""
        return cls(words, interop.torch_weights(embedding))


def _ordered(words: Iterable[Key]) -> list[str]:
    """A dict gives each word's row, as the vocabularies of PyTorch models do."""
    if isinstance(words, Mapping) and all(
        isinstance(row, int | np.integer) for row in words.values()
    ):
        if sorted(words.values()) != list(range(len(words))):
            raise WvError("a dict of words must give each its own row, from 0 up")
        words = sorted(words, key=words.__getitem__)
    elif isinstance(words, str | set | frozenset):
        raise WvError(
            f"the words must be a list, in the order of the rows; not a {type(words).__name__}"
        )
    return list(map(as_key, words))


def wrap(parts: VectorSet) -> Vectors:
    vectors = Vectors.__new__(Vectors)
    Handle.__init__(vectors, parts)
    return vectors
