"""Vocabulary files: `word<TAB>count` lines, or a plain list of words."""

import re
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.streams.cells import Cutting, Row
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.records import read_table_lines
from wordvec_cli.streams.tables import Dialect, Expected, find_counted, find_table
from wordvec_cli.streams.text import DEFAULT_ENCODING

_COUNT = re.compile(r"[0-9]{1,18}(\.0)?|[0-9](\.[0-9]+)?[eE]\+?(0?[0-9]|1[0-7])")
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,eE+-]*")
_SPACE = " \t\v\f"
_COUNTED_WORDS = Expected(
    lambda row: len(row) == 2 and bool(_NUMBER.fullmatch(row[1])), is_verbatim=True
)


def read_vocabulary(
    path: PathLike, encoding: str = DEFAULT_ENCODING, dialect: Dialect | None = None
) -> Vocabulary:
    """The words in the file's order. Those of a list with no counts get a count of zero."""
    name, lines = display_name(path), read_table_lines(path, encoding)
    entries: dict[bytes, int] = {}
    if table := find_counted(lines, name, 1, dialect) or find_table(
        lines, name, _COUNTED_WORDS, dialect
    ):
        table.note_start(lines, name)
        rows = table.rows(lines, name)
    else:
        rows = (Row(number, [word, "0"]) for number, word in enumerate(_listed(lines, name), 1))
    for number, row in rows:
        if len(row) != 2 or not _COUNT.fullmatch(row[1]):
            raise WvError(f"{name}, line {number}: expected a word and its count, a whole number")
        word, count = encode_word(row[0]), int(Decimal(row[1]))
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


def _listed(lines: list[str], name: str) -> list[str]:
    """The lines; or the one column of a table that pandas or R wrote, with its lines left blank."""
    table = find_table(lines, name, Expected(lambda row: len(row) == 1, separators=",;\t "))
    if table is None or not table.has_index:
        return [line.strip(_SPACE) for line in lines]
    return [""] * (table.first_line - 1) + [row.cells[0] for row in table.rows(lines, name)]


def read_word_list(path: PathLike, is_known: Callable[[str], bool]) -> list[str]:
    """A word a line. From a table, such as a vocabulary or wv's answers, the first column."""
    name, lines = display_name(path), [line.strip(_SPACE) for line in read_table_lines(path)]
    # Keys may hold separators, so the reading that finds most of them wins.
    expected = Expected(lambda row: is_known(row[0]), separators="\t,; ", least_share=0)
    table = find_table(lines, name, expected._replace(is_ragged=True))
    cutting, first = (table.cutting, int(table.has_index)) if table else (Cutting("\t"), 0)
    lines = lines[table.first_line - 1 :] if table and table.has_index else lines
    cells = ("".join(cutting.split(line)[first:][:1]) for line in lines)
    return [word for cell in cells if (word := cell.strip(_SPACE))]
