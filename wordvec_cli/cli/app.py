"""Registers the commands."""

from typing import Annotated

import typer

from wordvec_cli.cli.commands.analogy import analogy
from wordvec_cli.cli.commands.convert import convert
from wordvec_cli.cli.commands.cooc import cooc
from wordvec_cli.cli.commands.embed import embed
from wordvec_cli.cli.commands.evaluate import evaluate
from wordvec_cli.cli.commands.info import info
from wordvec_cli.cli.commands.merge import merge
from wordvec_cli.cli.commands.neighbors import neighbors
from wordvec_cli.cli.commands.pairs import pairs
from wordvec_cli.cli.commands.similarity import similarity
from wordvec_cli.cli.commands.tokenize import tokenize
from wordvec_cli.cli.commands.train import train
from wordvec_cli.cli.commands.vocab import vocab

app = typer.Typer(
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (
    tokenize,
    vocab,
    pairs,
    cooc,
    merge,
    train,
    analogy,
    neighbors,
    similarity,
    embed,
    convert,
    info,
):
    app.command()(command)
app.command("eval")(evaluate)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("wv", version("wordvec-cli"))
        raise typer.Exit


@app.callback()
def wv(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Train, query and score word embeddings, through files and pipes.

    \b
      wv train --tokenize corpus.txt -o vectors.wv
      wv analogy king man woman
    """
