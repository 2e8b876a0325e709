from typing import Any

from wordvec_cli.api import spaces as api
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, VectorsFile


@command(api.reduce)
def reduce(vectors: VectorsFile = "-", output: OutputPath = "-", **options: Any) -> None:
    """Give vectors fewer dimensions, and say what that lost."""
    api.reduce(vectors, output=output, **options)
