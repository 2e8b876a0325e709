"""Files of contexts in which one word is marked, as in `the river <b> bank </b> was steep`."""

import re

from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.sets import LabelledUse, Occurrence, SenseSet
from wordvec_cli.streams.tables import find_table

_MARKED = re.compile(r"(.*?)<b>.*?</b>(.*)", re.IGNORECASE)


def occurrence_in(context: str) -> Occurrence | None:
    match = _MARKED.fullmatch(context)
    return None if match is None else Occurrence(match[1], match[2])


def read_labelled_uses(lines: list[str], name: str) -> SenseSet | None:
    """`word, sense, context` rows. None if the lines look like something else."""

    def is_use(row: list[str]) -> bool:
        return len(row) == 3 and occurrence_in(row[2]) is not None

    if (table := find_table(lines, is_use, separators="\t;,")) is None:
        return None
    items = []
    for number, row in table.rows:
        if len(row) != 3 or (occurrence := occurrence_in(row[2])) is None:
            raise WvError(
                f"{name}, line {number}: expected a word, its sense, and a context in which "
                "<b> and </b> mark it"
            )
        items.append(LabelledUse(row[0], row[1], occurrence))
    return SenseSet(name, items)
