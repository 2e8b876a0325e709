"""From the cells that hold each line's labels to the labels themselves."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Ids, Longs
from wordvec_cli.core.runs import take_runs
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.kernels.labels import PREFIX
from wordvec_cli.streams.records import Listed

type Cell = bytes | str | tuple[str, ...]
"""A line's labels as they were read: fastText's with spaces between them, a table's, or a list."""

_SEPARATORS = "|;,"
# `None`, `NA` and `nan` are also names of classes, countries and languages.
_MISSING = {"", "NULL", "NaN", "\\N", "<NA>", "#N/A"}
_BREAKS = re.compile("[\t\n\r\0]")
_WHOLE_NUMBER = re.compile(r"-?[0-9]+(\.0)?")


class LineLabels(NamedTuple):
    """Line n has the labels `names[i]` for each i of `ids[starts[n]:starts[n + 1]]`."""

    names: list[str]
    starts: Longs
    ids: Ids


def is_blank(cell: Cell) -> bool:
    return not _labels_in(cell, None)


class LabelReader:
    """Collects each line's cell. What a cell means can depend on all the others."""

    def __init__(self, name: str, separator: str | None) -> None:
        """The separator `none` keeps every cell whole."""
        self._name, self._given_separator = name, separator
        self._numbers: dict[Cell, int] = {}
        self._lines = [np.empty(0, np.int64)]

    def add(self, cells: Sequence[Cell]) -> None:
        numbers = self._numbers
        items = (cell.items if type(cell) is Listed else cell for cell in cells)
        self._lines.append(np.array([numbers.setdefault(one, len(numbers)) for one in items], int))

    def labels(self, known: Collection[str] = ()) -> LineLabels:
        """In the order of their names. A `known` label stays as it is."""
        separator = self._separator(known)
        found = [_labels_in(cell, None if cell in known else separator) for cell in self._numbers]
        if all(map(_WHOLE_NUMBER.fullmatch, chain.from_iterable(found))):
            # pandas writes 5.0 for 5 as soon as one label is missing.
            found = [
                {one if one in known else one.removesuffix(".0") for one in own} for own in found
            ]
        names = sorted(set(chain.from_iterable(found)))
        if not names:
            raise WvError(
                f"{self._name}: no line has a label; start each line with __label__NAME, "
                "or name a table's columns with --column and --label-column"
            )
        numbers = {name: number for number, name in enumerate(names)}
        ids = np.array([numbers[name] for own in found for name in sorted(own)], np.int32)
        starts = np.cumsum([0, *map(len, found)])
        return LineLabels(names, *take_runs(ids, starts, np.concatenate(self._lines)))

    def _separator(self, known: Collection[str]) -> str | None:
        """`a|b` is two labels if such parts also stand alone. `Food, Drink` is usually one."""
        if self._given_separator:
            return None if self._given_separator == "none" else self._given_separator
        cells = {cell.strip() for cell in self._numbers if isinstance(cell, str)}
        for mark in _SEPARATORS:
            joined = {cell: _labels_in(cell, mark) for cell in cells - set(known) if mark in cell}
            shared = Counter(chain.from_iterable(joined.values()))
            parted = [
                cell
                for cell, parts in joined.items()
                if all(part in cells or part in known for part in parts)
                or (mark == "|" and all(shared[part] > 1 or part in cells for part in parts))
            ]
            if 2 * len(parted) > len(joined):
                progress.note(
                    f"{quoted(min(parted))} is read as several labels; "
                    "--label-separator none keeps each cell whole"
                )
                return mark
            if 2 * len(joined) > len(cells):
                progress.note(
                    f"{quoted(min(joined))} is read as one label; "
                    f"--label-separator '{mark}' parts it"
                )
        return None


def _labels_in(cell: Cell, separator: str | None) -> set[str]:
    if isinstance(cell, bytes):
        return set(cell.decode().split(" ")) - {""}
    if isinstance(cell, Listed):
        cell = cell.items
    parts = cell if isinstance(cell, tuple) else cell.split(separator) if separator else [cell]
    spelled = (_BREAKS.sub(" ", part).strip().encode(errors="ignore") for part in parts)
    return {one.removeprefix(PREFIX).decode() for one in spelled} - _MISSING
