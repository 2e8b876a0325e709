"""Writing vectors as text, in the shortest decimals that read back exactly."""

from functools import partial

import orjson

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.formats.foreign import keyed_lines, row_blocks
from wordvec_cli.formats.labels import check_keys
from wordvec_cli.streams.outputs import Output


def _spell(separator: bytes, rows: Floats) -> list[bytes]:
    # orjson prints numbers many times faster than numpy or Python.
    text = orjson.dumps(rows, option=orjson.OPT_SERIALIZE_NUMPY)
    return text[2:-2].replace(b",", separator).split(b"]%b[" % separator)


def write_word2vec(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b" \n", "word2vec's format")
    output.write(b"%d %d\n" % (len(vectors.words), vectors.dim))
    output.write_all(keyed_lines(vectors, b" ", partial(_spell, b" ")))


def write_glove(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b" \n", "GloVe's format")
    output.write_all(keyed_lines(vectors, b" ", partial(_spell, b" ")))


def write_tsv(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b"\t\n\r", "TSV")
    output.write_all(keyed_lines(vectors, b"\t", partial(_spell, b"\t")))


def write_numbers(vectors: VectorSet, output: Output) -> None:
    """TSV without keys, as TensorBoard's projector takes it."""
    output.write_all(b"\n".join(_spell(b"\t", rows)) + b"\n" for _, rows in row_blocks(vectors))
