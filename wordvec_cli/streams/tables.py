"""Rows of delimited text, as spreadsheets and scripts write them."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from wordvec_cli.errors import WvError

SEPARATORS = "\t;,|"
"""The comma comes late, because files that use another separator have commas in their cells."""
SPACES = " "
"""As a separator, any run of spaces and tabs. Such text knows no quoting."""
_LONGEST_CELL = 1 << 28
_SAMPLE_LINES = 200
_TITLE_LINES = 10
_OPEN_TSV_CELL = re.compile(r'(^|\t)"([^"]|"")*+$')
_CLOSED_CELL = re.compile(r'([^"\t]|"")*+"\t')
_NUMBER = re.compile(r"[-+]?([0-9]{1,18}([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_FAILED_NUMBER = re.compile(r"(nan|-?inf(inity)?|n/?a|null|none|[-?]|#.+[!?A])$|[^a-z]?\d", re.I)
_SPACED_CELL = re.compile(r"[^ \t]+")


class Dialect(NamedTuple):
    """What the user said of a table. None leaves it to the evidence."""

    separator: str | None = None
    has_header: bool | None = None


def is_number(cell: str) -> bool:
    """With a decimal point or a decimal comma."""
    return bool(_NUMBER.fullmatch(cell))


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip()


def find_column(headings: list[str], wanted: str) -> int | None:
    """An exact match, or failing that, one in any case."""
    if wanted in headings:
        return headings.index(wanted)
    folded = [heading.strip().casefold() for heading in headings]
    return folded.index(wanted.casefold()) if wanted.casefold() in folded else None


def split_row(line: str, separator: str) -> list[str]:
    """One line's cells. Quotes that do not follow the CSV rules are plain characters."""
    if separator == SPACES:
        return _SPACED_CELL.findall(line)
    if '"' in line:
        try:
            return next(csv.reader([line], delimiter=separator, strict=True))
        except csv.Error:
            pass
    return line.split(separator)


def read_rows(
    lines: Iterator[str], separator: str, file: str, first_line: int = 1
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the number of its first line. Cells may span lines."""
    csv.field_size_limit(_LONGEST_CELL)
    number, line = first_line, next(lines, None)
    while line is not None:
        following, spanned = next(lines, None), 1
        if '"' not in line or _is_whole_tsv_row(line, following, separator):
            row = split_row(line, separator)
        else:
            ahead = chain([line], () if following is None else [following], lines)
            reader = csv.reader(
                (text + "\n" for text in ahead),
                delimiter=separator,
                strict=True,
                skipinitialspace=True,
            )
            try:
                row = next(reader)
            except csv.Error as error:
                raise WvError(
                    f"{file}, line {number}: a quote is left open or stands inside a cell "
                    f'({error}); write a quote inside a quoted cell as ""'
                ) from None
            if (spanned := reader.line_num) > 1:
                following = next(lines, None)
        if not is_blank(row):
            yield number, row
        number, line = number + spanned, following


def _is_whole_tsv_row(line: str, following: str | None, separator: str) -> bool:
    """Most TSV knows no quoting, so there a quote opens a cell only if the lines are ragged."""
    if separator != "\t":
        return False
    if following is None or not _OPEN_TSV_CELL.search(line):
        return True
    return 0 < line.count("\t") == following.count("\t") and not _CLOSED_CELL.match(following)


@dataclass(frozen=True)
class Table:
    separator: str
    header: list[str] | None
    """The row above the first record, if it is as wide."""
    rows: Iterator[tuple[int, list[str]]]
    """From the first record on: each line's number and trimmed cells, without blank rows."""


def find_table(
    lines: list[str],
    is_record: Callable[[list[str]], bool],
    quoted_tsv: bool = True,
    separators: str | None = None,
) -> Table | None:
    """Read lines with the separator that makes most of them records; None if none does.

    Titles, comments and a header above the first record are passed over. Without `quoted_tsv`,
    quotes between tabs belong to the words, as in the files that wv writes.
    """

    def rows(separator: str) -> Iterator[tuple[int, list[str]]]:
        is_verbatim = separator == "\t" and not quoted_tsv
        for number, line in enumerate(lines, 1):
            cells = line.split("\t") if is_verbatim else split_row(line, separator)
            cells = [cell.strip(" \t") for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells

    samples = {
        separator: [(row, is_record(row)) for _, row in islice(rows(separator), _SAMPLE_LINES)]
        for separator in separators or SEPARATORS + SPACES
    }
    counts = {separator: sum(fits for _, fits in samples[separator]) for separator in samples}
    # Cut at its spaces, a title or a header can pass for a record, so a narrow lead is no lead.
    enough = max(max(counts.values()) - 2, max(counts.values()) / 2)
    separator = next(separator for separator, count in counts.items() if count >= enough)
    sample = samples[separator]
    fitting = [fits for _, fits in sample]
    if not any(fitting):
        return None
    first = fitting.index(True)
    if 2 * sum(fitting) < len(fitting) - min(first, _TITLE_LINES):
        return None
    cells = [row for row, _ in sample]
    start, header = _find_header(cells[:first], cells[first], separator)
    return Table(separator, header, islice(rows(separator), start, None))


def _find_header(
    above: list[list[str]], record: list[str], separator: str
) -> tuple[int, list[str] | None]:
    """Where the data starts, and the header. A damaged first row counts as data."""
    wide = [
        i for i, row in enumerate(above) if len(row) >= len(record) and not row[0].startswith("#")
    ]
    # Cut at spaces any title may be wide enough, so there only the last row can be the header.
    wide = [i for i in wide if i == len(above) - 1] if separator == SPACES else wide
    if not wide:
        return len(above), None
    header = above[wide[0]]
    if any(
        is_number(cell) and _FAILED_NUMBER.match(top)
        for top, cell in zip(header, record, strict=False)
    ):
        return wide[0], None
    return wide[0] + 1, header
