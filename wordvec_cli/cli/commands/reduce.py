from contextlib import ExitStack
from typing import Annotated

from typer import Option

from wordvec_cli.cli import options
from wordvec_cli.core.parameters import DEFAULT_SEED
from wordvec_cli.errors import UsageError
from wordvec_cli.reduction.settings import Method, ReduceSettings, Variant


def reduce(
    vectors: options.VectorsFile = "-",
    output: options.OutputPath = None,
    method: Annotated[Method, Option(help="How to reduce.")] = "pca",
    dim: Annotated[
        int | None, Option(metavar="N", help="Dimensions to keep. [default: 2 for lle and tsne]")
    ] = None,
    variance: Annotated[
        float | None, Option(metavar="SHARE", help="pca: keep this share instead, such as 0.9.")
    ] = None,
    whiten: Annotated[
        bool, Option("--whiten", help="pca: give every dimension a variance of one.")
    ] = False,
    remove_top: Annotated[
        int | None, Option(metavar="N", help="pca: drop the N strongest directions first.")
    ] = None,
    variant: Annotated[Variant | None, Option(help="autoencoder. [default: plain]")] = None,
    strength: Annotated[
        float | None,
        Option(metavar="X", help="autoencoder: the variant's. [default: 0.1; denoising 0.3]"),
    ] = None,
    hidden: Annotated[
        int | None, Option(metavar="N", help="autoencoder: hidden units. [default: by the sizes]")
    ] = None,
    steps: Annotated[
        int | None, Option(metavar="N", help="autoencoder: batches to train on. [default: 2000]")
    ] = None,
    neighbors: Annotated[
        int | None,
        Option(metavar="N", help="lle: neighbours a word. [default: 12, or twice --dim]"),
    ] = None,
    perplexity: Annotated[
        float | None,
        Option(metavar="X", help="tsne: about how many neighbours count. [default: 30]"),
    ] = None,
    top: options.Top = None,
    words: options.Words = None,
    save_map: Annotated[
        str | None, Option(metavar="FILE", help="Keep the PCA or the encoder, for `wv apply`.")
    ] = None,
    to: options.VectorFormat = None,
    labels: options.RowLabels = None,
    seed: options.Seed = DEFAULT_SEED,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Give vectors fewer dimensions, and say what that lost."""
    job = ReduceSettings(
        method,
        dim,
        variance,
        whiten or None,
        remove_top,
        variant,
        strength,
        hidden,
        steps,
        neighbors,
        perplexity,
        seed,
    )
    if save_map and not job.has_map:
        raise UsageError(f"--save-map does not apply to --method {method}, which learns no map")

    from wordvec_cli.conversion.shrinking import shrink
    from wordvec_cli.formats.files import load_vectors, open_vector_output
    from wordvec_cli.formats.own.maps import write_map
    from wordvec_cli.reduction import reduce as reduction
    from wordvec_cli.streams.outputs import check_distinct_outputs, open_output

    sources = options.inputs(vectors, words, labels)
    check_distinct_outputs(output or "-", save_map)
    with ExitStack() as stack:
        kept = save_map and stack.enter_context(open_output(save_map, binary=True, sources=sources))
        write = stack.enter_context(open_vector_output(output, to, sources))
        reduced, mapping = reduction.reduce(
            shrink(load_vectors(vectors, labels), words, top), job, threads
        )
        if kept and mapping:
            write_map(mapping, kept)
        write(reduced)
