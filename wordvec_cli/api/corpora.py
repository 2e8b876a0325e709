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
from wordvec_cli.text.lines import file_of_lines
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.source import TextSource

Corpus = PathLike | Iterable[Any]
"""A file or a folder, a list of them, or lines: each a string, or a list of its tokens."""

_JUDGED_ITEMS = 20


class Files(list[str]):
    """Strings that are known to be paths. None at all stands for standard input."""

    def __init__(self, paths: Iterable[str] | None) -> None:
        super().__init__(paths or ())


def text_source(corpus: Corpus, options: TextOptions, is_line_for_line: bool = False) -> TextSource:
    """A job that answers line for line takes a list of strings as lines, whatever they spell."""
    side_files = input_paths(*tokenizer_files(options))
    if (paths := _paths(corpus, is_line_for_line)) is None:
        paths, options = [_lines(corpus, options)], options.copy()
        options.pop("column", None)
    input_paths(*(paths or ["-"]), *side_files)
    column, id_column = options.get("column"), options.get("id_column")
    source = TextSource(
        paths,
        options.get("encoding", TextSource.encoding),
        None if column is None else str(column),
        options.get("per_file", False),
        id_column=None if id_column is None else str(id_column),
        side_files=side_files,
    )
    return with_tokenizer(source, options)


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
