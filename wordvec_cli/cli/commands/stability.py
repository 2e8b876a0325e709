import sys
from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import scores as api
from wordvec_cli.cli import render
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json

_ROWS_ON_TERMINAL = 20


@command(api.stability)
def stability(
    files: Annotated[
        list[str], Argument(metavar="A B [C]...", help="The vectors of several runs.")
    ],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Say how far runs agree on each word's neighbours.

    A word's score is the share of its neighbours that two runs have in common. A terminal shows
    only the least stable words.
    """
    rows = list(api.stability(*files, **options).items())
    if as_json:
        render.show_json([{"word": word, "score": share} for word, share in rows])
        return
    if sys.stdout.isatty():
        rows = sorted(rows, key=lambda row: row[1])[
            : None if "words" in options else _ROWS_ON_TERMINAL
        ]
    render.show_table("The least stable words", ("word", "score"), rows)
