from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import files as api
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath


@command(api.convert)
def convert(
    file: Annotated[
        str | None, Argument(metavar="[FILE]", help="[default: standard input]")
    ] = None,
    output: OutputPath = "-",
    **options: Any,
) -> None:
    """Write vectors or a matrix in another format."""
    api.convert(file or "-", output, **options)
