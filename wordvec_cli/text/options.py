"""The options of every job that reads a text."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypedDict

from wordvec_cli.options.common import Encoding, Header, Separator
from wordvec_cli.options.option import Option
from wordvec_cli.text.tokenizers.options import TokenizerOptions


class TableOptions(TypedDict, total=False):
    column: Annotated[
        str | int | Sequence[str | int],
        Option(
            "Read this column of a table. May be repeated, to join several.",
            metavar="NAME",
            repeats=True,
        ),
    ]
    separator: Separator
    header: Header
    from_format: Annotated[
        Literal["csv", "tsv", "json"],
        Option("What the table is.", flags=("--from",), default="by content"),
    ]
    encoding: Encoding


class LayoutOptions(TableOptions, total=False):
    id_column: Annotated[str | int, Option("Label each document by this column.", metavar="NAME")]
    per_file: Annotated[bool, Option("Make each file one line.")]


class TextOptions(TokenizerOptions, LayoutOptions, total=False):
    pass
