"""Bilingual dictionaries and parallel sentences: a source and a target on each line."""

import re
from collections.abc import Iterable

from wordvec_cli.errors import WvError
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.tables import SPACES, find_table
from wordvec_cli.streams.text import DEFAULT_ENCODING, read_lines

_HEADING = re.compile(
    r"(source|src|target|tgt|trg|from|to|word|term|translation|lang(uage)?)([ _]?(word|[12ab]))?"
    r"|english|spanish|chinese|french|german|italian|russian|japanese|portuguese|arabic|dutch"
    r"|en|es|zh|fr|de|it|ru|ja|pt|ar|nl",
    re.IGNORECASE,
)
_SOURCE, _TARGET = re.compile("source|src|from", re.I), re.compile("target|tgt|trg|to$", re.I)


def read_dictionary(path: PathLike, encoding: str = DEFAULT_ENCODING) -> list[tuple[str, str]]:
    return parse_dictionary(read_lines(path, encoding), display_name(path))


def parse_dictionary(text: Iterable[str], name: str) -> list[tuple[str, str]]:
    """Row numbers and further columns are ignored. A row of one cell has an empty target."""
    lines = [line.replace("\xa0", " ") for line in text]
    # Sentences hold every other separator, so tabs count first.
    tabbed = [line if "\t" in line.strip() else "" for line in lines]
    is_tabbed = 2 * sum(map(bool, tabbed)) > sum(bool(line.strip()) for line in lines)
    table = find_table(
        tabbed if is_tabbed else lines,
        lambda row: len(row) >= 2,
        separators="\t" if is_tabbed else None,
    )
    if table is None:
        raise WvError(f"{name}: expected a word and its translation on each line")
    rows = [row for _, row in table.rows]
    if table.separator == SPACES:
        # Between spaces alone, nothing says where an entry of several words ends.
        rows = [row if len(row) == 2 else [" ".join(row)] for row in rows]
    while len(rows) > 1 and (len(rows[0]) < 2 or rows[0][0].startswith("# ")):
        del rows[0]
    numbered = sum(len(row) > 2 and row[0].isdecimal() for row in rows)
    if numbered >= max(2, len(rows) - 2):
        rows = [row[1:] or [""] for row in rows]
    headings = rows[0][:2]
    if len(set(headings)) == 2 and all(map(_HEADING.fullmatch, headings)):
        del rows[0]
        if _TARGET.match(headings[0]) or _SOURCE.match(headings[1]):
            rows = [row[1::-1] for row in rows]
    if not rows:
        raise WvError(f"{name}: it has a header, but no pairs")
    return [(row[0], row[1] if len(row) > 1 else "") for row in rows]
