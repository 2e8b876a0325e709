"""Files of analogy questions: Google's layout, tables such as MSR's, and BATS's lists of pairs."""

import re
from itertools import islice, permutations
from pathlib import PurePath

from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.sets import Analogy, AnalogySet
from wordvec_cli.streams.tables import Table, find_table, is_number

_SECTION = re.compile(r'[ \t"]*:(?:[ \t,;]+|(?=\w))(.*?)[ \t,;"]*')
_QUESTION_HEADING = re.compile(r"(word|w)[ _]?[1-4a-d]|target|answer|expected", re.IGNORECASE)
_SECTION_HEADING = re.compile("type|section|category|relation", re.IGNORECASE)
# Every two pairs make a question, so a longer list is no BATS file.
_MOST_PAIRS = 200
_LEAST_FITTING_SHARE = 0.9
_PREAMBLE_LINES = 5


def read_analogies(lines: list[str], name: str, certain: bool) -> AnalogySet | None:
    """None if the lines look like something else."""
    titles = {n: match[1] for n, line in enumerate(lines, 1) if (match := _SECTION.fullmatch(line))}
    # Whatever stands just above the first section's title is no question.
    preamble = first if (first := min(titles, default=0)) <= _PREAMBLE_LINES else 0
    numbered = enumerate(lines, 1)
    lines = [
        "" if n in titles or n < preamble else line.replace("\xa0", " ") for n, line in numbered
    ]
    certain = certain or bool(titles)
    headed = find_table(lines, lambda row: len(row) >= 4)
    if headed is not None and (items := _headed_questions(headed, name)):
        return AnalogySet(name, items)

    table = find_table(
        lines, lambda row: len(row) == 4 and (certain or not any(map(is_number, row[2:])))
    )
    if table is None:
        return None
    rows = list(table.rows)
    if titles and (
        skipped := [n for n, line in enumerate(lines[: rows[0][0] - 1], 1) if line.strip(" \t,;")]
    ):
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


def _headed_questions(table: Table, name: str) -> list[Analogy]:
    for _, header in islice(table.rows, 10):
        columns = [i for i, cell in enumerate(header) if _QUESTION_HEADING.fullmatch(cell)]
        if len(columns) == len({header[i] for i in columns}) == 4:
            break
    else:
        return []
    sections = [i for i, cell in enumerate(header) if _SECTION_HEADING.fullmatch(cell)][:1]
    items = []
    for number, row in table.rows:
        if len(row) <= max(columns):
            raise _not_a_question(name, number)
        a, b, c, d = (row[i] for i in columns)
        items.append(Analogy(a, b, c, (d,), "".join(row[i] for i in sections if i < len(row))))
    return items


def _not_a_question(name: str, line: int) -> WvError:
    return WvError(
        f"{name}, line {line}: an analogy needs four words, as in `man king woman queen`"
    )


def read_relation(lines: list[str], name: str) -> list[Analogy] | None:
    """A BATS file: `word answer/alternative` lines. Each two of them make two questions."""
    table = find_table(lines, lambda row: len(row) == 2)
    rows = [] if table is None else [row for _, row in table.rows]
    if not 2 <= len(rows) <= _MOST_PAIRS or any(len(row) != 2 for row in rows):
        return None
    pairs = [(word, tuple(answers.split("/"))) for word, answers in rows]
    section = PurePath(name).stem
    return [Analogy(a, b[0], c, d, section) for (a, b), (c, d) in permutations(pairs, 2)]
