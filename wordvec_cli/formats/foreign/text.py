"""Vectors as text. They are written in the shortest decimals that read back exactly."""

from functools import partial

from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.formats.foreign.rows import keyed_lines, row_blocks, spelled_rows
from wordvec_cli.formats.foreign.text_layout import are_cells, find_layout, first_lines, is_binary
from wordvec_cli.formats.labels import Labels, check_keys
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output


def recognizes(source: Input) -> bool:
    layout = None if is_binary(source) else find_layout(source)
    if layout is None or layout.declared_rows is not None:
        return layout is not None
    # A word and a whole number is a vocabulary. Three numbers are a cell if the first recurs.
    cells = [row[-1] for row in layout.table.records]
    is_vocabulary = layout.dim == 1 and not any("." in cell for cell in cells)
    return not (
        is_vocabulary
        or layout.columns.are_counts
        or (are_cells(first_lines(source)) and (layout.dim == 1 or layout.repeats_keys))
    )


def read(source: Input, labels: Labels) -> VectorSet:
    from wordvec_cli.formats.foreign.text_reader import read_text

    return read_text(source, labels)


def write_word2vec(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b" \n", "word2vec's format")
    output.write(b"%d %d\n" % (len(vectors.words), vectors.dim))
    output.write_all(keyed_lines(vectors, b" ", partial(spelled_rows, b" ")))


def write_glove(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b" \n", "GloVe's format")
    output.write_all(keyed_lines(vectors, b" ", partial(spelled_rows, b" ")))


def write_tsv(vectors: VectorSet, output: Output) -> None:
    check_keys(vectors.words, b"\t\n\r", "TSV")
    output.write_all(keyed_lines(vectors, b"\t", partial(spelled_rows, b"\t")))


def write_projector(vectors: VectorSet, output: Output) -> None:
    """TSV without keys, as TensorBoard's projector takes it."""
    output.write_all(
        b"\n".join(spelled_rows(b"\t", rows)) + b"\n" for _, rows in row_blocks(vectors)
    )
