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
from wordvec_cli.text.tokenizers.options import WORD_OPTIONS, TokenizerOptions
from wordvec_cli.text.tokenizers.patterns import PatternTokenizer
from wordvec_cli.text.tokenizers.reducing import read_stop_words
from wordvec_cli.text.tokenizers.words import WordTokenizer

# Words, with no sign of a path or a suffix.
_PHRASE = re.compile(r"[^/\\]* [^/\\.]+")


def tokenizer_files(options: TokenizerOptions) -> list[object]:
    """What the tokeniser reads, of which some may be paths."""
    phrases = options.get("phrases", ())
    tables = phrases if isinstance(phrases, list | tuple) else [phrases]
    return [*tables, options.get("bpe"), options.get("stop_words")]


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
    # An empty pattern is a mistake to report, and a column of stop words has no truth value.
    given: dict[str, Any] = {
        name: value
        for name, value in options.items()
        if name in ("keep_case", *WORD_OPTIONS) and value is not False
    }
    for name in given:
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
    return _word_tokenizer(given) if options.get("tokenize") else NO_TOKENIZER


def _word_tokenizer(given: dict[str, Any]) -> WordTokenizer:
    stop_words = as_file(given.pop("stop_words", None), "the stop words")
    if "stem" in given:
        given["stem"] = given["stem"].lower()
    if "pattern" in given:
        for name in sorted(given.keys() & {"rules", "japanese"}):
            raise does_not_apply(name, "--pattern, which takes the place of the rules")
    if given.get("japanese") and given.get("simplified"):
        raise does_not_apply("simplified", "--japanese")
    if given.get("japanese") and given.get("rules") == 1:
        raise does_not_apply("japanese", "--rules 1")
    tokenizer = (PatternTokenizer if "pattern" in given else WordTokenizer)(**given)
    if stop_words is None:
        return tokenizer
    return replace(tokenizer, stop_words=read_stop_words(stop_words, tokenizer.word_cutter()))
