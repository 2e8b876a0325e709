"""Matrix Market files.

SciPy's parser is fast, but it stops reading a line where it stops understanding it, and crashes on
a last line with no end. So it gets only a header that wv wrote, and lines that wv has checked.
"""

import io
import re
from typing import NamedTuple

import scipy.io
import scipy.sparse

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vocabulary import Vocabulary, decode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.foreign.sparse import LIBRARY_ERRORS, cell_lines, labelled_matrix
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output
from wordvec_cli.streams.signatures import START_BYTES

_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*%%?MatrixMarket(?P<kind>.*)\n(?:\s*+%.*\n)*+\s*+(?P<sizes>.+)\n?",
    re.IGNORECASE,
)
_KIND = re.compile(
    rb"\s+matrix\s+(coordinate|array)\s+(real|double|(?:unsigned-)?integer|pattern)"
    rb"\s+(general|symmetric)\s*"
)
_ID = rb"[0-9]++"
_NUMBER = (
    rb"(?:[-+]?+(?:(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[ed][-+]?+[0-9]++)?+|nan|inf(?:inity)?))"
)
_USUAL_NUMBER = rb"[0-9]++\.?+[0-9]*+(?:[eE]-?+[0-9]++)?+"
_FIELDS = {
    "a row, a column and a number": [_ID, _ID, _NUMBER],
    "a row and a column alone, since the header says pattern": [_ID, _ID],
    "one number": [_NUMBER],
}
# Fortran writes 1.5D+02.
_FOR_SCIPY = bytes.maketrans(b"dD\t\r", b"ee  "), b"+"
_SHORTEST_ENTRY = 2
_LARGEST_SIZE = 2**31 - 1


class _Header(NamedTuple):
    text: bytes
    """For SciPy, with as many lines as the file's, so that its messages name the right one."""
    expected: str
    entries: int
    end: int


def read(source: Input, labels: Labels) -> Matrix:
    name, stored = source.name, source.whole()
    if re.search(rb"\r[^\n]", stored[:START_BYTES]):
        stored = memoryview(bytes(stored).replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    header = _header(stored, name)
    data = b"".join([header.text, stored[header.end :], b"\n"])
    # SciPy allocates for what the header says.
    if header.entries * _SHORTEST_ENTRY > len(data):
        raise WvError(
            f"{name}: its header promises {header.entries:,} entries, more than it can hold; "
            "it is cut off, or the header is wrong"
        )
    try:
        cells = scipy.io.mmread(io.BytesIO(_checked(data, header, name)), spmatrix=False)
    except LIBRARY_ERRORS as error:
        raise WvError(f"{name}: not a sound Matrix Market file: {error}") from None
    del data, stored
    return labelled_matrix(scipy.sparse.coo_array(cells), labels, name)


def _header(data: memoryview, name: str) -> _Header:
    if (found := _HEADER.match(data)) is None:
        raise WvError(f"{name}: this Matrix Market file is cut off before its sizes")
    kind = _KIND.fullmatch(found["kind"].lower())
    if kind is None or kind.group(1, 2) == (b"array", b"pattern"):
        raise WvError(
            f"{name}: it is Matrix Market's {quoted(decode_word(found['kind'].strip()), 60)}; "
            "counts are a real, integer or pattern matrix that is general or symmetric"
        )
    layout, field, symmetry = kind.groups()
    is_sparse, line = layout == b"coordinate", found[0].rstrip().count(b"\n") + 1
    sizes = [int(one) if one.isdigit() and len(one) < 19 else -1 for one in found["sizes"].split()]
    if len(sizes) != 2 + is_sparse or min(sizes) < 0 or max(sizes[:2]) > _LARGEST_SIZE:
        raise WvError(
            f"{name}, line {line}: expected the numbers of rows and columns, each at most "
            f"{_LARGEST_SIZE:,}{', and that of entries' * is_sparse}"
        )
    height, width = sizes[:2]
    if symmetry == b"symmetric" and height != width:
        raise WvError(f"{name}, line {line}: a symmetric matrix cannot be {height:,} x {width:,}")
    if not min(sizes):
        raise WvError(f"{name}: it holds no counts")
    full = height * (height + 1) // 2 if symmetry == b"symmetric" else height * width
    with_values, pattern, dense = _FIELDS
    # As reals, numbers that the file wrongly calls integers are read whole.
    field = field if field == b"pattern" else b"real"
    text = b"%%%%MatrixMarket matrix %b %b %b\n" % (layout, field, symmetry) + b"%\n" * (line - 2)
    return _Header(
        text + b" ".join(b"%d" % size for size in sizes) + b"\n",
        dense if not is_sparse else pattern if field == b"pattern" else with_values,
        sizes[2] if is_sparse else full,
        found.end(),
    )


def _checked(data: bytes, header: _Header, name: str) -> bytes:
    """The usual spelling is quicker to match, and needs no rewriting."""
    fields, start = _FIELDS[header.expected], len(header.text)
    usual = b" ".join(fields).replace(_NUMBER, _USUAL_NUMBER)
    if (end := _end_of_lines(usual, data, start)) >= len(data) - 1:
        return data
    loose = rb"(?i:[ \t]*+(?:%b)?[ \t\r]*+)" % rb"[ \t]++".join(fields)
    if (end := _end_of_lines(loose, data, end)) == len(data):
        return header.text + data[start:].translate(*_FOR_SCIPY)
    line, bad = data.count(b"\n", 0, end) + 1, decode_word(data[end : data.index(b"\n", end)])
    raise WvError(f"{name}, line {line}: expected {header.expected}, not {quoted(bad.strip())}")


def _end_of_lines(pattern: bytes, data: bytes, start: int) -> int:
    found = re.compile(rb"(?:%b\n)*+" % pattern).match(data, start)
    return found.end() if found else start


def write(matrix: Matrix, output: Output) -> None:
    shape = len(matrix.words), len(matrix.contexts)
    output.write(
        b"%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n" % (*shape, len(matrix.cells))
    )
    rows, columns = (Vocabulary.numbered(size, 1).encoded() for size in shape)
    output.write_all(cell_lines(matrix, rows, columns, b"%b %b %b\n"))
