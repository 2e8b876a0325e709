"""Which columns hold the keys and the numbers: one rule for text, JSON, Parquet and Arrow."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.foreign.rows import keyed_vectors, labelled_vectors
from wordvec_cli.formats.labels import Labels

Kind = Literal["text", "whole", "fraction", "vector", "other"]

NO_DIMENSION = re.compile(
    r"(?P<id>(\w+[ _])?id|\w+(?-i:[a-z]I[dD])|key)|(?P<row>index|unnamed: \d+)"
    r"|(?P<remark>counts?|freq(uency)?|cluster|label|class)",
    re.IGNORECASE,
)
"""The headings of whole numbers that are ids, the numbers of rows, or remarks on them."""
_KEY_NAMES = ("word", "token", "key", "term", "id")
_VECTOR_NAMES = ("vector", "embedding", "embeddings", "values", "emb")
_NUMBERED = re.compile(r"(?!Unnamed: )\D*(\d{1,9})|([a-z])")


class Columns(NamedTuple):
    names: Sequence[str]
    """A column with no heading has an empty one."""
    kinds: Sequence[Kind]
    key: int | None
    numbers: list[int]
    """One column for each dimension, or one for all."""

    @property
    def are_lists(self) -> bool:
        return self.kinds[self.numbers[0]] == "vector"

    @property
    def are_counts(self) -> bool:
        """One number beside two keys is a cell or a score, and a whole one is a count."""
        first, *more = self.numbers
        is_count = self.kinds[first] == "whole" or _role(self.names[first]) == "remark"
        return not (more or self.are_lists) and (is_count or sum(map(bool, self.names)) > 2)

    def note(self, file: str) -> None:
        """Say what is left out, and which numbers were taken for keys."""
        names, key, used = self.names, self.key, {self.key, *self.numbers}
        called = [quoted(name, 20) if name else f"column {n}" for n, name in enumerate(names, 1)]
        # Among headings, a column that lacks its own is an index, and that needs no remark.
        shown = [n for n, name in enumerate(names) if name or not any(names)]
        unused = _joined([called[n] for n in shown if n not in used])
        keys = "the rows have no keys" if key is None else f"the keys are {called[key]}"
        guesses = [n for n in shown if self.kinds[n] != "text" and not _role(names[n])]
        if unused or (key in guesses and not self.are_lists):
            progress.note(f"{file}: {keys}" + f"; left out: {unused}" * bool(unused))


def choose_columns(
    names: Sequence[str], kinds: Sequence[Kind], index: int | None, file: str
) -> Columns:
    """`index` is the column that labels the rows, as pandas's does, if there is one."""
    numbers = _vector(names, kinds, file) or _dimensions(names, kinds, index)
    unusable = {*numbers, *(n for n, kind in enumerate(kinds) if kind in ("vector", "other"))}
    others = [n for n in range(len(names)) if n not in unusable]
    keys = (
        *_named(names, others, _KEY_NAMES),
        *(n for n in others if n == index and (names[n] or kinds[n] == "text")),
        *(n for n in others if kinds[n] == "text" or _role(names[n]) == "id"),
        *(n for n in others if names[n] and not _role(names[n]) and (kinds[n] == "whole" or not n)),
        *(n for n in reversed(others) if n == index or _role(names[n]) == "row"),
    )
    return Columns(names, kinds, next(iter(keys), None), numbers)


def typed_columns(
    names: Sequence[str], kinds: Sequence[Kind], index: int | None, file: str
) -> Columns:
    """The same for JSON, Parquet and Arrow, in which other tables are as likely as vectors."""
    found = choose_columns(names, kinds, index, file)
    if not found.numbers or found.are_counts:
        raise WvError(
            f"{file}: this table holds no vectors, which are a column of lists of numbers, or a "
            f"column for each dimension; it has {listing(names)}"
        )
    found.note(file)
    return found


def series_in(names: Sequence[str], places: list[int]) -> list[int]:
    """Those with headings that count up, as `V1,V2` and `x,y,z` do, if most of them have such."""
    steps = {
        n: int(found[1] or ord(found[2]))
        for n in places
        if (found := _NUMBERED.fullmatch(names[n]))
    }
    counts_up = len({step - place for place, step in enumerate(steps.values())}) == 1
    return list(steps) if counts_up and 2 * len(steps) > len(places) else []


def _vector(names: Sequence[str], kinds: Sequence[Kind], file: str) -> list[int]:
    lists = [n for n, kind in enumerate(kinds) if kind == "vector"]
    named = _named(names, lists, _VECTOR_NAMES)
    if len(lists) > 1 and not named:
        raise WvError(
            f"{file}: {listing([names[n] for n in lists])} all hold lists of numbers; "
            "keep one, or call it `vector`"
        )
    return named[:1] or lists


def _dimensions(names: Sequence[str], kinds: Sequence[Kind], index: int | None) -> list[int]:
    numeric = [n for n, kind in enumerate(kinds) if kind in ("whole", "fraction") and n != index]
    numeric = [n for n in numeric if n or _role(names[n]) != "id"]
    # Beside an index of text, any word may head a dimension, as in a table of terms by document.
    has_keys = index is not None and kinds[index] == "text"
    return (
        series_in(names, numeric)
        or [n for n in numeric if kinds[n] == "fraction"]
        or [n for n in numeric if has_keys or not _role(names[n])]
    )


def _role(name: str) -> str | None:
    return found.lastgroup if (found := NO_DIMENSION.fullmatch(name)) else None


def _named(names: Sequence[str], places: list[int], wanted: Sequence[str]) -> list[int]:
    return [n for name in wanted for n in places if names[n].lower() == name]


def key_heading(vectors: VectorSet) -> str:
    is_documents = any(step["command"] == "embed" for step in vectors.provenance)
    return "id" if is_documents else "word"


def listing(fields: Sequence[str]) -> str:
    return _joined([quoted(field, 20) for field in fields])


def _joined(items: list[str]) -> str:
    return ", ".join(items[:12]) + ", ..." * (len(items) > 12)


def vectors_of(
    keys: Sequence[Any] | None, matrix: NDArray[Any], labels: Labels, name: str
) -> VectorSet:
    """A key is text, bytes or a number."""
    if keys is None:
        return labelled_vectors(matrix, labels, name)
    labels.refuse(name)
    for row, key in enumerate(keys, 1):
        if type(key) not in (str, bytes, int, float) or key != key:
            raise WvError(f"{name}: row {row} has no key, or one that is neither text nor an id")
    encoded = [key if type(key) is bytes else encode_word(str(key)) for key in keys]
    return keyed_vectors(encoded, matrix, name)


def ragged(name: str, row: int, dim: int) -> WvError:
    wanted = f"{dim:,} numbers, as the first is" if row else "numbers"
    return WvError(f"{name}: the vector of row {row + 1} is not a list of {wanted}")
