from typing import Annotated, Literal

from typer import Argument, Option

from wordvec_cli.cli import options
from wordvec_cli.formats.registry import format_for, writable


def convert(
    file: Annotated[
        str | None, Argument(metavar="[FILE]", help="[default: standard input]")
    ] = None,
    output: options.OutputPath = None,
    to: Annotated[
        Literal[tuple(writable())] | None,  # type: ignore[valid-type]
        Option(
            metavar="FORMAT",
            help="For vectors: wv, word2vec, word2vec-bin, glove, fasttext, npy, projector or tsv. "
            "For a matrix: wv, npz, mtx, tsv or glove. [default: by the name of -o, or wv]",
        ),
    ] = None,
    dtype: Annotated[
        Literal["float32", "float16", "int8"] | None, Option(help="How to store each number.")
    ] = None,
    top: options.Top = None,
    words: options.Words = None,
    side: Annotated[
        Literal["source", "target"] | None,
        Option(help="Which of a map's matrices to write. [default: source]"),
    ] = None,
    labels: options.RowLabels = None,
    context_labels: options.ColumnLabels = None,
    save_labels: Annotated[
        str | None, Option(metavar="FILE", help="Write the rows' names here.")
    ] = None,
    save_context_labels: Annotated[
        str | None, Option(metavar="FILE", help="Write a matrix's column names here.")
    ] = None,
    quiet: options.Quiet = False,
) -> None:
    """Write vectors or a matrix in another format."""
    from wordvec_cli.conversion import convert as conversion
    from wordvec_cli.formats.labels import Labels

    options.inputs(file or "-", words, labels, context_labels)
    job = conversion.Conversion(
        to or format_for(output),
        dtype,
        top,
        words,
        Labels(labels, context_labels),
        Labels(save_labels, save_context_labels),
        side,
    )
    conversion.convert(file or "-", output, job)
