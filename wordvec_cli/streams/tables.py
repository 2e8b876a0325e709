"""The one reader of delimited text.

It cuts the first lines by each separator in turn, and keeps the reading in which most rows are
what the caller expects. The same rows then show where the data starts, and whether it has a header.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress, islice, pairwise
from typing import NamedTuple

from wordvec_cli import progress
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.streams.cells import SPACES, Cutting, Row

SAMPLE_LINES = 200
_TITLE_ROWS = 30
COUNT_HEADING = re.compile("n|counts?|freq(uency)?|weight", re.IGNORECASE)
KEY_HEADING = re.compile("words?|labels?|names?|tokens?|terms?|keys?|items?|id", re.IGNORECASE)
_IN_PROSE = 2
_FRACTION = re.compile(r"\d[.,]\d")
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
_FAILED_NUMBER = re.compile(
    r"([-+]?(nan|inf(inity)?)|n/?a|null|none|[-?]|#.+[!?A])$|[^a-z]?\d", re.I
)
_QUOTED_CELLS = re.compile(r'"[^"]*"([ \t]"[^"]*")*')
_COMMENT = re.compile(r"#+( |$)")


class Dialect(NamedTuple):
    """What the user said of a table. None leaves it to the evidence."""

    separator: str | None = None
    has_header: bool | None = None


class Expected(NamedTuple):
    """What the caller knows of a table."""

    is_record: Callable[[list[str]], bool] | None = None
    """None takes any row that has a separator."""
    is_heading: Callable[[list[str]], bool] = lambda _: False
    """Whether a row that could be a record names the columns instead."""
    separators: str = "\t;,|" + SPACES
    is_verbatim: bool = False
    """wv writes such files itself, with tabs, no header, and quotes that belong to the words."""
    has_comments: bool = False
    keeps_index: bool = False
    least_share: float = 0.5
    """Of the rows, that must be records of one width."""
    is_ragged: bool = False
    """Whether records of any width count alike, and no reading need be beyond doubt."""
    is_named: bool = False
    """Whether there must be a header, since the caller asks for its columns by name."""


@dataclass(frozen=True)
class Table:
    """How to read one. It holds the first rows, and not all."""

    cutting: Cutting
    header: list[str] | None
    first_line: int
    """Of the data."""
    has_index: bool
    """Whether the rows start with the numbers that pandas and R give them, which are left out."""
    records: list[list[str]]
    has_comments: bool = False
    is_prose: bool = False
    """Whether its separator may as well be the punctuation of one column of text."""
    columns: tuple[int, ...] = ()
    """Those to read, if not all."""

    @property
    def width(self) -> int:
        return Counter(map(len, self.records or [self.header or []])).most_common(1)[0][0]

    def raw_rows(self, lines: Iterable[str], name: str, most: int = -1) -> Iterator[Row]:
        """From all of the file's lines, each row from the first record on, as it stands."""
        data = islice(lines, self.first_line - 1, None)
        return self.cutting.rows(data, name, self.first_line, most)

    def rows(self, lines: Iterable[str], name: str) -> Iterator[Row]:
        """The same without blank rows, comments, the index, and the spaces around cells."""
        for row in self.raw_rows(lines, name):
            is_comment = self.has_comments and _is_comment(row, self.cutting)
            if not is_comment and (cells := self.chosen(row.cells)):
                yield Row(row.line, cells)

    def chosen(self, cells: list[str]) -> list[str]:
        cells = cells[self.has_index :]
        return trimmed(["".join(cells[n : n + 1]) for n in self.columns] or cells)

    def note_start(self, lines: list[str], name: str) -> None:
        """Nothing is passed over in silence."""
        if skipped := [line for line in lines[: self.first_line - 1] if line.strip(" \t,;|")]:
            progress.note(
                f"{name}: the data starts at line {self.first_line}, below {quoted(skipped[-1])}"
            )


def is_number(cell: str) -> bool:
    """With a decimal point or a decimal comma."""
    return bool(_NUMBER.fullmatch(cell))


def names_keys(header: list[str]) -> bool:
    return any(map(KEY_HEADING.fullmatch, (header[0], header[-1])))


def trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip(" \t") for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_column(headings: list[str], wanted: str) -> int | None:
    """An exact match, or failing that, one in any case."""
    if wanted in headings:
        return headings.index(wanted)
    folded = [heading.strip().casefold() for heading in headings]
    return folded.index(wanted.casefold()) if wanted.casefold() in folded else None


def find_counted(lines: list[str], name: str, keys: int, dialect: Dialect | None) -> Table | None:
    """A table whose header names its column of counts, which is read after the first others."""

    def is_heading(row: list[str]) -> bool:
        return any(map(COUNT_HEADING.fullmatch, row))

    expected = Expected(
        lambda row: len(row) > keys and any(map(is_number, row)), is_heading, "\t;,|"
    )
    table = find_table(lines, name, expected, dialect)
    if table is None or not is_heading(header := table.header or []):
        return None
    count = next(place for place, cell in enumerate(header) if COUNT_HEADING.fullmatch(cell))
    return replace(table, columns=(*[n for n in range(len(header)) if n != count][:keys], count))


def find_table(
    lines: list[str], name: str, expected: Expected, dialect: Dialect | None = None
) -> Table | None:
    """From a file's first lines, or all. None if no reading of them is what the caller expects."""
    given, has_header = dialect or Dialect()
    sample = lines[:SAMPLE_LINES]
    readings = [_read(sample, mark, expected, has_header) for mark in given or expected.separators]
    readings = [reading for reading in readings if reading.is_plausible]
    if not readings:
        return None
    # A title or a damaged row can favour any separator, so a narrow lead is no lead.
    most = max(reading.fitting for reading in readings)
    least = most if expected.is_ragged else max(most - 2, most // 2 + 1)
    best, *others = sorted((one for one in readings if one.fitting >= least), key=_Reading.rank)
    table = best.table()
    for other in others:
        is_tied = other.rank() == best.rank() and not expected.is_ragged
        if is_tied and other.table().records != table.records:
            raise WvError(
                f"{name}: its cells may be separated by {best.cutting.separator!r} or by "
                f"{other.cutting.separator!r}; say which with --separator, or save it with tabs"
            )
    return table


def _read(
    lines: list[str], separator: str, expected: Expected, has_header: bool | None
) -> "_Reading":
    """Between spaces, and in wv's own files, quotes belong to the words. Those have no header."""
    if separator == SPACES or (separator == "\t" and expected.is_verbatim):
        if any('"' in line for line in lines):
            reading = _Reading(
                lines, Cutting(separator, True, _escape(lines)), expected, has_header
            )
            if reading.is_plausible and reading.table().header:
                return reading
        return _Reading(lines, Cutting(separator, has_quotes=False), expected, has_header)
    return _Reading(lines, Cutting(separator, True, _escape(lines)), expected, has_header)


def _escape(lines: list[str]) -> str | None:
    is_from_r = _QUOTED_CELLS.fullmatch("".join(lines[:1])) and re.match(
        r'"\d+"[ \t]', "".join(lines[1:2])
    )
    return "\\" if is_from_r and any('\\"' in line for line in lines) else None


class _Reading:
    """The first rows as one separator cuts them, without the blank ones."""

    def __init__(
        self, lines: list[str], cutting: Cutting, expected: Expected, has_header: bool | None
    ) -> None:
        self._lines, self._expected, self._has_header = lines, expected, has_header
        self.cutting = cutting
        rows: list[Row] = []
        # The sample may end inside a cell, and a wrong separator puts quotes in wrong places.
        with suppress(WvError):
            rows.extend(self.cutting.rows(lines, ""))
        rows = [row for row in rows if trimmed(row.cells)]
        rows = [
            row for row in rows if not (expected.has_comments and _is_comment(row, self.cutting))
        ]
        self._numbers = [row.line for row in rows]
        # Where any text is a record, only the separators show that a row is one.
        is_free = expected.is_record is None
        self._rows = [
            [one.strip(" \t") for one in row.cells] if is_free else trimmed(row.cells)
            for row in rows
        ]
        self._has_index = not expected.keeps_index and self._take_index()
        self._fits = [self._is_record(row, self._has_index) for row in self._rows]
        # A spreadsheet fills out its title's row with separators, and Excel may name its own.
        for place, row in enumerate(self._rows[:_TITLE_ROWS] if is_free else ()):
            if any(row[1:]) or not (row[0].startswith("sep=") or self._is_apart(place)):
                break
            self._fits[place] = False
        widths = Counter[int]()
        for row in compress(self._rows, self._fits):
            # In lines, or a reading that breaks up a long cell would seem to find more.
            widths[len(row)] += 1 + "".join(row).count("\n")
        self._width, self.fitting = (*widths.most_common(1), (0, 0))[0]
        self.fitting = widths.total() if expected.is_ragged else self.fitting
        self._named = self._named_header() if expected.is_named else None
        self._first = next((n for n, fit in enumerate(self._fits) if fit), _TITLE_ROWS)
        is_mostly = self.fitting >= expected.least_share * (len(rows) - self._first)
        self.is_plausible = self._first < _TITLE_ROWS and (
            self._named is not None if expected.is_named else is_mostly
        )

    def rank(self) -> tuple[int, int, bool]:
        """The lowest is the likeliest."""
        return self._doubt(), -self.fitting, self._header_place() is None

    def table(self) -> Table:
        rows, place = self._rows, self._header_place()
        if place is None:
            damaged = (n for n in range(self._first) if self._is_damaged(n) or self._has_gaps(n))
            start = 0 if self._has_header is False else next(damaged, self._first)
            header, first_line = None, self._numbers[start]
        else:
            header, start = (
                [""] * self._lacks_a_heading(place, self._width) + rows[place],
                place + 1,
            )
            first_line = self._numbers[place] + 1 + "".join(header).count("\n")
        is_prose = self._doubt() == _IN_PROSE and not all(self._fits)
        records = list(compress(rows[start:], self._fits[start:]))
        return Table(
            self.cutting,
            header,
            first_line,
            self._has_index,
            records,
            self._expected.has_comments,
            is_prose,
        )

    def _line(self, place: int) -> str:
        return self._lines[self._numbers[place] - 1]

    def _is_record(self, row: list[str], has_index: bool) -> bool:
        if self._expected.is_record is None:
            return len(row) + has_index > 1
        return bool(row) and self._expected.is_record(row)

    def _doubt(self) -> int:
        """Text seldom holds tabs. It does hold punctuation before a space, and decimal commas."""
        mark, text = (
            self.cutting.separator,
            "\n".join(self._lines[self._numbers[self._first] - 1 :]),
        )
        if mark.isspace():
            return 0 if mark == "\t" else _IN_PROSE + 1
        decimals = len(re.findall(r"\d,(?=\d)", text)) if mark == "," and ";" in text else 0
        return _IN_PROSE if text.count(mark + " ") + decimals >= text.count(mark) else 1

    def _lacks_a_heading(self, place: int, width: int) -> bool:
        """R's `write.table` gives the rows' names none."""
        return len(self._rows[place]) == width - 1 and bool(
            _QUOTED_CELLS.fullmatch(self._line(place))
        )

    def _take_index(self) -> bool:
        """Leave out a first column of distinct whole numbers that has no heading."""
        for place, (top, following) in enumerate(pairwise(self._rows[:_TITLE_ROWS])):
            if not top[0] or self._lacks_a_heading(place, len(following)):
                below = self._rows[place + 1 :]
                numbers = {row[0] for row in below if row[0].isdecimal()}
                records = sum(self._is_record(row[1:], has_index=True) for row in below)
                if len(numbers) < len(below) or 2 * records <= len(below):
                    return False
                self._rows[place:] = [top[not top[0] :], *(row[1:] for row in below)]
                return True
        return False

    def _named_header(self) -> int | None:
        """A cell of the data may spell a column's name too, and so may a short title."""
        for place, row in enumerate(self._rows[:_TITLE_ROWS]):
            filled, line = sum(map(bool, row)), self._line(place)
            is_whole = filled > 1 or self._has_index or self._lacks_a_heading(place, self._width)
            if is_whole and self._expected.is_heading(row):
                return place
            if filled >= self._width > 1 and not (self._is_title(place) or _COMMENT.match(line)):
                break
        return None

    def _is_apart(self, place: int) -> bool:
        return self._numbers[place + 1 :][:1] > [self._numbers[place] + 1]

    def _is_title(self, place: int) -> bool:
        """Whether a row that is as wide as the table is set apart from it, or is a sentence."""
        is_sentence = ", " in self._line(place) or self.cutting.separator == SPACES
        return is_sentence or self._is_apart(place) or not any(self._rows[place][1:])

    def _header_place(self) -> int | None:
        if self._has_header is False or self._named is not None:
            return None if self._has_header is False else self._named
        wide = [
            place
            for place in range(self._first)
            if len(self._rows[place]) >= self._width
            or self._lacks_a_heading(place, self._width)
            or (self._has_header and self._has_gaps(place))
            if not (_COMMENT.match(self._line(place)) or self._is_damaged(place))
        ]
        # Below a header, whatever is no record is a damaged one, which the caller reports.
        wide += [self._first] * (self._names_columns() or bool(self._has_header and not wide))
        return next(
            (place for place in wide if not self._is_title(place)), wide[-1] if wide else None
        )

    def _names_columns(self) -> bool:
        """Whether the first row that would pass for a record is the header."""
        top, *below = compress(self._rows, self._fits)
        columns = [[row[n] for row in below if row[n:] and row[n]] for n in range(len(top))]
        if any(_is_over_numbers(*pair) for pair in zip(top, columns, strict=True)):
            recurs = any(
                cell in top for row in below for cell in row if cell and not is_number(cell)
            )
            return not (recurs or any(map(_FRACTION.search, top)))
        is_first = self._first == 0 or len(self._rows[self._first - 1]) < self._width
        if is_first and (self._has_index or self._lacks_a_heading(self._first, self._width)):
            return True
        if _counts_up(top):
            # Whole numbers may run 0, 1, 2 in the data too.
            counted = (
                cell
                for heading, one in zip(top, columns, strict=True)
                if heading.isdecimal()
                for cell in one
            )
            is_marked = self.cutting.separator != SPACES
            is_named = not top[0] or self._expected.is_heading(top)
            if all(cell.lstrip("-").isdecimal() for cell in counted):
                return is_named and is_marked and len(top) > 2
            return is_named or (is_marked and "0" in top)
        # `user1` above `user2` is one of them.
        shapes = {_DIGITS.sub("0", cell) for row in below for cell in row}
        is_apart = not any(_DIGITS.sub("0", cell) in shapes for cell in top)
        return is_apart and self._expected.is_heading(top) and not any(map(is_number, top))

    def _has_gaps(self, place: int) -> bool:
        """Whether a row that adjoins the records has empty cells in place of their numbers."""
        row, record, line = self._rows[place], self._rows[self._first], self._line(place)
        return (
            self._numbers[self._first] - self._numbers[place] == self._first - place
            and len(self.cutting.split(line)) == self._width
            and any(map(is_number, record[len(row) :]))
            and not _COMMENT.match(line)
        )

    def _is_damaged(self, place: int) -> bool:
        """Whether a row that is no record has numbers where records do, as no title has."""
        row, record = self._rows[place], self._rows[self._first]
        if (
            len(row) < 2
            or _COMMENT.match(self._line(place))
            or (_counts_up(row) and not _counts_up(record))
        ):
            return False
        pairs = (
            zip(row, record, strict=False) if len(row) <= len(record) else [(row[-1], record[-1])]
        )
        return any(
            is_number(below) and (_FAILED_NUMBER.match(top) or _FRACTION.search(top))
            for top, below in pairs
        )


def _counts_up(row: list[str]) -> bool:
    """As the headings of unnamed columns do."""
    numbers = [cell for cell in row if is_number(cell)]
    is_run = any(numbers == list(map(str, range(n, n + len(numbers)))) for n in (0, 1))
    return is_run and len(numbers) > bool(row[0])


def _is_over_numbers(cell: str, column: list[str]) -> bool:
    is_word = cell and not _FAILED_NUMBER.match(cell)
    return bool(is_word) and len(column) > 1 and all(map(is_number, column))


def _is_comment(row: Row, cutting: Cutting) -> bool:
    return bool(_COMMENT.match(cutting.separator.join(row.cells[:2])))
