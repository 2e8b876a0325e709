"""Which named fields hold the key and the vector, in JSON's records and in Arrow's tables."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.foreign.rows import keyed_vectors, labelled_vectors
from wordvec_cli.formats.labels import Labels

KEY_NAMES = ("word", "token", "key", "term", "id")
_VECTOR_NAMES = ("vector", "embedding", "embeddings", "values", "emb")


def key_heading(vectors: VectorSet) -> str:
    is_documents = any(step["command"] == "embed" for step in vectors.provenance)
    return "id" if is_documents else "word"


def first_named(fields: Sequence[str], names: Sequence[str]) -> str | None:
    return next((field for name in names for field in fields if field.lower() == name), None)


def vector_field(lists: Sequence[str], name: str) -> str | None:
    """Of the fields that hold lists of numbers."""
    if len(lists) > 1 and first_named(lists, _VECTOR_NAMES) is None:
        raise WvError(
            f"{name}: {listing(lists)} all hold lists of numbers; keep one, or call it `vector`"
        )
    return first_named(lists, _VECTOR_NAMES) or next(iter(lists), None)


def key_field(texts: Sequence[str], integers: Sequence[str]) -> str | None:
    return first_named([*texts, *integers], KEY_NAMES) or next(iter([*texts, *integers]), None)


def note_unused(unused: Sequence[str], key: str | None, name: str) -> None:
    if unused:
        keys = "the rows have no keys" if key is None else f"the keys are {quoted(key)}"
        progress.note(f"{name}: {keys}; left out: {listing(unused)}")


def listing(fields: Sequence[str]) -> str:
    return ", ".join(quoted(field, 20) for field in fields[:12]) + ", ..." * (len(fields) > 12)


def vectors_of(
    keys: Sequence[Any] | None, matrix: NDArray[Any], labels: Labels, name: str
) -> VectorSet:
    """A key is text, bytes or a whole number."""
    if keys is None:
        return labelled_vectors(matrix, labels, name)
    labels.refuse(name)
    for row, key in enumerate(keys, 1):
        if type(key) not in (str, bytes, int):
            raise WvError(f"{name}: row {row} has no key, or one that is neither text nor an id")
    encoded = [key if type(key) is bytes else encode_word(str(key)) for key in keys]
    return keyed_vectors(encoded, matrix, name)


def ragged(name: str, row: int, dim: int) -> WvError:
    wanted = f"{dim:,} numbers, as the first is" if row else "numbers"
    return WvError(f"{name}: the vector of row {row + 1} is not a list of {wanted}")
