"""Reading vectors from text: word2vec's, GloVe's, fastText's .vec, and tables."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import decode_word, encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.foreign.rows import keyed_vectors, labelled_vectors
from wordvec_cli.formats.foreign.text_layout import (
    Layout,
    find_layout,
    is_number,
    line_end,
    without_types,
)
from wordvec_cli.formats.labels import Labels
from wordvec_cli.kernels.numbers import parse_rows
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.cells import SPACES, Row
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.text import BLOCK_BYTES, LONGEST_TOKEN

_FLOAT32_MAX = float(np.finfo(np.float32).max)
_NUMBERS_AT_ONCE = 1 << 17
_PUNCTUATION = str.maketrans("[]{}(),\n\t", " " * 9)

type Parsed = tuple[list[bytes], Floats]


class _Piece(NamedTuple):
    """Whole lines."""

    data: bytes
    first_line: int
    lines: int


def read_text(source: Input, labels: Labels, threads: int | None = None) -> VectorSet:
    if (layout := find_layout(source, labels.dialect)) is None:
        raise WvError(f"{source.name}: its lines are not a key and numbers, with that separator")
    if layout.key is not None:
        labels.refuse(source.name)
    _check_keys(layout, source.name)
    keys: list[bytes] = []
    numbers = bytearray()
    with Workers(threads) as workers:
        if layout.is_plain:
            pieces = _pieces(source, layout.table.first_line - 1)
            parsed = workers.map(partial(_parse_lines, layout, source.name), pieces)
        else:
            parsed = map(partial(_parse_cells, layout, source.name), _batches(source, layout))
        for piece_keys, rows in parsed:
            keys += piece_keys
            numbers += rows.data
    # GloVe adds a row for unknown words that its header does not count.
    if layout.declared_rows not in (None, len(keys), len(keys) - (keys[-1:] == [b"<unk>"])):
        raise WvError(
            f"{source.name}: the header promises {layout.declared_rows:,} rows, but the file has "
            f"{len(keys):,}; it is cut off, or the header is wrong"
        )
    matrix = np.frombuffer(numbers, np.float32).reshape(len(keys), layout.dim)
    if layout.key is not None:
        return keyed_vectors(keys, matrix, source.name)
    return labelled_vectors(matrix, labels, source.name)


def _check_keys(layout: Layout, name: str) -> None:
    table = layout.table
    if table.cutting.separator == SPACES and layout.repeats_keys and layout.declared_rows is None:
        firsts, seconds = zip(*(row[:2] for row in table.records), strict=True)
        if 2 * len(set(firsts)) <= len(firsts) and all(map(str.isdecimal, seconds)):
            raise WvError(
                f"{name}: keys such as {quoted(f'{firsts[0]} {seconds[0]}')} end in a number, "
                "which a space cannot part from the vector; put a tab after each key"
            )
    if table.header or not layout.is_plain:
        layout.columns.note(name)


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


def _by_kernel(
    data: bytes, lines: int, separator: str, has_keys: bool, dim: int
) -> tuple[Floats, Longs]:
    """Each line's numbers; and where it starts and its key ends, or -1 if the line is unusual."""
    # A header must not make wv allocate more than the lines could fill.
    width = dim if lines * dim <= len(data) else 0
    rows, spans = np.empty((lines, width), np.float32), np.empty((lines, 2), np.int64)
    parse_rows(np.frombuffer(data, np.uint8), ord(separator), has_keys, rows, spans)
    if not width:
        spans[:, 1] = -1
    return rows, spans


def _parse_lines(layout: Layout, name: str, piece: _Piece) -> Parsed:
    data, separator, has_keys = piece.data, layout.table.cutting.separator, layout.key is not None
    rows, spans = _by_kernel(data, piece.lines, separator, has_keys, layout.dim)
    keys = [
        data[start:end] if end >= 0 else b"" for start, end in zip(*spans.T.tolist(), strict=True)
    ]
    is_row, others = spans[:, 1] >= 0, {}
    for index in np.flatnonzero(~is_row).tolist():
        start = spans[index, 0]
        if (line := decode_word(data[start : data.index(b"\n", start)]).rstrip(" \t\r")).strip(
            " \t,;"
        ):
            key, cells = _split_key(line, separator, layout.dim) if has_keys else ("", line.split())
            others[index] = _numbers(cells, layout.dim, f"{name}, line {piece.first_line + index}")
            keys[index], is_row[index] = encode_word(key), True
    if not rows.shape[1]:
        return list(compress(keys, is_row)), np.array(list(others.values()), np.float32)
    for index, row in others.items():
        rows[index] = row
    return (keys, rows) if is_row.all() else (list(compress(keys, is_row)), rows[is_row])


