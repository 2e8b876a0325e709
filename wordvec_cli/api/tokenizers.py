"""From the options of a job to its tokeniser."""

import os
import re
from dataclasses import replace
from typing import (
    Any,
)

from wordvec_cli.api.rows import Rows, as_file
from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.errors import UsageError
from wordvec_cli.options.common import (
    FileOrItems,
)
from wordvec_cli.options.option import option_name
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.spool import spooled_file
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers.options import TokenizerOptions
from wordvec_cli.text.tokenizers.words import WordTokenizer

# Words, with no sign of a path or a suffix.
_PHRASE = re.compile(r"[^/\\]* [^/\\.]+")


def tokenizer_files(options: TokenizerOptions) -> list[object]:
    """What the tokeniser reads, of which some may be paths."""
    phrases = options.get("phrases", ())
    return [*(phrases if isinstance(phrases, list | tuple) else [phrases]), options.get("bpe")]


def with_tokenizer(source: TextSource, options: TokenizerOptions) -> TextSource:
    source = replace(source, tokenizer=_tokenizer(options))
    return source.with_phrases(_phrase_tables(options.get("phrases", ())))


def _phrase_tables(phrases: FileOrItems) -> list[PathLike]:
    """One table or a list of them; or a list of phrases, each as a string, its words or a row."""
    items: list[Any] = [phrases] if isinstance(phrases, str | os.PathLike | Rows) else list(phrases)

    def spelled(item: Any) -> str | None:
        if isinstance(item, tuple):
            return " ".join(word for word in item if isinstance(word, str))
        return (
            item
            if isinstance(item, str) and _PHRASE.fullmatch(item) and not os.path.exists(item)
            else None
        )

    if items and not isinstance(phrases, str) and all(listed := list(map(spelled, items))):
        items = [listed]
    return [as_file(table, "the phrases") for table in items]


def _tokenizer(options: TokenizerOptions) -> Tokenizer:
    model = options.get("bpe")
    keep_case, simplified = options.get("keep_case", False), options.get("simplified", False)
    if keep_case or simplified:
        name = "keep_case" if keep_case else "simplified"
        if model:
            raise does_not_apply(name, "--bpe, whose model has its own spelling")
        if not options.get("tokenize"):
            raise UsageError(
                f"{option_name(name)} applies only to --tokenize; tokens stand as they are"
            )
    if model:
        from wordvec_cli.text.bpe import read_model
        from wordvec_cli.text.tokenizers.pieces import PieceTokenizer

        path = spooled_file("the model", [model]) if isinstance(model, bytes) else model
        return PieceTokenizer(bpe=read_model(path))
    if options.get("tokenize"):
        return WordTokenizer(keep_case=keep_case, simplified=simplified)
    return NO_TOKENIZER
