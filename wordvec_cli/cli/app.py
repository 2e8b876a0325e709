"""Registers the commands."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from wordvec_cli.cli.command import OnceEach

_COMMANDS = (
    "tokenize",
    "bpe",
    "phrases",
    "vocab",
    "pairs",
    "cooc",
    "merge",
    "train",
    "distill",
    "analogy",
    "neighbors",
    "similarity",
    "embed",
    "classify",
    "eval",
    "align",
    "apply",
    "translate",
    "drift",
    "stability",
    "reduce",
    "plot",
    "senses",
    "convert",
    "info",
)


def make_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """With only the named command, if there is one: building them all would slow a query."""
    app = typer.Typer(
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(wv)
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        function = "evaluate" if name == "eval" else name
        module = import_module(f"wordvec_cli.cli.commands.{function}")
        if subcommands := getattr(module, "SUBCOMMANDS", ()):
            group = typer.Typer(rich_markup_mode=None, invoke_without_command=True)
            app.add_typer(group, name=name, callback=getattr(module, function))
            for command in subcommands:
                group.command(cls=OnceEach)(command)
        else:
            app.command(name, cls=OnceEach)(getattr(module, function))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("wv", version("wordvec-cli"))
        raise typer.Exit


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
