"""Vocabulary files: `word<TAB>count` lines, or a plain list of words."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.tables import find_table, split_row
from wordvec_cli.streams.text import DEFAULT_ENCODING, read_lines

_SAMPLE_LINES = 200
_COUNT = re.compile(r"[0-9]{1,18}")
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,e+-]*")
_SPACE = " \t\v\f"


def read_vocabulary(path: PathLike, encoding: str = DEFAULT_ENCODING) -> Vocabulary:
    """The words in the file's order. Those of a list with no counts get a count of zero."""
    name, lines = display_name(path), list(read_lines(path, encoding))
    table = find_table(
        lines, lambda row: len(row) == 2 and bool(_NUMBER.fullmatch(row[1])), quoted_tsv=False
    )
    entries: dict[bytes, int] = {}
    rows: Iterator[tuple[int, list[str]]]
    if table is None:
        rows = ((number, [line.strip(_SPACE), "0"]) for number, line in enumerate(lines, 1))
    else:
        rows = table.rows
    for number, row in rows:
        if len(row) != 2 or not _COUNT.fullmatch(row[1]):
            raise WvError(f"{name}, line {number}: expected a word and its count, a whole number")
        word, count = encode_word(row[0]), int(row[1])
        if len(word.split()) > 1:
            raise WvError(
                f"{name}, line {number}: {quoted(row[0])} is several tokens; "
                "a vocabulary has one word a line, with or without its count"
            )
        if count and word in entries:
            raise WvError(
                f"{name}, line {number}: {quoted(row[0])} is listed twice; "
                "`wv merge` adds vocabularies up"
            )
        if word:
            entries[word] = count
    if not entries:
        raise WvError(f"{name}: the vocabulary is empty")
    return Vocabulary.of(list(entries), np.fromiter(entries.values(), np.int64))


def read_word_list(path: PathLike, is_known: Callable[[str], bool]) -> list[str]:
    """A word a line. From a table, such as a vocabulary or wv's answers, the first column."""
    lines = [line.strip(_SPACE) for line in read_lines(path)]
    lines = [line for line in lines if line.strip(_SPACE + ",;") or is_known(line)]
    sample = lines[:_SAMPLE_LINES]

    def first_cells(lines: list[str], separator: str) -> list[str]:
        return [split_row(line, separator)[0].strip(_SPACE) for line in lines if line]

    # Keys may hold separators, so the reading that finds most of them wins, and a tab wins a tie.
    separator = max("\t,; ", key=lambda mark: sum(map(is_known, first_cells(sample, mark))))
    return first_cells(lines, separator)
