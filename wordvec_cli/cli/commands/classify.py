from typing import Annotated, Any

from typer import Argument, Context

from wordvec_cli.api import classifiers as api
from wordvec_cli.api.corpora import Files
from wordvec_cli.api.rows import save_rows
from wordvec_cli.cli.command import command
from wordvec_cli.cli.options import OutputPath, Texts
from wordvec_cli.options.option import Option


def classify(context: Context) -> None:
    """Learn to label text, and label it."""
    if context.invoked_subcommand is None:
        print(context.get_help())


@command(api.train_classifier)
def train(texts: Texts = None, output: OutputPath = "-", **options: Any) -> None:
    """Learn a classifier from labelled raw text.

    The text has fastText's __label__x in its lines, is a table with --column and --label-column,
    or is a folder with a folder for each label.
    """
    api.train_classifier(Files(texts), output=output, **options)


@command(api.classify)
def predict(
    model: Annotated[
        str, Argument(metavar="MODEL", help="wv's classifier, or fastText's .bin or .ftz.")
    ],
    texts: Texts = None,
    output: OutputPath = "-",
    as_json: Annotated[bool, Option("Write each line as JSON.", flags=("--json",))] = False,
    **options: Any,
) -> None:
    """Label each line: label, probability, and so on for -k.

    A line that gets no label is answered by an empty one. A row starts with its document's id, if
    --id-column or --per-file gives it one.
    """
    save_rows(api.classify(model, Files(texts), **options), output, "jsonl" if as_json else None)


SUBCOMMANDS = (train, predict)
