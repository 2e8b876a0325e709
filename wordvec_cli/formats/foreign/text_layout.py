"""Which columns of a text file of vectors hold the keys, and which the numbers."""

import codecs
import re
from dataclasses import dataclass, replace
from functools import cached_property

from wordvec_cli.formats.foreign import records
from wordvec_cli.streams.cells import SPACES, Cutting
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.tables import Dialect, Expected, Table, find_table, names_keys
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
_NUMPY_SCALAR = re.compile(r"np\.(?:float|u?int)[0-9]+\(([^()]*)\)")
_WHOLE = re.compile("-?[0-9]+")


def is_number(cell: str | bytes) -> bool:
    text = cell if isinstance(cell, str) else cell.decode("latin-1")
    return is_finite_number(text) or bool(_INFINITE.fullmatch(text))


def without_types(cell: str) -> str:
    """numpy prints a number in a list as `np.float32(0.5)`."""
    return _NUMPY_SCALAR.sub(r"\1", cell)


def _kind(cell: str) -> str:
    return "N" if is_number(cell) else "V" if _VECTOR.fullmatch(without_types(cell)) else "T"


def _is_vector_row(row: list[str]) -> bool:
    is_cut_badly = _ENDS_IN_FRACTION.search(row[0]) or any(
        cell[:1] == "[" and _kind(cell[1:]) == "N" for cell in row[:3]
    )
    kinds = "".join(map(_kind, row))
    return not is_cut_badly and (len(row) > 1 or row[0][0] == "[") and bool(_KINDS.fullmatch(kinds))


@dataclass(frozen=True)
class Layout:
    table: Table
    columns: records.Columns
    dim: int
    declared_rows: int | None
    """From word2vec's header."""
    is_plain: bool
    """Whether each line is a bare key and numbers, between single spaces or tabs."""

    @property
    def key(self) -> int | None:
        return self.columns.key

    @property
    def numbers(self) -> list[int]:
        return self.columns.numbers

    @cached_property
    def ends_in_numbers(self) -> bool:
        """Whether they fill every column from their first to the end of a line."""
        return self.numbers == list(range(self.numbers[0], self.table.width))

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
            f"{table.cutting.separator} " in line and not re.search(r"[\[({]", line)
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
    columns = _columns(kinds, table.header, usual, bool(sizes), source.name)
    if not (numbers := columns.numbers):
        return None
    key, in_one_cell, first = columns.key, columns.are_lists, without_types(usual[0][numbers[0]])
    dim = len(re.findall(r"[^\s,\[\]{}()]+", first)) if in_one_cell else len(numbers)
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
        table, columns, int(sizes[2]) if sizes else dim, sizes and int(sizes[1]), is_plain
    )


def _columns(
    looks: list[str], header: list[str] | None, rows: list[list[str]], has_keys: bool, file: str
) -> records.Columns:
    """Text declares neither its types nor its index, so its cells must show them."""
    names = header if header and len(header) == len(looks) else [""] * len(looks)
    cells = list(zip(*rows, strict=True))
    are_whole = [all(map(_WHOLE.fullmatch, column)) for column in cells]
    fractions = [n for n, look in enumerate(looks) if look == "N" and not are_whole[n]]
    # R and Excel write 1.0 as 1, and then only a heading sets whole numbers apart.
    is_typed = any(names) and not any(_WHOLE.fullmatch(one) for n in fractions for one in cells[n])
    lists = [n for n, look in enumerate(looks) if look == "V"]
    vector = max(lists, key=lambda n: len(rows[0][n]), default=None)

    def kind(n: int) -> records.Kind:
        if looks[n] != "N":
            return "text" if looks[n] == "T" else "vector" if n == vector else "whole"
        is_whole = are_whole[n] and (is_typed or records.NO_DIMENSION.fullmatch(names[n]))
        return "whole" if is_whole else "fraction"

    if any(names):
        is_unnamed = "T" not in looks and not any(map(records.NO_DIMENSION.fullmatch, names))
        is_apart = 0 not in records.series_in(names, list(range(len(names))))
        is_distinct = are_whole[0] and len(set(cells[0])) == len(rows)
        has_index = not names[0] or (is_unnamed and is_apart and is_distinct)
    else:
        are_ids = has_keys or 2 * sum(map(str.isdigit, cells[0])) >= len(rows)
        # Whole numbers alone, with a word after them, are all dimensions.
        is_apart = "T" not in looks or looks[1:2] == ["T"] or bool(are_whole[0] and fractions)
        has_index = (are_ids and is_apart) or bool(vector)
    kinds = list(map(kind, range(len(looks))))
    return records.choose_columns(names, kinds, 0 if has_index else None, file)
