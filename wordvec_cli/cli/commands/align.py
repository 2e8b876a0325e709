from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import spaces as api
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath


@command(api.align)
def align(
    source: Annotated[str, Argument(metavar="SOURCE", help="The vectors to map from.")],
    target: Annotated[str, Argument(metavar="TARGET", help="The vectors to map to.")],
    output: OutputPath = "-",
    **options: Any,
) -> None:
    """Learn a map between two spaces, such as two languages'."""
    api.align(source, target, output=output, **options)
