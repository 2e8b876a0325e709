"""Which columns of a text file of vectors hold the keys, and which the numbers."""

import codecs
import re
from dataclasses import dataclass, replace

from wordvec_cli.formats.labels import names_keys
from wordvec_cli.streams.cells import SPACES, Cutting
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.tables import COUNT_HEADING, Dialect, Expected, Table, find_table
from wordvec_cli.streams.tables import is_number as is_finite_number

_SNIFFED_BYTES, _SAMPLE_BYTES = 1 << 12, 1 << 16
_LONGEST_LINE = 8 << 20
_SAMPLE_LINES, _TITLE_LINES = 50, 10
_SIZES = re.compile(r"([1-9][0-9]{0,17})[ \t]+([0-9]{1,18})[ \t,;]*")
_INFINITE = re.compile(r"[-+]?(nan|inf|infinity)", re.IGNORECASE)
_VECTOR = re.compile(r"[\[{(][-+.,\s0-9eE]*[0-9.]\s*[\]})]|[-+.0-9eE]+(([ ,]|, )[-+.0-9eE]+)+")
_ENDS_IN_FRACTION = re.compile(r" -?[0-9]*\.[0-9]+$")
# Text, a number, or a vector in one cell.
_KINDS = re.compile("[TN]*N+T{0,3}|[TN]*V[TN]*?(?<!VN)")
_NO_DIMENSION = re.compile(
    r"|unnamed: 0|index|(\w+[ _])?id|key|counts?|freq(uency)?", re.IGNORECASE
)


def is_number(cell: str | bytes) -> bool:
    text = cell if isinstance(cell, str) else cell.decode("latin-1")
    return is_finite_number(text) or bool(_INFINITE.fullmatch(text))


def _kind(cell: str) -> str:
    return "N" if is_number(cell) else "V" if _VECTOR.fullmatch(cell) else "T"


def _is_vector_row(row: list[str]) -> bool:
    is_cut_badly = _ENDS_IN_FRACTION.search(row[0]) or any(
        cell[:1] == "[" and _kind(cell[1:]) == "N" for cell in row[:3]
    )
    kinds = "".join(map(_kind, row))
    return not is_cut_badly and (len(row) > 1 or row[0][0] == "[") and bool(_KINDS.fullmatch(kinds))


@dataclass(frozen=True)
class Layout:
    table: Table
    key: int | None
    numbers: list[int]
    """The columns that hold them: one for each dimension, or one for all."""
    dim: int
    declared_rows: int | None
    """From word2vec's header."""
    is_plain: bool
    """Whether each line is a bare key and numbers, between single spaces or tabs."""

    @property
    def repeats_keys(self) -> bool:
        keys = [row[self.key or 0] for row in self.table.records if row[self.key or 0 :]]
        return self.key is not None and len(set(keys)) < len(keys)


def line_end(source: Input) -> bytes:
    """Old Macs end lines with CR alone. Elsewhere a CR may be part of a key."""
    sample = source.peek(_SAMPLE_BYTES)
    return b"\r" if b"\r" in sample and b"\n" not in sample else b"\n"


def is_binary(source: Input) -> bool:
    return b"\0" in source.peek(_SNIFFED_BYTES)


def are_cells(lines: list[bytes]) -> bool:
    """Whether each is two keys and a number, between tabs."""
    rows = [line.rstrip(b"\r").split(b"\t") for line in lines[1:] or lines if line.strip()]
    return bool(rows) and all(len(row) == 3 and is_number(row[2]) for row in rows)


def first_lines(source: Input) -> list[bytes]:
    size = _SAMPLE_BYTES
    while len(sample := source.peek(size)) == size < _LONGEST_LINE and sample.count(b"\n") < 3:
        size *= 4
    lines = sample.removeprefix(codecs.BOM_UTF8).split(line_end(source))
    lines = lines[:-1] if len(sample) == size else lines
    # numpy prints a vector on many lines.
    return lines if b'"[' in sample[:_SNIFFED_BYTES] else lines[:_SAMPLE_LINES]


