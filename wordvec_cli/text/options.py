"""The options of every job that reads a text."""

from typing import Annotated

from wordvec_cli.options.common import Encoding
from wordvec_cli.options.option import Option
from wordvec_cli.text.tokenizers.options import TokenizerOptions


class TextOptions(TokenizerOptions, total=False):
    column: Annotated[
        str | int, Option("Read this column of a CSV, TSV or JSON Lines file.", metavar="NAME")
    ]
    id_column: Annotated[str | int, Option("Label each document by this column.", metavar="NAME")]
    per_file: Annotated[bool, Option("Make each file one line.")]
    encoding: Encoding
