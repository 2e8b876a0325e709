from typing import Annotated, Any

from typer import Argument

from wordvec_cli.api import scores as api
from wordvec_cli.cli import render
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json
from wordvec_cli.streams.inputs import display_name


@command(api.drift)
def drift(
    old: Annotated[str, Argument(metavar="OLD", help="Vectors of one period or domain.")],
    new: Annotated[str, Argument(metavar="NEW", help="Vectors of another.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Rank words by how much their meaning changed.

    The score is the distance, less what noise can give such a word. Above zero, it changed.
    """
    changes = api.drift(old, new, **options)
    if as_json:
        render.show_json([change._asdict() for change in changes])
    else:
        render.show_table(
            f"{display_name(old)} to {display_name(new)}",
            ("word", "score", "distance", "old neighbours", "new neighbours"),
            ((*change[:3], " ".join(change.old), " ".join(change.new)) for change in changes),
        )