def find_layout(source: Input, dialect: Dialect | None = None) -> Layout | None:
    """None if the first lines are not rows of numbers."""
    lines = [line.decode(errors="surrogateescape").rstrip("\r") for line in first_lines(source)]
    sizes, skipped = None, 0
    for number, line in enumerate(lines[:_TITLE_LINES], 1):
        if sizes := _SIZES.fullmatch(line.strip(" ")):
            lines[:number], skipped = [""] * number, number
        if sizes or sum(map(is_number, re.split("[ \t,;|]", line))) > 1:
            break
    expected = Expected(
        _is_vector_row, names_keys, is_verbatim=True, keeps_index=True, is_ragged=True
    )
    table = find_table(lines, source.name, expected, dialect)
    # A comma at the end of every key is no separator.
    if (
        table
        and "V" in map(_kind, table.records[0] if table.records else ())
        and all(
            f"{table.cutting.separator} " in line and "[" not in line
            for line in lines[table.first_line - 1 :]
            if line
        )
        and table.cutting.separator in ",;|"
        and not (dialect and dialect.separator)
    ):
        table = find_table(lines, source.name, expected, Dialect(SPACES))
    if sizes and (table is None or not table.records):
        table = Table(Cutting(SPACES, False), None, skipped + 1, False, [["", "0"]])
    if table is None or not table.records:
        return None
    table = replace(table, header=None, first_line=skipped + 1) if sizes else table
    usual = [row for row in table.records if len(row) == table.width]
    kinds = [
        max("NVT", key=[_kind(cell) for cell in column].count)
        for column in zip(*usual[:_TITLE_LINES], strict=True)
    ]
    is_spaced = (
        table.cutting.separator == SPACES and not table.cutting.has_quotes and "V" not in kinds
    )
    key, numbers = _columns(kinds, table.header, usual, bool(sizes))
    if not numbers:
        return None
    in_one_cell = kinds[numbers[0]] == "V"
    dim = len(re.findall(r"[^\s,\[\]{}()]+", usual[0][numbers[0]])) if in_one_cell else len(numbers)
    data = [line.strip() for line in lines[table.first_line - 1 :] if line.strip()]
    is_aligned = is_spaced and 2 * sum("  " in line or "\t" in line for line in data) > len(data)
    is_plain = (
        not (table.cutting.has_quotes or in_one_cell or is_aligned)
        and table.cutting.separator.isspace()
    )
    is_plain = is_plain and (
        (is_spaced and not table.header)
        or (key in (0, None) and len(numbers) + (key == 0) == len(kinds))
    )
    return Layout(
        table, key, numbers, int(sizes[2]) if sizes else dim, sizes and int(sizes[1]), is_plain
    )


def _columns(
    kinds: list[str], header: list[str] | None, rows: list[list[str]], has_keys: bool
) -> tuple[int | None, list[int]]:
    """That of the keys, and those of the numbers."""
    names = dict(enumerate(header or ())) if len(header or ()) == len(kinds) else {}
    others = [
        n
        for n, kind in enumerate(kinds)
        if kind == "T" or (n in names and _NO_DIMENSION.fullmatch(names[n]))
    ]
    if "V" in kinds:
        numbers = [
            max((n for n, kind in enumerate(kinds) if kind == "V"), key=lambda n: len(rows[0][n]))
        ]
        others = [n for n in range(len(kinds)) if n not in numbers]
    else:
        if not others and (has_keys or _starts_with_keys(header, [row[0] for row in rows])):
            others = [0]
        numbers = [n for n in range(len(kinds)) if n not in others]
    named = [n for n in others if names.get(n) and not COUNT_HEADING.fullmatch(names[n])]
    return next(iter([n for n in others if kinds[n] == "T"] + named[::-1] + others), None), numbers


def _starts_with_keys(header: list[str] | None, cells: list[str]) -> bool:
    """Whether a first column of numbers is no dimension: by its heading, or by being whole."""
    if header and len(header) > 1:
        first, second = (re.sub(r"\d+", "", heading) for heading in header[:2])
        return first != second and not len(first) == len(second) == 1
    return 2 * sum(cell.isdigit() for cell in cells) >= len(cells)
