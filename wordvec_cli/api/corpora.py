"""From whatever a caller gives as a text, and its options, to the one description of it."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import (
    Any,
)

from wordvec_cli.api.rows import Rows, as_file, is_table
from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.errors import UsageError, WvError, quoted
from wordvec_cli.options.common import (
    FileOrItems,
)
from wordvec_cli.options.option import option_name
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.streams.spool import spooled_file
from wordvec_cli.text.lines import file_of_lines
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers.words import WordTokenizer

Corpus = PathLike | Iterable[Any]
"""A file or a folder, a list of them, or lines: each a string, or a list of its tokens."""

_JUDGED_ITEMS = 20
# Words, with no sign of a path or a suffix.
_PHRASE = re.compile(r"[^/\\]* [^/\\.]+")


class Files(list[str]):
    """Strings that are known to be paths. None at all stands for standard input."""

    def __init__(self, paths: Iterable[str] | None) -> None:
        super().__init__(paths or ())


def text_source(corpus: Corpus, options: TextOptions, is_line_for_line: bool = False) -> TextSource:
    """A job that answers line for line takes a list of strings as lines, whatever they spell."""
    tables, model = _phrase_tables(options.get("phrases", ())), options.get("bpe")
    if (paths := _paths(corpus, is_line_for_line)) is None:
        paths, options = [_lines(corpus, options)], options.copy()
        options.pop("column", None)
    input_paths(*(paths or ["-"]), *tables, model)
    column, id_column = options.get("column"), options.get("id_column")
    source = TextSource(
        paths,
        options.get("encoding", TextSource.encoding),
        None if column is None else str(column),
        options.get("per_file", False),
        _tokenizer(options),
        None if id_column is None else str(id_column),
        side_files=input_paths(*tables, model),
    )
    return source.with_phrases(tables)


def _paths(corpus: Corpus, is_line_for_line: bool) -> Sequence[PathLike] | None:
    if isinstance(corpus, str | os.PathLike):
        if isinstance(corpus, str) and " " in corpus and not os.path.exists(corpus):
            raise WvError(
                f"{quoted(corpus)}: no such file; to give the text itself, put it in a list"
            )
        return [corpus]
    if isinstance(corpus, Files):
        return corpus

    # `Path.glob` gives its files in no fixed order, so only a list of them is taken.
    if not isinstance(corpus, list | tuple) or not corpus:
        return None
    sample = corpus[:_JUDGED_ITEMS]
    if any(isinstance(item, os.PathLike) for item in sample):
        return corpus
    if is_line_for_line or not all(isinstance(item, str) for item in sample):
        return None
    # One mistyped name must not turn the others into text.
    has_files = 2 * sum(map(os.path.isfile, sample)) >= len(sample)
    return corpus if has_files or all(map(os.path.isdir, corpus)) else None


def _lines(corpus: Any, options: TextOptions) -> PathLike:
    if is_table(corpus):
        headings = list(getattr(corpus, "column_names", None) or corpus.columns)
        if options.get("column") not in headings:
            cause = (
                "a whole table is no text; give one column, as in table['text'], or column='text'"
            )
            if "column" in options:
                cause = f"the table has no column {options['column']!r}"
            raise WvError(f"{cause}. It has {', '.join(map(repr, headings[:12]))}")
        corpus = corpus[options["column"]]
    elif "column" in options:
        raise does_not_apply("column", "lines, but to files and tables")
    for name in options.keys() & {"id_column", "per_file", "encoding"}:
        raise does_not_apply(name, "lines, but to files")
    if isinstance(corpus, Mapping | bytes):
        raise WvError(f"a text is a path or some lines, not {type(corpus).__name__}")
    return as_file(corpus, "the lines") if isinstance(corpus, Rows) else file_of_lines(corpus)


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


def _tokenizer(options: TextOptions) -> Tokenizer:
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
