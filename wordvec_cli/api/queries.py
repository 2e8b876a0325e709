"""Questions asked of vectors. `Vectors` has the same functions as its methods."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, overload

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.api.handles import Handle, parts_of
from wordvec_cli.api.interop import as_array
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import as_file
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import as_key
from wordvec_cli.errors import ArgumentError, WvError
from wordvec_cli.options.common import Among, Answers, Threads
from wordvec_cli.options.option import Option
from wordvec_cli.queries import answers
from wordvec_cli.queries.answers import Neighbor, Resolved
from wordvec_cli.queries.lookup import allowed_rows, look_up
from wordvec_cli.queries.questions import Method
from wordvec_cli.streams.inputs import PathLike

if TYPE_CHECKING:
    from wordvec_cli.api.vectors import Vectors


Key = str | int
Term = Key | NDArray[Any] | Sequence[float]
"""A word or a vector."""
Context = Annotated[bool, Option("Rank by what is likeliest to occur with the word.")]
AnalogyMethod = Annotated[Method, Option("3CosAdd or 3CosMul.")]


@public
def vector(vectors: "Vectors | PathLike", word: Key) -> Floats:
    """A copy of one word's vector. An unseen word is composed, if the vectors have subwords."""
    return look_up(parts_of(vectors), as_key(word)).row


@public
def similarity(vectors: "Vectors | PathLike", a: "Term", b: "Term") -> float:
    """The cosine of two words or vectors."""
    parts = parts_of(vectors)
    return answers.similarity(parts, _term(parts, a), _term(parts, b))


@overload
def neighbors(
    vectors: "Vectors | PathLike",
    *words: Key,
    minus: "Term | Iterable[Term]" = ...,
    k: int = ...,
    among: Among = ...,
    context: bool = ...,
    threads: int | None = ...,
) -> list[Neighbor]: ...
@overload
def neighbors(
    vectors: "Vectors | PathLike",
    *words: "Term | Iterable[Term]",
    minus: "Term | Iterable[Term]" = ...,
    k: int = ...,
    among: Among = ...,
    context: bool = ...,
    threads: int | None = ...,
) -> list[Any]: ...
@public
def neighbors(
    vectors: "Vectors | PathLike",
    *words: "Term | Iterable[Term]",
    minus: "Term | Iterable[Term]" = (),
    k: Answers = 10,
    among: Among = None,
    context: Context = False,
    threads: Threads = None,
) -> list[Any]:
    """The words nearest the sum of `words` less that of `minus`, as Neighbor(word, score).

    Each term is a word or a vector. A single list of words, or a matrix, asks about each of them,
    and gives a list of such lists.
    """
    parts = parts_of(vectors)
    if len(words) == 2 and isinstance(words[0], str) and isinstance(words[1], int):
        raise ArgumentError(
            f"for that many answers, write k={words[1]}; for the word, '{words[1]}'"
        )
    batch, others = _several(parts, words[0]) if len(words) == 1 else None, _several(parts, minus)
    subtracted = [_term(parts, one) for one in ([minus] if others is None else others)]
    sums = [list(words)] if batch is None else [[one] for one in batch]
    questions = [
        answers.combine(parts, [_term(parts, one) for one in plus], subtracted) for plus in sums
    ]
    found = answer_all(
        vectors if isinstance(vectors, Handle) else parts,
        questions,
        k,
        "add",
        among,
        context,
        threads,
    )
    return found[0] if batch is None else found


@public
def analogy(
    vectors: "Vectors | PathLike",
    a: "Term",
    b: "Term",
    c: "Term",
    *,
    k: Answers = 5,
    method: AnalogyMethod = "add",
    among: Among = None,
    threads: Threads = None,
) -> list[Neighbor]:
    """The words nearest a - b + c: "king", "man" and "woman" ask for "queen"."""
    parts = parts_of(vectors)
    question = answers.combine(parts, [_term(parts, a), _term(parts, c)], [_term(parts, b)])
    return answer_all(
        vectors if isinstance(vectors, Handle) else parts,
        [question],
        k,
        method,
        among,
        False,
        threads,
    )[0]


def is_one(value: Any) -> bool:
    """Whether it is a single word, if it is anything."""
    return (
        isinstance(value, str) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0
    )


def _several(parts: VectorSet, value: Any) -> list[Any] | None:
    """The terms of a list or a matrix. None if it is one word or one vector."""
    if is_one(value):
        return None
    items = list(as_array(value) if hasattr(value, "__array__") else value)
    if any(isinstance(one, float | np.floating) for one in items):
        return None
    # Whole numbers are words where they can be.
    are_whole = all(isinstance(one, int | np.integer) for one in items)
    is_vector = (
        are_whole and len(items) == parts.dim and not all(one in parts.words for one in items)
    )
    return None if is_vector else items


def _term(parts: VectorSet, term: Any) -> str | Floats:
    if is_one(term):
        return as_key(term)
    try:
        row = np.asarray(as_array(term), np.float32)
    except (TypeError, ValueError):
        raise WvError(
            "give each word as an argument of its own, or one list of them alone"
        ) from None
    if row.shape != (parts.dim,):
        raise WvError(f"a vector must be {parts.dim} numbers; this has the shape {row.shape}")
    if not np.isfinite(row).all():
        raise WvError("the vector holds NaN or infinity")
    return row


def answer_all(
    vectors: Handle | VectorSet,
    questions: list[Resolved],
    k: int,
    method: Method = "add",
    among: Among = None,
    context: bool = False,
    threads: int | None = None,
) -> list[list[Neighbor]]:
    """Only a Handle lives long enough to repay a sketch."""
    parts = vectors if isinstance(vectors, VectorSet) else parts_of(vectors)
    limit = among if isinstance(among, int) else as_file(among, "among")
    allowed = allowed_rows(parts.contexts() if context else parts, limit)
    is_plain = among is None and method == "add" and not context
    if is_plain and allowed is None and len(questions) == 1 and isinstance(vectors, Handle):
        allowed = vectors._shortlist(questions[0].direction, k + len(questions[0].words))
    return answers.answer(parts, questions, k, method, allowed, context, threads)
