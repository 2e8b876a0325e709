"""The options that say how text becomes tokens."""

from typing import Annotated, TypedDict

from wordvec_cli.options.common import FileOrItems
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import PathLike


class TokenizerOptions(TypedDict, total=False):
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


SET_BY_VECTORS = ("simplified", "phrases", "bpe")
"""What a job leaves out if it reads text as some vectors were trained."""