def _split_key(line: str, separator: str, dim: int) -> tuple[str, list[str]]:
    """A key may hold its separator, and may end in what cannot be one of these numbers."""
    if separator != SPACES:
        key, *cells = line.split(separator)
        extra = max(0, len(cells) - dim) * (not any(map(is_number, cells[:-dim])))
        return separator.join([key, *cells[:extra]]), cells[extra:]
    key, *cells = line.rsplit(SPACES, dim)
    last = key.rpartition(SPACES)[2]
    is_unlike = all("." in cell for cell in cells) and not re.search("[.e]", last)
    if "" in cells or (SPACES in key.strip() and is_number(last) and not is_unlike):
        key, *cells = filter(None, line.split(SPACES))
    return key.rstrip(SPACES) or key, cells


def _batches(source: Input, layout: Layout) -> Iterator[list[Row]]:
    """Numbers that run to the end of a line are left in one cell, for the kernel to cut."""
    lines = (
        line.removesuffix("\r")
        for piece in _pieces(source, 0)
        for line in decode_word(piece.data).split("\n")[:-1]
    )
    most_cuts = layout.numbers[0] if layout.ends_in_numbers else -1
    rows = layout.table.raw_rows(lines, source.name, most_cuts)
    while batch := list(islice(rows, max(1, _NUMBERS_AT_ONCE // layout.dim))):
        yield batch


def _parse_cells(layout: Layout, name: str, batch: list[Row]) -> Parsed:
    separator, first, width = layout.table.cutting.separator, layout.numbers[0], layout.table.width
    batch = [row for row in batch if any(cell.strip(" \t" + separator) for cell in row.cells)]
    is_last, keys, texts = layout.ends_in_numbers, [], []
    for line, cells in batch:
        if separator == SPACES and first == 1 and len(cells) > width:
            key, rest = _split_key(SPACES.join(cells), SPACES, width - 1)
            cells = [key, *rest]
        if len(cells) <= first or (not is_last and len(cells) != width):
            raise _ragged(f"{name}, line {line}", len(cells) - width + layout.dim, layout.dim)
        keys.append(
            b""
            if layout.key is None
            else encode_word(cells[layout.key].strip(" ") or cells[layout.key])
        )
        texts.append(
            separator.join(cells[first:] if is_last else [cells[n] for n in layout.numbers])
        )
    if layout.columns.are_lists:
        texts, separator = (
            [
                " ".join(
                    without_types(text).translate(_PUNCTUATION).replace(separator, " ").split()
                )
                for text in texts
            ],
            SPACES,
        )
    data = encode_word("\n".join([*(text.replace("\n", " ") for text in texts), ""]))
    data = data if separator == "," else data.replace(b",", b".")
    rows, spans = _by_kernel(data, len(texts), separator, False, layout.dim)
    for index in np.flatnonzero(spans[:, 1] < 0).tolist():
        cells = texts[index].rstrip(" \t" + separator).split(separator)
        rows[index] = _numbers(cells, layout.dim, f"{name}, line {batch[index].line}")
    return keys, rows


def _numbers(cells: list[str], dim: int, where: str) -> list[float]:
    """Those of a line that the kernel left."""
    if len(cells) != dim:
        raise _ragged(where, len(cells), dim)
    row = []
    for cell in (one.strip(' "[]') for one in cells):
        row.append(float(cell.replace(",", ".")) if is_number(cell) else np.nan)
        if not abs(row[-1]) <= _FLOAT32_MAX * (1 + 2**-25):
            raise WvError(f"{where}: {quoted(cell)} is not a finite number")
    return row


def _ragged(where: str, found: int, dim: int) -> WvError:
    return WvError(
        f"{where}: {max(0, found):,} numbers where {dim:,} were expected; the row is ragged, its "
        "key holds the separator, the file is cut off, or its header is wrong"
    )
