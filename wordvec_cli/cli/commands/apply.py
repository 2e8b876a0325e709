from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import spaces as api
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, VectorsFile


@command(api.apply)
def apply(
    map_path: Annotated[str, Argument(metavar="MAP", help="From `wv align` or `wv reduce`.")],
    vectors: VectorsFile = "-",
    output: OutputPath = "-",
    **options: Any,
) -> None:
    """Take vectors through a map."""
    api.apply(map_path, vectors, output=output, **options)
