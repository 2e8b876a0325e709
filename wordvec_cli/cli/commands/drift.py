from typing import Annotated

from typer import Argument, Option

from wordvec_cli.cli import options, render


def drift(
    old: Annotated[str, Argument(metavar="OLD", help="Vectors of one period or domain.")],
    new: Annotated[str, Argument(metavar="NEW", help="Vectors of another.")],
    k: Annotated[int, Option("-k", min=1, metavar="N", help="How many words to list.")] = 20,
    as_json: options.Json = False,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Rank words by how much their meaning changed.

    The score is the distance, less what noise can give such a word. Above zero, it changed.
    """
    from wordvec_cli.alignment import drift as drifting
    from wordvec_cli.formats.files import load_vectors

    before, after = map(load_vectors, options.inputs(old, new))
    changes = drifting.drift(before, after, k, threads)
    if as_json:
        render.show_json([change._asdict() for change in changes])
    else:
        render.show_table(
            f"{before.name} to {after.name}",
            ("word", "score", "distance", "old neighbours", "new neighbours"),
            ((*change[:3], " ".join(change.old), " ".join(change.new)) for change in changes),
        )
