import os
import sys
from typing import Annotated, Any

from wordvec_cli.api import training as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import DEFAULT_VECTORS, Texts
from wordvec_cli.errors import UsageError
from wordvec_cli.options.option import Option


@command(api.train)
def train(
    texts: Texts = None,
    output: Annotated[
        str | None,
        Option(
            "Write here.",
            metavar="PATH",
            flags=("-o", "--output"),
            default="standard output; ./vectors.wv on a terminal",
        ),
    ] = None,
    **options: Any,
) -> None:
    """Learn vectors from text, item sequences, pairs or a matrix."""
    api.train(Files(texts), output=_destination(output), **options)


def _destination(output: str | None) -> str:
    if output is None and sys.stdout.isatty():
        if os.path.exists(DEFAULT_VECTORS):
            raise UsageError(f"{DEFAULT_VECTORS} exists; name it, or another file, with -o")
        output = DEFAULT_VECTORS
    return "-" if output is None else output
