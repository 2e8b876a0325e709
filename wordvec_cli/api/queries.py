"""Questions asked of vectors. `Vectors` has the same functions as its methods."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.api.handles import Handle, parts_of
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import as_file
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import as_key
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.files import open_vector_output
from wordvec_cli.formats.registry import format_for
from wordvec_cli.options.common import Among, Answers, FileOrItems, Output, RowLabels, Threads
from wordvec_cli.options.option import Option
from wordvec_cli.queries import answers
from wordvec_cli.queries.answers import Neighbor, Resolved
from wordvec_cli.queries.lookup import allowed_rows, look_up
from wordvec_cli.queries.questions import Method
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.text.options import SET_BY_VECTORS, TextOptions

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
    is_batch = len(words) == 1 and _is_several(words[0])
    subtracted = [_term(parts, one) for one in (_listed(minus) if _is_several(minus) else [minus])]
    sums = [[one] for one in _listed(words[0])] if is_batch else [list(words)]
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
    return found if is_batch else found[0]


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


@public(without=SET_BY_VECTORS)
def embed(
    vectors: "Vectors | PathLike",
    text: FileOrItems,
    *,
    output: Output = None,
    to: Annotated[
        Literal["tsv", "npy", "wv"] | None, Option("", default="by the name of -o, or tsv")
    ] = None,
    weighting: Annotated[
        Literal["mean", "sif"], Option("sif gives frequent words less weight.")
    ] = "mean",
    labels: RowLabels = None,
    threads: Threads = None,
    **options: Unpack[TextOptions],
) -> Floats:
    """A matrix with a row for each line: the mean of its words' vectors.

    The text is tokenised as the vectors' own was. A line with no known word gets zeros, but a
    whole text without one is an error.
    """
    from wordvec_cli.api.corpora import text_source
    from wordvec_cli.queries import embedding

    source, form = (
        text_source(text, options, is_line_for_line=True),
        to or format_for(output, "tsv"),
    )
    if form not in ("npy", "wv"):
        form = "tsv" if "id_column" in options or "per_file" in options else "projector"
    with open_vector_output(output, form, input_paths(vectors, labels, *source.inputs)) as write:
        parts = parts_of(vectors, labels)
        if "keep_case" in options and parts.tokenizer.cuts_text:
            raise UsageError(f"--keep-case does not apply: {parts.name} has its own tokeniser")
        write(lines := embedding.embed(parts, source, weighting, threads))
    return lines.rows()


def _is_several(value: Any) -> bool:
    """Whole numbers are words, so only a row of floats is one vector."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return False
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return array.ndim > 1 or array.dtype.kind != "f"
    return not (
        isinstance(value, Sequence) and any(isinstance(one, float | np.floating) for one in value)
    )


def _listed(values: Any) -> list[Any]:
    return list(np.asarray(values, np.float32) if getattr(values, "ndim", 1) > 1 else values)


def _term(parts: VectorSet, term: Any) -> str | Floats:
    if isinstance(term, str) or not isinstance(term, Iterable):
        return as_key(term)
    try:
        row = np.asarray(term, np.float32)
    except (TypeError, ValueError):
        raise WvError(
            "give each word as an argument of its own, or one list of them alone"
        ) from None
    if row.shape != (parts.dim,) or not np.isfinite(row).all():
        raise WvError(
            f"a vector must be {parts.dim} finite numbers; this has the shape {row.shape}"
        )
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
    if is_plain and len(questions) == 1 and isinstance(vectors, Handle):
        allowed = vectors._shortlist(questions[0].direction, k + len(questions[0].words))
    return answers.answer(parts, questions, k, method, allowed, context, threads)
