"""What the query commands share: one question in the arguments, or a batch on standard input."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer

from wordvec_cli import progress
from wordvec_cli.api.handles import parts_of
from wordvec_cli.cli import options, render
from wordvec_cli.cli.messages import report_error
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.options.common import Among, RowLabels
from wordvec_cli.queries.questions import Question
from wordvec_cli.streams.inputs import input_paths
from wordvec_cli.streams.text import read_lines

# Looking for close spellings takes longer than answering, so a batch gets few of them.
_MOST_SUGGESTIONS = 5


class QueryBatch[Prepared]:
    """The vectors, and those questions that they can answer. The others are reported."""

    def __init__(
        self,
        vectors: VectorSet,
        given: Sequence[Question],
        parse: Callable[[str], Question],
        prepare: Callable[[VectorSet, Question], Prepared],
        skip_unknown: bool,
    ) -> None:
        """With no questions given, they come from standard input."""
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


def open_vectors(path: str | None, labels: RowLabels, among: Among, is_batch: bool) -> VectorSet:
    path = options.vectors_path(path)
    input_paths(path, labels, among, "-" if is_batch else None)
    return parts_of(path, labels)


def with_defaults(function: Any, typed: dict[str, Any]) -> dict[str, Any]:
    """The options of a function that answers one question, for the one that answers a batch."""
    keywords = function.keywords.items()
    return {name: one.parameter.default for name, one in keywords if one.option} | typed
