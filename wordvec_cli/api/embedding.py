"""A vector for each line of a text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal, Unpack

from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.core.arrays import Floats
from wordvec_cli.errors import UsageError
from wordvec_cli.formats.names import format_for, split_name
from wordvec_cli.formats.registry import SINGLE_FILES, format_named
from wordvec_cli.formats.writing import Destination, open_destination
from wordvec_cli.options.common import FileOrItems, Output, RowLabels, Threads
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.tokenizers.options import SET_BY_VECTORS

if TYPE_CHECKING:
    from wordvec_cli.api.vectors import Vectors
    from wordvec_cli.queries.embedding import Embedding


@public(without=SET_BY_VECTORS)
def embed(
    vectors: "Vectors | PathLike",
    text: FileOrItems,
    *,
    output: Output = None,
    to: Annotated[
        str | None,
        Option(
            "As for `wv convert`.",
            metavar="FORMAT",
            choices=SINGLE_FILES,
            default="by the name of -o, or tsv",
        ),
    ] = None,
    weighting: Annotated[
        Literal["mean", "sif"], Option("sif gives frequent words less weight.")
    ] = "mean",
    labels: RowLabels = None,
    threads: Threads = None,
    **options: Unpack[TextOptions],
) -> Floats:
    """A matrix with a row for each line: the mean of its words' vectors.

    The text is tokenised as the vectors' own was. A line with no known word gets zeros, but a
    whole text without one is an error.
    """
    with _embedding(vectors, text, output, to, weighting, labels, threads, options) as job:
        embedding, destination = job
        destination.write(lines := embedding.whole())
    return lines.storage.matrix


def write_embedded(
    vectors: PathLike,
    text: FileOrItems,
    output: PathLike,
    to: str | None = None,
    weighting: Literal["mean", "sif"] = "mean",
    labels: RowLabels = None,
    threads: int | None = None,
    **options: Unpack[TextOptions],
) -> None:
    """`embed` with no matrix to return, so that a .npy of any size is written as it comes."""
    from wordvec_cli.formats.foreign import npy

    with _embedding(vectors, text, output, to, weighting, labels, threads, options) as job:
        embedding, destination = job
        if destination.format.name == "npy" and destination.output:
            npy.write_blocks(embedding.blocks(), embedding.shape, destination.output)
        else:
            destination.write(embedding.whole())


@contextmanager
def _embedding(
    vectors: "Vectors | PathLike",
    text: FileOrItems,
    output: PathLike | None,
    to: str | None,
    weighting: Literal["mean", "sif"],
    labels: RowLabels,
    threads: int | None,
    options: TextOptions,
) -> Iterator[tuple["Embedding", Destination]]:
    from wordvec_cli.api.corpora import text_source
    from wordvec_cli.queries.embedding import Embedding

    source = text_source(text, options, is_line_for_line=True)
    has_ids = "id_column" in options or "per_file" in options
    # Lines are no words, so .txt means plain rows here, and not word2vec's format.
    is_txt = output is not None and split_name(output)[1] == "txt"
    form = format_for(output, "vectors", to or ("tsv" if is_txt else None), default="tsv")
    if form.name == "tsv" and not has_ids:
        form = format_named("projector", "vectors")
    sources = input_paths(vectors, labels, *source.inputs)
    with open_destination(output, form, sources, has_words=has_ids) as destination:
        parts = parts_of(vectors, labels)
        if "keep_case" in options and parts.tokenizer.cuts_text:
            raise UsageError(f"--keep-case does not apply: {parts.name} has its own tokeniser")
        embedding = Embedding(parts, source, weighting, threads)
        yield embedding, destination
    embedding.note_coverage()
