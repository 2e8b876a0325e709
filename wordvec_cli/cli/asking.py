"""What the query commands share: one question in the arguments, or a batch on standard input."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Generic, TypeVar

import typer

from wordvec_cli import progress
from wordvec_cli.cli import options, render
from wordvec_cli.cli.messages import report_error
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.queries.questions import Method, Question

if TYPE_CHECKING:
    from wordvec_cli.alignment.settings import Retrieval
    from wordvec_cli.alignment.translation import Translator
    from wordvec_cli.core.arrays import Longs
    from wordvec_cli.core.vectors import VectorSet

Prepared = TypeVar("Prepared")

Among = Annotated[
    str | None,
    typer.Option(metavar="FILE|N", help="Answer only with the words of a list, or the first N."),
]
SkipUnknown = Annotated[
    bool, typer.Option("--skip-unknown", help="Exit with 0 although a batch has unknown words.")
]
# Looking for close spellings takes longer than answering, so a batch gets few of them.
_MOST_SUGGESTIONS = 5


class QueryBatch(Generic[Prepared]):
    """The vectors, and those questions that they can answer. The others are reported."""

    def __init__(
        self,
        vectors: "VectorSet",
        given: Sequence[Question],
        parse: Callable[[str], Question],
        prepare: Callable[["VectorSet", Question], Prepared],
        skip_unknown: bool,
    ) -> None:
        """With no questions given, they come from standard input."""
        from wordvec_cli.streams.text import read_lines

        self.vectors, self.is_batch = vectors, len(given) != 1
        self.questions: list[Question] = []
        self.prepared: list[Prepared] = []
        self._prepare, self._skip_unknown = prepare, skip_unknown
        self._failures, self._has_failed = 0, False
        if not self.is_batch:
            self._add(given[0])
            return
        for question in given:
            with self._reporting(""):
                self._add(question)
        for number, line in enumerate(() if given else read_lines("-"), 1):
            if line.strip():
                with self._reporting(f"standard input, line {number}: "):
                    self._add(parse(line))

    def _add(self, question: Question) -> None:
        self.prepared.append(self._prepare(self.vectors, question))
        self.questions.append(question)

    @contextmanager
    def _reporting(self, place: str) -> Iterator[None]:
        try:
            yield
        except WvError as error:
            cause = str(error) if self._failures < _MOST_SUGGESTIONS else error.args[0]
            if self._skip_unknown and not isinstance(error, UsageError):
                progress.note(place + cause)
            else:
                self._has_failed = True
                report_error(place + cause)
            self._failures += 1

    def show(
        self,
        headings: Sequence[str],
        answers: Sequence[Sequence[Sequence[render.Cell]]],
        title: Callable[[Question], str],
        as_json: bool,
    ) -> None:
        """Print each question's rows. In a batch the question's words follow each."""
        asked = list(zip(self.questions, answers, strict=True))
        if as_json:
            render.show_json(
                [
                    {**dict(zip(headings, row, strict=True)), "query": question.words}
                    for question, rows in asked
                    for row in rows
                ]
            )
        elif self.is_batch:
            width = max((len(question.words) for question in self.questions), default=0)
            render.show_table(
                self.vectors.name,
                [*headings, "query", *[""] * (width - 1)][: len(headings) + width],
                ((*row, *question.words) for question, rows in asked for row in rows),
            )
        else:
            render.show_table(
                f"{title(self.questions[0])}  ({self.vectors.name})", headings, answers[0]
            )
        if self._has_failed:
            raise typer.Exit(1)


def open_vectors(
    path: str | None, labels: str | None, among: str | None, is_batch: bool
) -> "VectorSet":
    from wordvec_cli.formats.files import load_vectors

    path = options.vectors_path(path)
    options.inputs(path, labels, among, "-" if is_batch else None)
    return load_vectors(path, labels)


def open_translator(
    map_path: str | None,
    source: str,
    target: str | None,
    labels: str | None,
    retrieval: "Retrieval | None",
    among: str | None,
    threads: int | None,
) -> "Translator":
    from wordvec_cli.alignment.translation import Translator
    from wordvec_cli.formats.files import load_vectors
    from wordvec_cli.formats.own.maps import load_map

    mapping, first = None if map_path is None else load_map(map_path), load_vectors(source, labels)
    second = first if target is None or target == source else load_vectors(target)
    return Translator(mapping, first, second, retrieval, _allowed(second, among), threads)


def _allowed(vectors: "VectorSet", among: str | None) -> "Longs | int | None":
    from wordvec_cli.core.frequency import note_unless_frequent
    from wordvec_cli.queries.lookup import listed_ids

    limit = None if among is None else options.count_or_path(among, "--among")
    if isinstance(limit, int):
        note_unless_frequent(vectors, limit)
    return listed_ids(vectors, limit) if isinstance(limit, str) else limit


def show_nearest(
    path: str | None,
    labels: str | None,
    question: Question | None,
    parse: Callable[[str], Question],
    k: int,
    method: Method,
    among: str | None,
    context: bool,
    skip_unknown: bool,
    as_json: bool,
    threads: int | None,
) -> None:
    from wordvec_cli.queries.answers import answer, resolve

    vectors = open_vectors(path, labels, among, is_batch=question is None)
    batch = QueryBatch(vectors, [question] if question else [], parse, resolve, skip_unknown)
    allowed = _allowed(vectors.contexts() if context else vectors, among)
    answers = answer(batch.vectors, batch.prepared, k, method, allowed, context, threads)
    batch.show(("word", "score"), answers, str, as_json)
