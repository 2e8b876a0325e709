from typing import Annotated, Literal

from typer import Argument, Option

from wordvec_cli.cli import options


def apply(
    map_path: Annotated[str, Argument(metavar="MAP", help="From `wv align` or `wv reduce`.")],
    vectors: options.VectorsFile = "-",
    output: options.OutputPath = None,
    side: Annotated[
        Literal["source", "target"], Option(help="Which of the map's spaces the vectors are in.")
    ] = "source",
    to: options.VectorFormat = None,
    labels: options.RowLabels = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Take vectors through a map."""
    from wordvec_cli.formats.files import load_vectors, open_vector_output
    from wordvec_cli.formats.own.maps import load_map
    from wordvec_cli.queries.mapping import apply_map

    with open_vector_output(output, to, options.inputs(map_path, vectors, labels)) as write:
        write(apply_map(load_map(map_path), load_vectors(vectors, labels), side, threads))
