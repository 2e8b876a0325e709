"""What the query commands share: one question in the arguments, or a batch on standard input."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Generic, TypeVar

import typer

from wordvec_cli import progress
from wordvec_cli.cli import options, render
from wordvec_cli.cli.messages import report_error
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.queries.questions import Method, Question

if TYPE_CHECKING:
    from wordvec_cli.core.vectors import Vectors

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


class Inquiry(Generic[Prepared]):
    """The vectors, and those questions that they can answer. The others are reported."""

    def __init__(
        self,
        path: str | None,
        labels: str | None,
        question: Question | None,
        parse: Callable[[str], Question],
        prepare: Callable[["Vectors", Question], Prepared],
        skip_unknown: bool,
        among: str | None = None,
    ) -> None:
        from wordvec_cli.formats.files import load_vectors
        from wordvec_cli.streams.text import read_lines

        self.is_batch = question is None
        path = options.vectors_path(path)
        options.inputs(path, labels, among, "-" if self.is_batch else None)
        self.vectors = load_vectors(path, labels)
        self.questions: list[Question] = []
        self.prepared: list[Prepared] = []
        self._skip_unknown, self._failures, self._has_failed = skip_unknown, 0, False
        if question is not None:
            self.questions, self.prepared = [question], [prepare(self.vectors, question)]
            return
        for number, line in enumerate(read_lines("-"), 1):
            if line.strip():
                try:
                    question = parse(line)
                    self.prepared.append(prepare(self.vectors, question))
                    self.questions.append(question)
                except WvError as error:
                    self._report(number, error)

    def _report(self, line: int, error: WvError) -> None:
        cause = str(error) if self._failures < _MOST_SUGGESTIONS else error.args[0]
        if self._skip_unknown and not isinstance(error, UsageError):
            progress.note(f"standard input, line {line}: {cause}")
        else:
            self._has_failed = True
            report_error(f"standard input, line {line}: {cause}")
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
    from wordvec_cli.queries.lookup import listed_ids

    inquiry = Inquiry(path, labels, question, parse, resolve, skip_unknown, among)
    pool = inquiry.vectors.contexts() if context else inquiry.vectors
    limit = None if among is None else options.count_or_path(among, "--among")
    allowed = listed_ids(pool, limit) if isinstance(limit, str) else limit
    answers = answer(inquiry.vectors, inquiry.prepared, k, method, allowed, context, threads)
    inquiry.show(("word", "score"), answers, str, as_json)
