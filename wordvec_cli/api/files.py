"""Reading, writing, converting and describing files."""

from typing import Annotated, Any

from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import as_file
from wordvec_cli.api.vectors import Vectors, wrap
from wordvec_cli.core.maps import Map, Side
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.storage import Dtype
from wordvec_cli.errors import WvError
from wordvec_cli.formats.files import open_known, write_content
from wordvec_cli.formats.labels import Labels
from wordvec_cli.formats.own import maps
from wordvec_cli.formats.registry import format_for, writable
from wordvec_cli.options.common import (
    ColumnLabels,
    FileOrItems,
    Header,
    Output,
    RowLabels,
    Separator,
    Top,
    Words,
)
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.streams.tables import Dialect

_FORMATS_HELP = (
    f"For vectors: {', '.join(writable('vectors'))}. For a matrix: {', '.join(writable('matrix'))}."
)


@public
def load(path: PathLike, labels: FileOrItems | None = None) -> Vectors:
    """Open vectors in any format that wv reads. A .wv file is mapped, not read."""
    return wrap(parts_of(path, labels))


@public
def save(vectors: Vectors | Matrix, path: PathLike, to: str | None = None) -> None:
    """Write vectors or a matrix in the format `to`, or in the one that the file's name asks for."""
    with open_output(path) as output:
        content = vectors if isinstance(vectors, Matrix) else parts_of(vectors)
        write_content(content, output, to or format_for(path))


@public
def load_matrix(
    path: PathLike, *, labels: RowLabels = None, context_labels: ColumnLabels = None
) -> Matrix:
    """Open a matrix of counts in any format that wv reads."""
    with open_known(path) as found:
        content = found.read(_labels(labels, context_labels, Dialect()))
    if not isinstance(content, Matrix):
        raise WvError(f"{content.name} holds no matrix of counts; `wv cooc` makes one")
    return content


@public
def load_map(path: PathLike) -> Map:
    """Open a map that `align` or `reduce` made."""
    return maps.load_map(path)


@public
def save_map(mapping: Map, path: PathLike) -> None:
    """Write a map."""
    with open_output(path, binary=True) as output:
        maps.write_map(mapping, output)


@public
def convert(
    source: Vectors | Matrix | Map | PathLike,
    output: Output = None,
    *,
    to: Annotated[
        str | None,
        Option(
            _FORMATS_HELP, metavar="FORMAT", choices=writable(), default="by the name of -o, or wv"
        ),
    ] = None,
    dtype: Annotated[Dtype | None, Option("How to store each number.")] = None,
    top: Top = None,
    words: Words = None,
    side: Annotated[
        Side | None, Option("Which of a map's matrices to write.", default="source")
    ] = None,
    labels: RowLabels = None,
    context_labels: ColumnLabels = None,
    separator: Separator = None,
    header: Header = None,
    save_labels: Annotated[PathLike | None, Option("Write the rows' names here.")] = None,
    save_context_labels: Annotated[
        PathLike | None, Option("Write a matrix's column names here.")
    ] = None,
) -> Vectors | Matrix:
    """Keep some of the words, change the type of the numbers, or write another format."""
    from wordvec_cli.conversion import convert as conversion

    job = conversion.Conversion(
        to or format_for(output),
        dtype,
        top,
        as_file(words, "words"),
        _labels(labels, context_labels, Dialect(separator, header)),
        Labels(save_labels, save_context_labels),
        side,
    )
    content = parts_of(source, labels) if isinstance(source, Vectors) else source
    result = conversion.convert(content, output, job)
    return result if isinstance(result, Matrix) else wrap(result)


@public
def info(
    path: PathLike,
    *,
    verify: Annotated[bool, Option("Read it all and check its digest.")] = False,
    labels: RowLabels = None,
    context_labels: ColumnLabels = None,
    separator: Separator = None,
    header: Header = None,
) -> dict[str, Any]:
    """What a file is and how it was made, as `wv info --json` gives it."""
    from wordvec_cli.conversion.describe import describe

    return describe(path, _labels(labels, context_labels, Dialect(separator, header)), verify)


def _labels(rows: FileOrItems | None, columns: FileOrItems | None, dialect: Dialect) -> Labels:
    return Labels(as_file(rows, "labels"), as_file(columns, "context_labels"), dialect)
