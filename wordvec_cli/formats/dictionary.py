"""Bilingual dictionaries and parallel sentences: a source and a target on each line."""

import re
from collections.abc import Iterable

from wordvec_cli.errors import WvError
from wordvec_cli.streams.cells import SPACES
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.records import read_table_lines
from wordvec_cli.streams.tables import Dialect, Expected, find_table, is_number
from wordvec_cli.streams.text import DEFAULT_ENCODING

# Each of these is also a word, so two make a header only if they belong together.
_FAMILIES = [
    re.compile(rf"({names})([ _]?(word|term|text|sentence|[12ab]))?", re.IGNORECASE)
    for names in (
        "from|to",
        "source|src|target|tgt|trg|word|term|translation|lang|language",
        "english|spanish|chinese|french|german|italian|russian|japanese|portuguese|arabic|dutch",
        "en|es|zh|fr|de|it|ru|ja|pt|ar|nl",
    )
]
_TARGET, _SOURCE = re.compile("target|tgt|trg|to$", re.I), re.compile("source|src|from", re.I)


def _is_heading(row: list[str]) -> bool:
    return any(len(set(filter(family.fullmatch, row[:3]))) > 1 for family in _FAMILIES)


_ENTRIES = Expected(lambda row: len(row) >= 2, _is_heading, has_comments=True, least_share=0.2)


def read_dictionary(
    path: PathLike, encoding: str = DEFAULT_ENCODING, dialect: Dialect | None = None
) -> list[tuple[str, str]]:
    return parse_dictionary(read_table_lines(path, encoding), display_name(path), dialect)


def parse_dictionary(
    text: Iterable[str], name: str, dialect: Dialect | None = None
) -> list[tuple[str, str]]:
    """Row numbers and further columns are ignored. A row that cannot be cut has an empty target."""
    lines = _with_tabs([line.replace("\xa0", " ") for line in text])
    if (table := find_table(lines, name, _ENTRIES, dialect)) is None:
        raise WvError(f"{name}: expected a word and its translation on each line")
    rows, header = [row.cells for row in table.rows(lines, name)], table.header or ["", ""]
    if not rows:
        raise WvError(f"{name}: it has a header, but no pairs")
    table.note_start(lines, name)
    if sum(len(row) > 2 and row[0].isdecimal() for row in rows) >= max(2, len(rows) - 2):
        rows, header = [row[1:] or [""] for row in rows], [*header[1:], ""]
    is_spaced = table.cutting.separator == SPACES
    pairs = [
        _pair(row if is_spaced or row[1:] else row[0].split(), is_spaced or not row[1:])
        for row in rows
    ]
    is_reversed = _TARGET.match(header[0]) or _SOURCE.match("".join(header[1:2]))
    return [(target, source) for source, target in pairs] if is_reversed else pairs


def _with_tabs(lines: list[str]) -> list[str]:
    """Moses puts ||| between the sides, and hunalign @, with the target first."""
    for mark, order in ((" ||| ", 1), (" @ ", -1)):
        if all(mark in line and "\t" not in line for line in lines if line.strip()):
            return ["\t".join(line.split(mark)[::order]) for line in lines]
    return lines


def _pair(cells: list[str], is_spaced: bool) -> tuple[str, str]:
    """Between spaces alone, nothing says where an entry of several words ends."""
    if len(cells) < 2 or (is_spaced and not all(map(is_number, cells[2:]))):
        return " ".join(cells), ""
    return cells[0], cells[1]
