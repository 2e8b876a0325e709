"""The names of rows and columns, for formats that keep them in a file of their own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.vocabulary import Vocabulary, decode_word, encode_word
from wordvec_cli.errors import UnstorableKeyError, UsageError, WvError, quoted
from wordvec_cli.streams.cells import WHOLE_LINE, Cutting
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.outputs import Output
from wordvec_cli.streams.records import read_table_lines
from wordvec_cli.streams.tables import (
    KEY_HEADING,
    Dialect,
    Expected,
    find_counted,
    find_table,
    names_keys,
)

_COUNT = re.compile(r"[0-9]{1,18}")
_LABELS = Expected(None, names_keys, is_verbatim=True, least_share=0.9)


@dataclass(frozen=True)
class Labels:
    """The files that name rows and columns, and what the user said of a table's layout."""

    rows: PathLike | None = None
    columns: PathLike | None = None
    dialect: Dialect = Dialect()  # noqa: RUF009  (it is a tuple)

    def read(self, shape: Sequence[int] = ()) -> tuple[Vocabulary | None, Vocabulary | None]:
        """The shape of what they name tells a header from a first label."""
        rows, columns = (
            None if path is None else _read(path, size)
            for path, size in zip((self.rows, self.columns), (*shape, None, None), strict=False)
        )
        return rows, columns

    def refuse(self, name: str) -> None:
        if self.rows is not None or self.columns is not None:
            raise UsageError(
                f"{name} names its own rows, so --labels does not apply; "
                "`wv convert --save-labels FILE` writes them out"
            )


def _rows(lines: list[str], name: str) -> list[list[str]]:
    """A label may hold any separator but a tab, so another must show that it parts a table."""
    with suppress(WvError):
        if table := find_counted(lines, name, 1, None) or find_table(lines, name, _LABELS):
            rows, separator = (
                [row.cells for row in table.rows(lines, name)],
                table.cutting.separator,
            )
            counts = [int(row[-1]) for row in rows if len(row) == 2 and _COUNT.fullmatch(row[1])]
            is_ranked = len(counts) == len({row[0] for row in rows}) == len(rows) and all(
                a >= b for a, b in pairwise(counts)
            )
            is_headed = table.header is not None and (table.has_index or separator != " ")
            if separator == "\t" or is_headed or is_ranked:
                return rows
    return [[label] for line in lines if (label := line.strip(" \t"))]


def _read(path: PathLike, size: int | None) -> Vocabulary:
    """A label a line, or the first column of a table, whose second may be the counts."""
    rows = _rows(read_table_lines(path), display_name(path))
    if len(rows) - 1 == size and (rows[0] == ["0"] or KEY_HEADING.fullmatch(rows[0][0].strip('"'))):
        progress.note(f"{display_name(path)}: the labels start below {quoted(rows[0][0])}")
        rows = [Cutting(WHOLE_LINE).split(row[0]) or [""] for row in rows[1:]]
    lines, counts = [row[0] for row in rows], np.zeros(len(rows), np.int64)
    if all(len(row) == 2 and _COUNT.fullmatch(row[1]) for row in rows):
        counts[:] = [int(row[1]) for row in rows]
    seen: set[str] = set()
    for line in lines:
        if line in seen:
            raise WvError(
                f"{display_name(path)}: {quoted(line)} labels two rows; labels must differ"
            )
        seen.add(line)
    if not lines:
        raise WvError(f"{display_name(path)}: the file holds no labels")
    return Vocabulary.of(list(map(encode_word, lines)), counts)


def write_labels(words: Vocabulary, output: Output, with_counts: bool) -> None:
    check_keys(words, b"\t\n\r", "a list of labels", allows_blank=False)
    if with_counts or _rows(list(words), "") != [[word] for word in words]:
        output.write_all(words.lines())
    else:
        output.write(b"\n".join(words.encoded()) + b"\n")


def check_keys(words: Vocabulary, forbidden: bytes, where: str, allows_blank: bool = True) -> None:
    """Refuse a key that would make a corrupt file: an empty one, or one with a forbidden byte."""
    keys = words.encoded()
    utf8 = words.utf8.tobytes()
    if all(keys if allows_blank else map(bytes.strip, keys)) and not any(
        byte in utf8 for byte in forbidden
    ):
        return
    bad = next(
        key
        for key in keys
        if not (key if allows_blank else key.strip()) or set(key) & set(forbidden)
    )
    raise UnstorableKeyError(
        f"the key {quoted(decode_word(bad))} cannot be stored in {where}; "
        "write .wv instead, or leave it out with --words"
    )
