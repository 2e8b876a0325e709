"""The options that say how text becomes tokens."""

from typing import Annotated, TypedDict

from wordvec_cli.options.common import FileOrItems
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import PathLike

NEWEST_RULES = 2


class TokenizerOptions(TypedDict, total=False):
    tokenize: Annotated[bool, Option("Take raw text, as `wv tokenize` does.")]
    keep_case: Annotated[bool, Option("Tokenise without lowering the case.")]
    simplified: Annotated[bool, Option("Tokenise both Chinese scripts into the simplified one.")]
    japanese: Annotated[bool, Option("Tokenise even a line without kana as Japanese.")]
    stop_words: Annotated[FileOrItems, Option("Tokenise without these words.", metavar="FILE")]
    stem: Annotated[
        str, Option("Tokenise into Snowball's stems, as for english.", metavar="LANGUAGE")
    ]
    pattern: Annotated[
        str, Option("Tokenise into the matches of this, in place of the rules.", metavar="REGEX")
    ]
    rules: Annotated[
        int, Option("Tokenise by this version of the rules.", 1, NEWEST_RULES, default=NEWEST_RULES)
    ]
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


WORD_OPTIONS = ("simplified", "japanese", "stop_words", "stem", "pattern", "rules")
"""Like `keep_case`, these apply only where raw text is cut into words."""
SET_BY_VECTORS = (*WORD_OPTIONS, "phrases", "bpe")
"""What a job leaves out if it reads text as some vectors were trained."""
