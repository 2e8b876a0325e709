"""From whatever a caller gives as a text, and its options, to the one description of it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import (
    Any,
)

from wordvec_cli.api.rows import Rows, as_file, is_table
from wordvec_cli.api.tokenizers import tokenizer_files, with_tokenizer
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.streams.tables import Dialect
from wordvec_cli.text.lines import file_of_lines, joined_lines
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.source import TextSource

Corpus = PathLike | Iterable[Any]
"""A file or a folder, a list of them, or lines: each a string, or a list of its tokens."""

_JUDGED_ITEMS = 20


class Files(list[str]):
    """Strings that are known to be paths. None at all stands for standard input."""

    def __init__(self, paths: Iterable[str] | None) -> None:
        super().__init__(paths or ())


def text_source(
    corpus: Corpus, options: TextOptions, is_line_for_line: bool = False, is_pairs: bool = False
) -> TextSource:
    """A job that answers line for line takes a list of strings as lines, whatever they spell."""
    side_files = input_paths(*tokenizer_files(options))
    if (paths := _paths(corpus, is_line_for_line)) is None:
        paths, options = [_lines(corpus, options)], options.copy()
        options.pop("column", None)
    input_paths(*(paths or ["-"]), *side_files)
    columns, id_column = _columns(options), options.get("id_column")
    dialect = Dialect(options.get("separator"), options.get("header"))
    for name in sorted(options.keys() & {"separator", "header", "from_format"}):
        if not columns and (name == "from_format" or not is_pairs):
            raise does_not_apply(
                name.removesuffix("_format"), "plain text; name a table's text with --column"
            )
    source = TextSource(
        paths,
        options.get("encoding", TextSource.encoding),
        [str(column) for column in columns],
        options.get("per_file", False),
        id_column=None if id_column is None else str(id_column),
        dialect=dialect,
        table_format=options.get("from_format"),
        side_files=side_files,
    )
    return with_tokenizer(source, options)


def _columns(options: TextOptions) -> list[Any]:
    columns = options.get("column", ())
    return [columns] if isinstance(columns, str | int) else list(columns)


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
        absent = [name for name in _columns(options) if name not in headings]
        if absent or not _columns(options):
            cause = (
                "a whole table is no text; give one column, as in table['text'], or column='text'"
            )
            cause = f"the table has no column {absent[0]!r}" if absent else cause
            raise WvError(f"{cause}. It has {', '.join(map(repr, headings[:12]))}")
        corpus = joined_lines([corpus[name] for name in _columns(options)])
    elif "column" in options:
        raise does_not_apply("column", "lines, but to files and tables")
    for name in options.keys() & {
        "id_column",
        "per_file",
        "encoding",
        "separator",
        "header",
        "from_format",
    }:
        raise does_not_apply(name, "lines, but to files")
    if isinstance(corpus, Mapping | bytes):
        raise WvError(f"a text is a path or some lines, not {type(corpus).__name__}")
    return as_file(corpus, "the lines") if isinstance(corpus, Rows) else file_of_lines(corpus)
