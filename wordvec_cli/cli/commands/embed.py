from typing import Annotated, Literal

from typer import Option

from wordvec_cli.cli import options
from wordvec_cli.errors import UsageError
from wordvec_cli.formats.registry import format_for


def embed(
    texts: options.Texts = None,
    vectors: options.VectorsPath = None,
    output: options.OutputPath = None,
    to: Annotated[
        Literal["tsv", "npy", "wv"] | None, Option(help="[default: by the name of -o, or tsv]")
    ] = None,
    weighting: Annotated[
        Literal["mean", "sif"], Option(help="sif gives frequent words less weight.")
    ] = "mean",
    labels: options.RowLabels = None,
    tokenize: options.TokenizeAsTrained = False,
    keep_case: options.KeepCase = False,
    column: options.Column = None,
    id_column: options.IdColumn = None,
    per_file: options.PerFile = False,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Give each line a vector: the mean of its words' vectors.

    In TSV a row starts with its document's id, if --id-column or --per-file gives it one.
    """
    from wordvec_cli.formats.files import load_vectors, write_content
    from wordvec_cli.queries import embedding
    from wordvec_cli.streams.outputs import open_output

    path, form = options.vectors_path(vectors), to or format_for(output, "tsv")
    if form not in ("tsv", "npy", "wv"):
        form = "tsv"
    source = options.text_source(texts, encoding, column, per_file, tokenize, keep_case, id_column)
    sources = options.inputs(path, labels, *source.files)
    with open_output(output, binary=form != "tsv", sources=sources) as destination:
        model = load_vectors(path, labels)
        if keep_case and model.tokenizer.cuts_text:
            raise UsageError(f"--keep-case does not apply: {model.name} has its own tokeniser")
        lines = embedding.embed(model, source, weighting, threads)
        is_bare = form == "tsv" and not (id_column or per_file)
        write_content(lines, destination, "projector" if is_bare else form)
