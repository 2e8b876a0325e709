"""Telling from its first lines how a text file of vectors is laid out."""

import codecs
import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from wordvec_cli.streams.inputs import Input

_SNIFFED_BYTES, _SAMPLE_BYTES = 1 << 12, 1 << 16
_LONGEST_LINE = 8 << 20
_SAMPLE_LINES = 50
_TITLE_LINES = 10
_SEPARATORS = (b"\t", b" ", b";", b",")
_HEADER = re.compile(rb"([0-9]{1,18})[ \t]+([0-9]{1,18})")
_NUMBER = re.compile(rb"[-+]?(([0-9]+[.,]?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf|infinity)", re.I)


def is_number(field: bytes) -> bool:
    return bool(_NUMBER.fullmatch(field.strip(b' "')))


def trimmed(line: bytes, separator: bytes) -> bytes:
    return line.rstrip(b" \r" + separator)


@dataclass(frozen=True)
class Layout:
    separator: bytes
    dim: int
    has_keys: bool
    skipped: int
    """The lines before the first row."""
    declared_rows: int | None
    """From word2vec's header."""
    repeats_keys: bool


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
    return (lines[:-1] if len(sample) == size else lines)[:_SAMPLE_LINES]


def find_layout(lines: list[bytes]) -> Layout | None:
    """None if the lines are not rows of numbers."""
    filled = [(number, line) for number, line in enumerate(lines) if line.strip(b" \t\r,;")]
    if not filled:
        return None

    def numbers_at_end(line: bytes, separator: bytes) -> int:
        fields = trimmed(line, separator).split(separator)
        return sum(1 for _ in takewhile(is_number, reversed(fields[1:])))

    separator = max(
        _SEPARATORS, key=lambda mark: sum(numbers_at_end(line, mark) for _, line in filled)
    )
    widths = [numbers_at_end(line, separator) for _, line in filled]
    for (number, line), width in zip(filled[:_TITLE_LINES], widths, strict=False):
        if header := _HEADER.fullmatch(line.strip(b" \t\r,;")):
            return Layout(separator, int(header[2]), True, number + 1, int(header[1]), False)
        if width > 1:
            break

    dim = Counter(widths[-_SAMPLE_LINES // 2 :]).most_common(1)[0][0] or max(widths)
    # A damaged first row is an error to report. Only a line with no fraction in it is a title.
    is_row = [
        width > 1
        or width == dim
        or any(b"." in cell and is_number(cell) for cell in line.split(separator))
        for (_, line), width in zip(filled, widths, strict=True)
    ]
    first = is_row.index(True) if any(is_row) else 0
    if not dim or first > _TITLE_LINES or 2 * widths.count(dim) < len(widths) - first:
        return None
    rows = [trimmed(line, separator).split(separator) for _, line in filled[first:]]
    if (
        rows[0][1:] == [b"%d" % column for column in range(dim)]
        and separator != b" "
        and len(rows) > 1
    ):
        first, rows = first + 1, rows[1:]  # pandas numbers its columns.
    keys = [row[0] for row in rows]
    has_keys = not (
        all(map(is_number, keys)) and 2 * sum(not key.isdigit() for key in keys) > len(keys)
    )
    return Layout(
        separator,
        dim + (not has_keys),
        has_keys,
        filled[first][0],
        None,
        len(set(keys)) < len(keys),
    )
