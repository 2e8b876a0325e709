"""Matrix Market files."""

import io

import scipy.io
import scipy.sparse

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.sparse import LIBRARY_ERRORS, cell_lines, labelled_matrix
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_SHORTEST_ENTRY = 2


def read(source: Input, labels: Labels) -> Matrix:
    data = bytes(source.whole())
    try:
        entries = scipy.io.mminfo(io.BytesIO(data))[2]
        if entries * _SHORTEST_ENTRY > 2 * len(data):
            raise ValueError(f"its header promises {entries:,} entries, more than it can hold")
        cells = scipy.sparse.coo_array(scipy.io.mmread(io.BytesIO(data)))
    except LIBRARY_ERRORS as error:
        raise WvError(f"{source.name}: not a sound Matrix Market file: {error}") from None
    return labelled_matrix(cells, labels, source.name)


def write(matrix: Matrix, output: Output) -> None:
    shape = len(matrix.words), len(matrix.contexts)
    output.write(
        b"%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n" % (*shape, len(matrix.cells))
    )
    rows, columns = (Vocabulary.numbered(size, 1).encoded() for size in shape)
    output.write_all(cell_lines(matrix, rows, columns, b"%b %b %b\n"))
