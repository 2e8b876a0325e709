"""Arguments and options that only the command line has."""

import os
from typing import Annotated

from typer import Argument

from wordvec_cli.errors import WvError
from wordvec_cli.options.option import Option

DEFAULT_VECTORS = "vectors.wv"

Json = Annotated[bool, Option("Print JSON.", flags=("--json",))]
OutputPath = Annotated[
    str, Option("Write here.", metavar="PATH", flags=("-o", "--output"), default="standard output")
]
Texts = Annotated[
    list[str] | None,
    Argument(metavar="[TEXT]...", help="Files or folders. [default: standard input]"),
]
VectorsPath = Annotated[
    str | None,
    Option(
        "The vectors to use.",
        metavar="PATH",
        flags=("-e", "--vectors"),
        default=f"$WV_VECTORS, or ./{DEFAULT_VECTORS}",
    ),
]
VectorsFile = Annotated[str, Argument(metavar="[VECTORS]", help="A file, or - for standard input.")]
SkipUnknown = Annotated[bool, Option("Exit with 0 although a batch has unknown words.")]


def vectors_path(given: str | None) -> str:
    path = given or os.environ.get("WV_VECTORS")
    if not path and not os.path.exists(DEFAULT_VECTORS):
        raise WvError(
            f"there is no {DEFAULT_VECTORS} here; name the vectors with -e or $WV_VECTORS, "
            "or make them with `wv train`"
        )
    return path or DEFAULT_VECTORS
