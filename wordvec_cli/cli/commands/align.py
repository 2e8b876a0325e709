from typing import Annotated

from typer import Argument, Option

from wordvec_cli.alignment.settings import AlignSettings, Method, Normalize
from wordvec_cli.cli import options
from wordvec_cli.core.parameters import DEFAULT_SEED


def align(
    source: Annotated[str, Argument(metavar="SOURCE", help="The vectors to map from.")],
    target: Annotated[str, Argument(metavar="TARGET", help="The vectors to map to.")],
    output: options.OutputPath = None,
    dictionary: Annotated[
        str | None, Option(metavar="FILE", help="Seeds: a word and its translation on each line.")
    ] = None,
    identical: Annotated[
        bool, Option("--identical", help="Seeds: the words and numerals that both spell alike.")
    ] = False,
    parallel: Annotated[
        tuple[str, str] | None,
        Option(metavar="SRC TGT", help="Seeds: two texts that match line for line."),
    ] = None,
    rows: Annotated[
        bool, Option("--rows", help="Seeds: SOURCE and TARGET match row for row.")
    ] = False,
    unsupervised: Annotated[bool, Option("--unsupervised", help="Use no seeds.")] = False,
    refine: Annotated[bool, Option("--refine", help="Grow the seeds by self-learning.")] = False,
    method: Annotated[
        Method | None, Option(help="[default: contrastive; procrustes with --normalize none]")
    ] = None,
    normalize: Annotated[
        Normalize | None,
        Option(
            help="center: length one, mean zero, length one. [default: center; none for --rows]"
        ),
    ] = None,
    encoding: options.Encoding = "utf-8",
    seed: options.Seed = DEFAULT_SEED,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Learn a map between two spaces, such as two languages'."""
    job = AlignSettings(
        dictionary,
        identical,
        parallel,
        rows,
        unsupervised,
        refine,
        method,
        normalize,
        encoding,
        seed,
    )
    from wordvec_cli.alignment import align as alignment
    from wordvec_cli.formats.files import load_vectors
    from wordvec_cli.formats.own.maps import write_map
    from wordvec_cli.streams.outputs import open_output

    sources = options.inputs(source, target, dictionary, *(parallel or ()))
    with open_output(output, binary=True, sources=sources) as destination:
        mapping = alignment.align(load_vectors(source), load_vectors(target), job, threads)
        write_map(mapping, destination)
