"""Cutting lines into cells, on Python's `csv`. `tables` decides how."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from wordvec_cli.errors import WvError

SPACES = " "
"""As a separator, any run of spaces and tabs."""
WHOLE_LINE = "\0"
"""The separator of a table with one column. No text holds it."""

_LONGEST_CELL = 1 << 28
_SPACED_CELL = re.compile(r"[^ \t]+")
_OPEN_TSV_CELL = re.compile(r'(^|\t)"([^"]|"")*+$')
_CLOSED_CELL = re.compile(r'([^"\t]|"")*+"(\t|$)')


class Row(NamedTuple):
    line: int
    cells: list[str]


class Cutting(NamedTuple):
    separator: str
    has_quotes: bool = True
    escape: str | None = None
    """R writes a quote inside a cell with a backslash."""

    def split(self, line: str, most: int = -1) -> list[str]:
        """One line's cells. Quotes that do not follow the rules are plain characters."""
        if self.has_quotes and '"' in line:
            try:
                return next(self._reader([line]))
            except csv.Error:
                pass
        return (
            _SPACED_CELL.findall(line)
            if self.separator == SPACES or not line
            else line.split(self.separator, most)
        )

    def rows(
        self, lines: Iterable[str], name: str, first_line: int = 1, most: int = -1
    ) -> Iterator[Row]:
        """A quoted cell may span lines. A row without quotes is cut at `most` places, or at all."""
        csv.field_size_limit(_LONGEST_CELL)
        lines = iter(lines)
        number, line = first_line, next(lines, None)
        while line is not None:
            following, spanned = next(lines, None), 1
            if not (self.has_quotes and '"' in line) or self._is_whole(line, following):
                cells = self.split(line, most)
            else:
                ahead = chain([line], () if following is None else [following], lines)
                reader = self._reader(text + "\n" for text in ahead)
                try:
                    cells = next(reader)
                except csv.Error as error:
                    raise WvError(
                        f"{name}, line {number}: a quote is left open or stands inside a cell "
                        f'({error}); write a quote inside a quoted cell as ""'
                    ) from None
                if (spanned := reader.line_num) > 1:
                    following = next(lines, None)
            yield Row(number, cells)
            number, line = number + spanned, following

    def _reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(
            lines,
            delimiter=self.separator,
            escapechar=self.escape,
            strict=True,
            skipinitialspace=True,
        )

    def _is_whole(self, line: str, following: str | None) -> bool:
        """Most TSV knows no quoting, so there a quote opens a cell only if the lines are ragged."""
        if self.separator not in ("\t", WHOLE_LINE):
            return False
        if following is None or not _OPEN_TSV_CELL.search(line):
            return True
        return 0 < line.count("\t") == following.count("\t") and not _CLOSED_CELL.match(following)
