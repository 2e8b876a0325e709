"""Analogy questions, in Google's layout or in tables such as MSR's."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.scores import Section
from wordvec_cli.evaluation.sets import ItemSet, SetFile, Summary
from wordvec_cli.queries.lookup import whole_words
from wordvec_cli.streams.tables import Expected, Table, is_number
from wordvec_cli.topk.nearest import nearest

_SECTION = re.compile(r'[ \t"]*:(?:[ \t,;]+|(?=\w))(.*?)[ \t,;"]*')
_ANSWER_HEADING = re.compile("target|answer|expected", re.IGNORECASE)
_QUESTION_HEADING = re.compile(
    r"((word|w)[ _]?)?[a-d]|(word|w)[ _]?[1-4]|" + _ANSWER_HEADING.pattern, re.IGNORECASE
)
_SECTION_HEADING = re.compile("type|section|category|relation", re.IGNORECASE)
_LEAST_FITTING_SHARE = 0.9
_PREAMBLE_LINES = 5
_GIVEN_WORDS = 3


class Analogy(NamedTuple):
    """`a` is to `b` as `c` is to any of the answers."""

    a: str
    b: str
    c: str
    answers: tuple[str, ...]
    section: str


class AnalogySet(ItemSet[Analogy]):
    kind = "analogy"

    def outcomes(self, model: EvaluatedModel) -> dict[str, Doubles]:
        from wordvec_cli.evaluation.analogy_search import SharedTerms

        given, rows, places = model.table([(b, a, c) for a, b, c, *_ in self.items])
        answer_id, variant = cache(model.id_of), cache(model.commonest_variant)
        answers = [set(map(answer_id, item.answers)) - {-1} for item in self.items]
        pending = np.flatnonzero((places >= 0).all(axis=1) & np.array(list(map(bool, answers))))
        hits = np.full(len(given), np.nan)
        hits[pending] = 0
        # The given words and their case variants are no answers. Few questions need a second look.
        k, among = _GIVEN_WORDS + 1, whole_words(model.vectors, model.top)
        while len(pending):
            queries = SharedTerms(rows, places[pending], model.settings.method)
            ranked, _ = nearest(model.vectors, queries, k, model.threads, among)
            unanswered = []
            for item, excluded, row in zip(
                pending, given[pending].tolist(), ranked.tolist(), strict=True
            ):
                words = (variant(found) for found in row if found >= 0)
                guess = next((word for word in words if word not in excluded), None)
                hits[item] = guess in answers[item]
                if guess is None and len(row) == k and row[-1] >= 0:
                    unanswered.append(item)
            pending, k = np.array(unanswered, np.int64), 4 * k
        return {"accuracy": hits}

    def conditions(self, model: EvaluatedModel, has_other_metrics: bool) -> str:
        return f"method:{model.settings.method}|case:folded|{model.unknown}"

    def summary(
        self, chief: list[Doubles], others: dict[str, Doubles], covered: Longs, seed: int
    ) -> Summary:
        hits = np.full(len(self.items), np.nan)
        hits[covered] = chief[0]
        summary = super().summary(chief, others, covered, seed)
        return summary._replace(sections=_sections(self.items, hits))


def _sections(questions: list[Analogy], hits: Doubles) -> list[Section]:
    members: dict[str, list[int]] = {}
    for number, item in enumerate(questions):
        members.setdefault(item.section, []).append(number)
    if list(members) == [""]:
        return []
    # Google's set marks its syntactic sections by their names, and results quote the two halves.
    syntactic = [name for name in members if name.startswith("gram")]
    if 0 < len(syntactic) < len(members):
        members |= {
            half: [n for name in members if (name in syntactic) == wanted for n in members[name]]
            for half, wanted in (("semantic", False), ("syntactic", True))
        }
    sections = []
    for name, numbers in members.items():
        answered = hits[numbers][~np.isnan(hits[numbers])]
        score = float(answered.mean()) if len(answered) else None
        sections.append(Section(name, score, len(answered), len(numbers)))
    return sections


def read(file: SetFile) -> AnalogySet | None:
    name, lines, certain = file.name, file.lines, file.is_certain
    titles = {n: match[1] for n, line in enumerate(lines, 1) if (match := _SECTION.fullmatch(line))}
    # Whatever stands just above the first section's title is no question.
    preamble = first if (first := min(titles, default=0)) <= _PREAMBLE_LINES else 0
    numbered = enumerate(lines, 1)
    lines = [
        "" if n in titles or n < preamble else line.replace("\xa0", " ") for n, line in numbered
    ]
    certain = certain or bool(titles)
    file = file._replace(lines=lines)
    table = file.table(
        Expected(lambda row: len(row) >= 4, lambda row: bool(_question_columns(row)))
    )
    if table is not None and (columns := _question_columns(table.header or [])):
        questions = list(_headed_questions(table, file, columns))
        return AnalogySet(name, questions) if questions else None
    table = file.table(Expected(lambda row: len(row) == 4 and (certain or not _has_score(row))))
    if table is None or not (rows := list(table.rows(lines, name))):
        return None
    above = enumerate(lines[: rows[0].line - 1], 1)
    if titles and (skipped := [n for n, line in above if line.strip(" \t,;") and line[0] != "#"]):
        raise _not_a_question(name, skipped[0])
    if not (certain or sum(len(row) == 4 for _, row in rows) >= _LEAST_FITTING_SHARE * len(rows)):
        return None
    items, section, done = [], "", 0
    for number, row in rows:
        for line in range(done, number):
            section = titles.get(line, section)
        if len(row) != 4:
            raise _not_a_question(name, number)
        items.append(Analogy(row[0], row[1], row[2], (row[3],), section))
        done = number
    return AnalogySet(name, items)


def _has_score(row: list[str]) -> bool:
    return any(map(is_number, row[2:])) or any(is_number(one) and "." in one for one in row)


def _question_columns(header: list[str]) -> list[int]:
    columns = [place for place, cell in enumerate(header) if _QUESTION_HEADING.fullmatch(cell)]
    columns.sort(
        key=lambda place: (bool(_ANSWER_HEADING.fullmatch(header[place])), header[place].lower())
    )
    return columns if len(columns) == len({header[place] for place in columns}) == 4 else []


def _headed_questions(table: Table, file: SetFile, columns: list[int]) -> Iterator[Analogy]:
    sections = [i for i, cell in enumerate(table.header or []) if _SECTION_HEADING.fullmatch(cell)][
        :1
    ]
    for number, row in table.rows(file.lines, file.name):
        if len(row) <= max(columns):
            raise _not_a_question(file.name, number)
        a, b, c, d = (row[i] for i in columns)
        yield Analogy(a, b, c, (d,), "".join(row[i] for i in sections if i < len(row)))


def _not_a_question(name: str, line: int) -> WvError:
    return WvError(
        f"{name}, line {line}: an analogy needs four words, as in `man king woman queen`"
    )
