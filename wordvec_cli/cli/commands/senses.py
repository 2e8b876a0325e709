import sys
from typing import Annotated, Any

from typer import Argument, Context

from wordvec_cli.api import senses as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.cli import render
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import Json, OutputPath, Texts, VectorsPath, vectors_path
from wordvec_cli.streams.inputs import display_name


def senses(context: Context) -> None:
    """Find a word's senses, and mark them in text."""
    if context.invoked_subcommand is None:
        print(context.get_help())


@command(api.induce_senses)
def induce(
    texts: Texts = None, vectors: VectorsPath = None, output: OutputPath = "-", **options: Any
) -> None:
    """Split the frequent words of trained vectors into senses."""
    api.induce_senses(vectors_path(vectors), Files(texts), output=output, **options)


@command(api.list_senses)
def show(
    word: Annotated[str, Argument(metavar="WORD")],
    vectors: VectorsPath = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """List a word's senses.

    In a pipe the columns are sense, share, nearest words, the sense that it derives from, and
    typical contexts.
    """
    found = api.list_senses(path := vectors_path(vectors), word, **options)
    if as_json:
        render.show_json([sense._asdict() for sense in found])
    elif sys.stdout.isatty():
        rows: list[tuple[render.Cell, ...]] = []
        for sense in found:
            rows.append((sense.sense, sense.share, " ".join(sense.neighbors)))
            rows += [(None, None, f"  {context}") for context in sense.contexts]
            if sense.derives_from:
                rows.append(
                    (None, None, f"  ({sense.derived_share:.0%} derives from {sense.derives_from})")
                )
        render.show_table(
            f"{word}  ({display_name(path)})",
            ("sense", "share", "nearest words and typical contexts"),
            rows,
        )
    else:
        lines = (
            (*one[:2], " ".join(one.neighbors), one.derives_from, *one.contexts) for one in found
        )
        render.show_table("", (), lines)


@command(api.tag_senses)
def tag(
    texts: Texts = None, vectors: VectorsPath = None, output: OutputPath = "-", **options: Any
) -> None:
    """Rewrite text with each word's most probable sense."""
    api.tag_senses(vectors_path(vectors), Files(texts), **options).save(output)


SUBCOMMANDS = (induce, show, tag)
