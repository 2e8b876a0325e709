from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import counting as api
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath


@command(api.merge)
def merge(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Vocabularies, or matrices.")],
    output: OutputPath = "-",
    **options: Any,
) -> None:
    """Add up the vocabularies or matrices of shards."""
    api.merge(*files, output=output, **options)
