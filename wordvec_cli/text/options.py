"""The options of every job that reads a text."""

from typing import Annotated, TypedDict

from wordvec_cli.options.common import Encoding, FileOrItems
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import PathLike


class TextOptions(TypedDict, total=False):
    tokenize: Annotated[bool, Option("Take raw text, as `wv tokenize` does.")]
    keep_case: Annotated[bool, Option("Tokenise without lowering the case.")]
    simplified: Annotated[bool, Option("Tokenise both Chinese scripts into the simplified one.")]
    phrases: Annotated[
        FileOrItems,
        Option(
            "Join these phrases with _. May be repeated, pass by pass.",
            metavar="TABLE",
            repeats=True,
        ),
    ]
    bpe: Annotated[
        PathLike | bytes,
        Option("Take raw text, and cut it into this model's pieces.", metavar="MODEL"),
    ]
    column: Annotated[
        str | int, Option("Read this column of a CSV, TSV or JSON Lines file.", metavar="NAME")
    ]
    id_column: Annotated[str | int, Option("Label each document by this column.", metavar="NAME")]
    per_file: Annotated[bool, Option("Make each file one line.")]
    encoding: Encoding


SET_BY_VECTORS = ("simplified", "phrases", "bpe")
"""What a job leaves out if it reads text as some vectors were trained."""
