"""Reading vectors from text: word2vec's, GloVe's, fastText's .vec, and tables."""

import codecs
import re
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import decode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.foreign.rows import keyed_vectors, labelled_vectors
from wordvec_cli.formats.foreign.text_layout import (
    Layout,
    find_layout,
    first_lines,
    is_number,
    line_end,
    trimmed,
)
from wordvec_cli.formats.labels import Labels
from wordvec_cli.kernels.numbers import parse_rows
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.text import BLOCK_BYTES, LONGEST_TOKEN

_FLOAT32_MAX = float(np.finfo(np.float32).max)


class _Piece(NamedTuple):
    """Whole lines."""

    data: bytes
    first_line: int
    lines: int


def read_text(source: Input, labels: Labels, threads: int | None = None) -> VectorSet:
    layout = find_layout(first_lines(source))
    if layout is None:
        raise WvError(f"{source.name}: no line has a key and numbers")
    if layout.has_keys:
        labels.refuse(source.name)
    parser = _Parser(source.name, layout)
    keys: list[bytes] = []
    numbers = bytearray()
    with Workers(threads) as workers:
        for piece_keys, rows in workers.map(parser.parse, _pieces(source, layout.skipped)):
            keys += piece_keys
            numbers += rows.data
    # GloVe adds a row for unknown words that its header does not count.
    if layout.declared_rows not in (None, len(keys), len(keys) - (keys[-1:] == [b"<unk>"])):
        raise WvError(
            f"{source.name}: the header promises {layout.declared_rows:,} rows, but the file has "
            f"{len(keys):,}; it is cut off, or the header is wrong"
        )
    matrix = np.frombuffer(numbers, np.float32).reshape(len(keys), layout.dim)
    if layout.has_keys:
        return keyed_vectors(keys, matrix, source.name)
    return labelled_vectors(matrix, labels, source.name)


def _pieces(source: Input, skipped: int) -> Iterator[_Piece]:
    if source.peek(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8:
        source.read(len(codecs.BOM_UTF8))
    line, rest, ending = 1, b"", line_end(source)
    with progress.task("reading", source.stored_size, "bytes") as task:
        while data := source.read(BLOCK_BYTES).replace(ending, b"\n") or (rest and b"\n"):
            cut = data.rfind(b"\n") + 1
            whole, rest = (
                (b"".join((rest, memoryview(data)[:cut])), data[cut:])
                if cut
                else (b"", rest + data)
            )
            if len(rest) > LONGEST_TOKEN:
                raise WvError(
                    f"{source.name}, line {line}: over {LONGEST_TOKEN >> 20} MB, too long for a row"
                )
            while line <= skipped and whole:
                whole, line = whole.partition(b"\n")[2], line + 1
            lines = int(np.count_nonzero(np.frombuffer(whole, np.uint8) == ord("\n")))
            yield _Piece(whole, line, lines)
            line += lines
            task.reach(source.position)


def _unquoted(cell: bytes) -> bytes:
    cell = cell.strip(b" ")
    return cell[1:-1].replace(b'""', b'"') if cell[:1] == cell[1:][-1:] == b'"' else cell


class _Parser:
    def __init__(self, name: str, layout: Layout) -> None:
        self._name, self._layout = name, layout

    def parse(self, piece: _Piece) -> tuple[list[bytes], Floats]:
        layout, data = self._layout, piece.data
        if layout.separator == b";":
            data = re.sub(rb"(?<=[0-9]),(?=[0-9]+(?:[eE][-+]?[0-9]+)?[;\r\n])", b".", data)
        # A header must not make wv allocate more than the lines could fill.
        if not piece.lines or piece.lines * layout.dim > len(data):
            lines = enumerate(data.split(b"\n"), piece.first_line)
            found = list(filter(None, (self._unusual(line, number) for number, line in lines)))
            return [key for key, _ in found], np.array([row for _, row in found], np.float32)

        rows, spans = (
            np.empty((piece.lines, layout.dim), np.float32),
            np.empty((piece.lines, 2), np.int64),
        )
        parse_rows(np.frombuffer(data, np.uint8), layout.separator[0], layout.has_keys, rows, spans)
        keys = [
            data[start:end] if end >= 0 else b""
            for start, end in zip(*spans.T.tolist(), strict=True)
        ]
        is_row = spans[:, 1] >= 0
        for index in np.flatnonzero(~is_row).tolist():
            start = spans[index, 0]
            if entry := self._unusual(
                data[start : data.index(b"\n", start)], piece.first_line + index
            ):
                (keys[index], rows[index]), is_row[index] = entry, True
        if not is_row.all():
            keys, rows = list(compress(keys, is_row)), rows[is_row]
        if layout.separator in b",;":
            keys = list(map(_unquoted, keys))
        return keys, rows

    def _unusual(self, line: bytes, number: int) -> tuple[bytes, list[float]] | None:
        """A line that the kernel left: blank, wrong, or with the separator inside its key."""
        separator, dim = self._layout.separator, self._layout.dim
        if not line.strip(b" \t\r" + separator):
            return None
        fields = trimmed(line, separator).split(separator)
        key_fields, cells = fields[: max(self._layout.has_keys, len(fields) - dim)], fields[-dim:]
        where = f"{self._name}, line {number}"
        has_extra = len(key_fields) > self._layout.has_keys and (
            not key_fields[-1] or is_number(key_fields[-1])
        )
        if len(fields) - len(key_fields) != dim or has_extra:
            raise WvError(
                f"{where}: {len(fields) - self._layout.has_keys:,} numbers where {dim:,} were "
                "expected; the row is ragged, the file is cut off, or its header is wrong"
            )
        row = []
        for cell in cells:
            row.append(float(cell.strip(b' "').replace(b",", b".")) if is_number(cell) else np.nan)
            if not abs(row[-1]) <= _FLOAT32_MAX * (1 + 2**-25):
                raise WvError(f"{where}: {quoted(decode_word(cell))} is not a finite number")
        return separator.join(key_fields), row
