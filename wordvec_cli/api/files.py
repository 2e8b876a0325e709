"""Reading, writing, converting and describing files."""

from typing import Annotated, Any

from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import as_file
from wordvec_cli.api.vectors import Vectors, wrap
from wordvec_cli.conversion.shrinking import Contexts
from wordvec_cli.core.maps import Map, Side
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.storage import Dtype
from wordvec_cli.errors import WvError
from wordvec_cli.formats import writing
from wordvec_cli.formats.files import open_known
from wordvec_cli.formats.labels import Labels
from wordvec_cli.formats.names import check_map_name
from wordvec_cli.formats.own import maps
from wordvec_cli.formats.registry import readable, writable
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
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.streams.tables import Dialect

_FORMATS_HELP = (
    f"For vectors: {', '.join(writable('vectors'))}. For a matrix: {', '.join(writable('matrix'))}."
)
FromFormat = Annotated[
    str | None,
    Option(
        f"Read it as this: {', '.join(readable())}.",
        metavar="FORMAT",
        choices=readable(),
        flags=("--from",),
        default="by content",
    ),
]


@public
def load(path: PathLike, labels: FileOrItems | None = None) -> Vectors:
    """Open vectors in any format that wv reads. A .wv file is mapped, not read."""
    return wrap(parts_of(path, labels))


@public
def save(vectors: Vectors | Matrix, path: PathLike, to: str | None = None) -> None:
    """Write vectors or a matrix in the format `to`, or in the one that the file's name asks for."""
    writing.save(vectors if isinstance(vectors, Matrix) else parts_of(vectors), path, to)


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
    check_map_name(path)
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
    from_format: FromFormat = None,
    dtype: Annotated[Dtype | None, Option("How to store each number.")] = None,
    top: Top = None,
    words: Words = None,
    contexts: Annotated[
        Contexts | None, Option("Leave the context vectors out, or write only them.")
    ] = None,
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

    if from_format and isinstance(source, Vectors | Matrix | Map):
        raise does_not_apply("from", "what is open already")
    job = conversion.Conversion(
        to,
        from_format,
        dtype,
        top,
        as_file(words, "words"),
        contexts,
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
    from_format: FromFormat = None,
    labels: RowLabels = None,
    context_labels: ColumnLabels = None,
    separator: Separator = None,
    header: Header = None,
) -> dict[str, Any]:
    """What a file is and how it was made, as `wv info --json` gives it."""
    from wordvec_cli.conversion.describe import describe

    given = _labels(labels, context_labels, Dialect(separator, header))
    return describe(path, given, verify, from_format)


def _labels(rows: FileOrItems | None, columns: FileOrItems | None, dialect: Dialect) -> Labels:
    return Labels(as_file(rows, "labels"), as_file(columns, "context_labels"), dialect)
