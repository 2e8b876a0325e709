"""word2vec's binary format: a header, then each key, a space and float32 numbers."""

import re

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign import keyed_lines, keyed_vectors
from wordvec_cli.formats.labels import Labels, check_keys
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output


def read_binary(source: Input, labels: Labels) -> VectorSet:
    labels.refuse(source.name)
    header = source.peek(64).partition(b"\n")[0]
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


def write_binary(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b" \n", "word2vec's format")
    output.write(b"%d %d\n" % (len(vectors.words), vectors.dim))
    output.write_all(keyed_lines(vectors, b" ", lambda rows: map(np.ndarray.tobytes, rows)))
