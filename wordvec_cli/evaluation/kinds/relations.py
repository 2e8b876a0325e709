"""Analogies as BATS gives them: a file of `word answer/alternative` lines for each relation."""

from itertools import permutations
from pathlib import PurePath

from wordvec_cli.evaluation.kinds.analogy import Analogy, AnalogySet
from wordvec_cli.evaluation.sets import SetFile
from wordvec_cli.streams.tables import Expected

# Every two pairs make a question, so a longer list is no BATS file.
_MOST_PAIRS = 200


class RelationSet(AnalogySet):
    is_part = True


def read(file: SetFile) -> RelationSet | None:
    table = file.table(Expected(lambda row: len(row) == 2))
    rows = [] if table is None else [row for _, row in table.rows(file.lines, file.name)]
    if not 2 <= len(rows) <= _MOST_PAIRS or any(len(row) != 2 for row in rows):
        return None
    pairs = [(word, tuple(answers.split("/"))) for word, answers in rows]
    section = PurePath(file.name).stem
    questions = [Analogy(a, b[0], c, d, section) for (a, b), (c, d) in permutations(pairs, 2)]
    return RelationSet(file.name, questions)
