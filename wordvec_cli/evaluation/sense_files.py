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
    """Rows of a word and its sense, with one marked cell anywhere. None if they are not that."""

    def marked(row: list[str]) -> list[Occurrence]:
        return list(filter(None, map(occurrence_in, row)))

    table = find_table(lines, lambda row: len(row) > 1 and len(marked(row)) == 1, separators="\t;,")
    if table is None:
        return None
    items = []
    for number, row in table.rows:
        labels = [cell for cell in row if occurrence_in(cell) is None]
        if len(labels) < 2 or not labels[0] or len(found := marked(row)) != 1:
            raise WvError(
                f"{name}, line {number}: expected a word, its sense, and a context in which "
                "<b> and </b> mark it"
            )
        items.append(LabelledUse(labels[0], labels[1], found[0]))
    return SenseSet(name, items)
