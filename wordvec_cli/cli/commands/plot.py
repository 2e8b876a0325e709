from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import pictures as api
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath


@command(api.plot)
def plot(
    vectors: Annotated[
        list[str] | None,
        Argument(metavar="[VECTORS]...", help="Files of one space. [default: standard input]"),
    ] = None,
    output: OutputPath = "-",
    **options: Any,
) -> None:
    """Draw words: a page to explore, or a figure to print."""
    api.plot(*(vectors or ["-"]), output=output, **options)
