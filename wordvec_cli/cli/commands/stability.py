import sys
from typing import Annotated

from typer import Argument, Option

from wordvec_cli import progress
from wordvec_cli.cli import options, render
from wordvec_cli.errors import UsageError

_ROWS_ON_TERMINAL = 20


def stability(
    files: Annotated[
        list[str], Argument(metavar="A B [C]...", help="The vectors of several runs.")
    ],
    k: Annotated[
        int, Option("-k", min=1, max=1000, metavar="N", help="How many neighbours to compare.")
    ] = 10,
    top: Annotated[
        int, Option(min=1, metavar="N", help="Look among the first N words that all share.")
    ] = 10_000,
    words: Annotated[str | None, Option(metavar="FILE", help="Report the words of a list.")] = None,
    as_json: options.Json = False,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Say how far runs agree on each word's neighbours.

    A word's score is the share of its neighbours that two runs have in common. A terminal shows
    only the least stable words.
    """
    from wordvec_cli.formats.files import load_vectors
    from wordvec_cli.queries.lookup import listed_ids
    from wordvec_cli.queries.stability import agreement

    if len(files) < 2:
        raise UsageError("stability compares two vector files or more")
    options.inputs(*files, words)
    runs = list(map(load_vectors, files))
    chosen, shares = agreement(runs, k, top, listed_ids(runs[0], words) if words else None, threads)
    rows = list(zip(chosen, shares.tolist(), strict=True))
    progress.note(
        f"{len(runs)} runs share {shares.mean():.1%} of the {k} neighbours of {len(rows):,} words"
    )
    if as_json:
        render.show_json([{"word": word, "score": share} for word, share in rows])
        return
    if sys.stdout.isatty():
        rows = sorted(rows, key=lambda row: row[1])[: None if words else _ROWS_ON_TERMINAL]
    render.show_table("The least stable words", ("word", "score"), rows)
