"""Questions asked of vectors. `Vectors` has the same functions as its methods."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.api.handles import Handle, parts_of
from wordvec_cli.api.interop import as_array
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import as_file
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import as_key
from wordvec_cli.errors import ArgumentError, UsageError, WvError
from wordvec_cli.formats.names import format_for, split_name
from wordvec_cli.formats.registry import SINGLE_FILES, format_named
from wordvec_cli.formats.writing import open_destination
from wordvec_cli.options.common import Among, Answers, FileOrItems, Output, RowLabels, Threads
from wordvec_cli.options.option import Option
from wordvec_cli.queries import answers
from wordvec_cli.queries.answers import Neighbor, Resolved
from wordvec_cli.queries.lookup import allowed_rows, look_up
from wordvec_cli.queries.questions import Method
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.tokenizers.options import SET_BY_VECTORS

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


@public(without=SET_BY_VECTORS)
def embed(
    vectors: "Vectors | PathLike",
    text: FileOrItems,
    *,
    output: Output = None,
    to: Annotated[
        str | None,
        Option(
            "As for `wv convert`.",
            metavar="FORMAT",
            choices=SINGLE_FILES,
            default="by the name of -o, or tsv",
        ),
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

    source = text_source(text, options, is_line_for_line=True)
    has_ids = "id_column" in options or "per_file" in options
    # Lines are no words, so .txt means plain rows here, and not word2vec's format.
    is_txt = output is not None and split_name(output)[1] == "txt"
    form = format_for(output, "vectors", to or ("tsv" if is_txt else None), default="tsv")
    if form.name == "tsv" and not has_ids:
        form = format_named("projector", "vectors")
    sources = input_paths(vectors, labels, *source.inputs)
    with open_destination(output, form, sources, has_words=has_ids) as destination:
        parts = parts_of(vectors, labels)
        if "keep_case" in options and parts.tokenizer.cuts_text:
            raise UsageError(f"--keep-case does not apply: {parts.name} has its own tokeniser")
        destination.write(lines := embedding.embed(parts, source, weighting, threads))
    return lines.rows()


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
    if is_plain and len(questions) == 1 and isinstance(vectors, Handle):
        allowed = vectors._shortlist(questions[0].direction, k + len(questions[0].words))
    return answers.answer(parts, questions, k, method, allowed, context, threads)
