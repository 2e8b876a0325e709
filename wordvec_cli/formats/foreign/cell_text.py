"""A matrix as `word context count` lines."""

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.counting.matrices import count_matrix
from wordvec_cli.counting.merging import share_vocabulary
from wordvec_cli.counting.settings import CountSettings
from wordvec_cli.formats.foreign.sparse import cell_lines
from wordvec_cli.formats.foreign.text_layout import are_cells, first_lines, is_binary
from wordvec_cli.formats.labels import Labels, check_keys
from wordvec_cli.streams.arrow import column_names
from wordvec_cli.streams.inputs import Input, OpenedPath
from wordvec_cli.streams.outputs import Output
from wordvec_cli.text.source import TextSource


def recognizes(source: Input) -> bool:
    if names := column_names(source):
        return names == ["word", "context", "count"]
    lines = [] if is_binary(source) else first_lines(source)
    return are_cells(lines) or lines[:1] == [b"word,context,count"]


def read(source: Input, labels: Labels) -> Matrix:
    """The lines are counted as `wv cooc --pairs` counts them."""
    labels.refuse(source.name)
    lines = TextSource([OpenedPath(source.name, source)], dialect=labels.dialect)
    return share_vocabulary(count_matrix(lines, CountSettings("pairs")))


def write(matrix: Matrix, output: Output) -> None:
    for side in (matrix.words, matrix.contexts):
        check_keys(side, b"\t\n\r", "TSV")
    output.write_all(
        cell_lines(matrix, matrix.words.encoded(), matrix.contexts.encoded(), b"%b\t%b\t%b\n")
    )
