"""word2vec's binary format: a header, then each key, a space and float32 numbers."""

import codecs
import re

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.rows import keyed_lines, keyed_vectors
from wordvec_cli.formats.foreign.text_layout import is_number
from wordvec_cli.formats.labels import Labels, check_keys
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_SAMPLE_BYTES = 4096
_START = re.compile(rb"[0-9]{1,18} ([0-9]{1,18}) ?\r?\n[^ ]* (.*)", re.DOTALL)
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def recognizes(source: Input) -> bool:
    match = _START.match(source.peek(_SAMPLE_BYTES))
    return match is not None and _is_binary_row(match[2], int(match[1]))


def _is_binary_row(data: bytes, dim: int) -> bool:
    first_line = data.partition(b"\n")[0].split()
    # The sample may end inside the last number.
    if len(first_line) > 1 and all(map(is_number, [*first_line[:-1], first_line[-1] + b"0"])):
        return False
    ends_like_text = not first_line or is_number(first_line[-1])
    if data[4 * dim : 4 * dim + 1] == b"\n" and not ends_like_text:
        return True
    row = data[: 4 * dim].partition(b"\n")[0] if len(first_line) == dim == 1 else data[: 4 * dim]
    try:
        codecs.getincrementaldecoder("utf-8")().decode(row)
    except UnicodeError:
        return True
    return bool(_NOT_TEXT.search(row if is_number(row) else data))


def read(source: Input, labels: Labels) -> VectorSet:
    labels.refuse(source.name)
    header = source.peek(64).partition(b"\n")[0]
    if len(header.split()) != 2 or not all(map(bytes.isdigit, header.split())):
        raise WvError(f"{source.name}: word2vec's format starts with its rows and dimensions")
    count, dim = map(int, header.split())
    data, size = source.whole()[len(header) + 1 :], 4 * dim
    if not 0 < size < min(len(data), 2**31):
        raise WvError(
            f"{source.name}: the header says {dim:,} dimensions, which the file cannot hold"
        )
    # The C tool ends each row with a line feed, and gensim does not. The second branch takes
    # whatever is left, so that a broken tail is neither skipped nor searched.
    entries = re.compile(rb"(\n?+[^ ]*+ ).{%d}|.+" % size, re.DOTALL).findall(data)
    if not entries[-1]:
        entries.pop()
    ends = np.cumsum(np.fromiter(map(len, entries), np.int64, len(entries)) + size)
    rest = data[ends[-1] if entries else 0 :]
    if len(rest) > 2 or bytes(rest).strip():
        raise WvError(
            f"{source.name}: the file is cut off in row {len(entries) + 1:,} of {count:,}, or its "
            f"header's {dim:,} dimensions are wrong"
        )
    if len(entries) != count:
        raise WvError(
            f"{source.name}: the header promises {count:,} rows, but the file has "
            f"{len(entries):,}; it is cut off, or the header is wrong"
        )
    keys = (b" " + b"".join(entries)).replace(b" \n", b" ").split(b" ")[1:-1]
    matrix = sliding_window_view(np.frombuffer(data, np.uint8), size)[ends - size].view("<f4")
    return keyed_vectors(keys, matrix, source.name)


def write(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b" \n", "word2vec's format")
    output.write(b"%d %d\n" % (len(vectors.words), vectors.dim))
    output.write_all(keyed_lines(vectors, b" ", lambda rows: map(np.ndarray.tobytes, rows)))
