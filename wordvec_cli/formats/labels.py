"""The names of rows and columns, for formats that keep them in a file of their own."""

import re
from dataclasses import dataclass

import numpy as np

from wordvec_cli.core.vocabulary import Vocabulary, decode_word, encode_word
from wordvec_cli.errors import UnstorableKeyError, UsageError, WvError, quoted
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.outputs import Output
from wordvec_cli.streams.tables import Dialect
from wordvec_cli.streams.text import read_lines

_COUNTED = re.compile(r"([^\t]+\t|[^ \t]+ )([0-9]{1,18})")


@dataclass(frozen=True)
class Labels:
    """The files that name rows and columns, and what the user said of a table's layout."""

    rows: PathLike | None = None
    columns: PathLike | None = None
    dialect: Dialect = Dialect()  # noqa: RUF009  (it is a tuple)

    def read(self) -> tuple[Vocabulary | None, Vocabulary | None]:
        rows, columns = (
            None if path is None else _read(path) for path in (self.rows, self.columns)
        )
        return rows, columns

    def refuse(self, name: str) -> None:
        if self.rows is not None or self.columns is not None:
            raise UsageError(
                f"{name} names its own rows, so --labels does not apply; "
                "`wv convert --save-labels FILE` writes them out"
            )


def _read(path: PathLike) -> Vocabulary:
    """A label a line, each perhaps with a count."""
    lines = [line for line in (line.strip(" \t") for line in read_lines(path)) if line]
    counted = list(filter(None, map(_COUNTED.fullmatch, lines)))
    counts = np.zeros(len(lines), np.int64)
    if len(counted) == len(lines) == len({match[1] for match in counted}):
        lines = [match[1][:-1] for match in counted]
        counts[:] = [int(match[2]) for match in counted]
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
    if with_counts:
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
