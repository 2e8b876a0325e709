from typing import Annotated

from typer import Argument, Option

from wordvec_cli.cli import options
from wordvec_cli.formats.names import TEXT_FORMATS, VectorFormat


def convert(
    file: Annotated[
        str, Argument(metavar="[FILE]", help="[default: standard input]", show_default=False)
    ] = "-",
    output: options.OutputPath = None,
    to: Annotated[VectorFormat, Option(help="The format to write.")] = "wv",
    quiet: options.Quiet = False,
) -> None:
    """Write vectors in another format."""
    from wordvec_cli.formats.files import load_vectors, write_vectors
    from wordvec_cli.streams.outputs import open_output

    with open_output(output, binary=to not in TEXT_FORMATS, sources=[file]) as destination:
        write_vectors(load_vectors(file, verify=True), destination, to)
