from typing import Annotated, Literal

from typer import Argument, Option

from wordvec_cli.cli import options
from wordvec_cli.core.parameters import DEFAULT_SEED
from wordvec_cli.errors import UsageError
from wordvec_cli.plotting.settings import Picture, PlotSettings, picture_for


def plot(
    vectors: Annotated[
        list[str] | None,
        Argument(metavar="[VECTORS]...", help="Files of one space. [default: standard input]"),
    ] = None,
    output: options.OutputPath = None,
    to: Annotated[Picture | None, Option(help="[default: by the name of -o, or html]")] = None,
    top: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Draw the first N words. [default: 2000; svg and png 300]"),
    ] = None,
    words: Annotated[str | None, Option(metavar="FILE", help="Draw the words of a list.")] = None,
    arrows: Annotated[
        str | None, Option(metavar="FILE", help="Draw an arrow for each line of two words.")
    ] = None,
    method: Annotated[
        Literal["pca", "tsne"] | None,
        Option(help="[default: tsne; pca with --arrows, or under 50 words]"),
    ] = None,
    color: Annotated[
        Literal["cluster", "file"] | None, Option(help="[default: file, if there are several]")
    ] = None,
    clusters: Annotated[
        int | None, Option(min=1, max=1000, metavar="N", help="How many. [default: up to 12]")
    ] = None,
    labels: options.RowLabels = None,
    seed: options.Seed = DEFAULT_SEED,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Draw words: a page to explore, or a figure to print."""
    from wordvec_cli.formats.files import load_vectors
    from wordvec_cli.plotting import plot as plotting
    from wordvec_cli.streams.outputs import open_output

    paths = vectors or ["-"]
    if labels and len(paths) > 1:
        raise UsageError("--labels names the rows of one file; `wv convert` stores them in a .wv")
    job = PlotSettings(to or picture_for(output), top, words, arrows, method, color, clusters, seed)
    sources = options.inputs(*paths, words, arrows, labels)
    with open_output(output, binary=True, sources=sources) as destination:
        destination.write(
            plotting.plot([load_vectors(path, labels) for path in paths], job, threads)
        )
