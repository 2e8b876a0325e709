"""Telling what a file is from its first bytes, whatever its name."""

import codecs
import re
import struct
from typing import Literal

from wordvec_cli.formats.container import is_container
from wordvec_cli.formats.text_layout import find_layout, first_lines, is_number
from wordvec_cli.streams.inputs import Input

Detected = Literal[
    "container",
    "npy",
    "zip",
    "mtx",
    "fasttext",
    "word2vec-bin",
    "vector-text",
    "cell-text",
    "glove-records",
    "other",
]
FASTTEXT_MAGIC = struct.pack("<i", 793712314)
MATRIX_MARKET = b"%%MatrixMarket"
_SIGNATURES: dict[bytes, Detected] = {
    b"\x93NUMPY": "npy",
    b"PK\x03\x04": "zip",
    MATRIX_MARKET: "mtx",
    FASTTEXT_MAGIC: "fasttext",
}
_SAMPLE_BYTES = 4096
_WORD2VEC_START = re.compile(rb"[0-9]{1,18} ([0-9]{1,18}) ?\r?\n[^ ]* (.*)", re.DOTALL)
_FRACTION = re.compile(rb"[ \t]-?[0-9]*\.[0-9]+(e-?[0-9]+)?\s*$")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def detect(source: Input) -> Detected:
    start = source.peek(_SAMPLE_BYTES)
    for signature, name in _SIGNATURES.items():
        if start.startswith(signature):
            return name
    if is_container(source):
        return "container"
    if (match := _WORD2VEC_START.match(start)) and _is_binary_row(match[2], int(match[1])):
        return "word2vec-bin"
    if b"\0" in start:
        return _headerless(start)
    lines = first_lines(source)
    layout = find_layout(lines)
    if layout is not None and layout.declared_rows is not None:
        return "vector-text"
    # A word and a whole number is a vocabulary. Two words and a number are a cell, and so are three
    # numbers if the first recurs.
    cells = [line.rstrip(b"\r").split(b"\t") for line in lines[1:] or lines if line.strip()]
    has_fraction = any(_FRACTION.search(line) for line in lines)
    is_triples = bool(cells) and all(len(row) == 3 and is_number(row[2]) for row in cells)
    if (
        layout is not None
        and (layout.dim > 1 or has_fraction)
        and not (is_triples and layout.has_keys and layout.repeats_keys)
    ):
        return "vector-text"
    return "cell-text" if is_triples else "other"


def _is_binary_row(data: bytes, dim: int) -> bool:
    first_line = data.partition(b"\n")[0].split()
    # The sample may end inside the last number.
    if len(first_line) > 1 and all(map(is_number, [*first_line[:-1], first_line[-1] + b"0"])):
        return False
    row = data[: 4 * dim].partition(b"\n")[0] if len(first_line) == dim == 1 else data[: 4 * dim]
    try:
        codecs.getincrementaldecoder("utf-8")().decode(row)
    except UnicodeError:
        return True
    return bool(_NOT_TEXT.search(row if is_number(row) else data))


def _headerless(start: bytes) -> Detected:
    """The oldest fastText files, and GloVe's records, start with numbers and no signature."""
    if len(start) >= 48:
        dim, *_, loss, model, buckets, shortest, longest, _ = struct.unpack_from("<12i", start)
        if dim > 0 and 1 <= loss <= 3 and 1 <= model <= 3 and min(buckets, shortest, longest) >= 0:
            return "fasttext"
    if len(start) >= 16:
        word, context, count = struct.unpack_from("<2id", start)
        if 0 <= min(word, context) <= max(word, context) < 1 << 28 and not 0 < abs(count) < 1e-100:
            return "glove-records"
    return "other"
