"""The options that several jobs share."""

import re
from collections.abc import Iterable
from typing import Annotated, Any

from wordvec_cli.errors import UsageError
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import PathLike

DEFAULT_SEED = 1
_MOST_THREADS = 1024

FileOrItems = PathLike | Iterable[Any]
"""A file; or from Python, the words or the rows that it would hold."""


def _parse_memory(text: str) -> int:
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([KMGT])(?:i?B)?", text, re.IGNORECASE)
    if match is None or not float(match[1]):
        raise UsageError("--memory must be a size with a unit, such as 500M or 4G")
    return int(float(match[1]) * 1024 ** ("KMGT".index(match[2].upper()) + 1))


def _parse_count_or_path(text: str) -> int | str:
    """Digits are a count. A file with such a name is `./123`."""
    if not text.isdecimal():
        return text
    if not 0 < len(text.lstrip("0")) < 19:
        raise UsageError("--among must be a file, or a number from 1 up")
    return int(text)


def _parse_separator(text: str) -> str:
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(text.lower(), text)
    if len(separator) != 1 or separator in '"\n\r':
        raise UsageError("--separator must be one character, `tab` or `space`")
    return separator


MEMORY = Option(
    "Count within this, spilling to disk.", 1, metavar="SIZE", parse=_parse_memory, default="1G"
)
SEED = Option("Decides everything random.", 0, default=DEFAULT_SEED)

Seed = Annotated[int, SEED]
Threads = Annotated[
    int | None, Option("Never changes a result.", 1, _MOST_THREADS, default="all CPUs")
]
Output = Annotated[PathLike | None, Option("Write the result here.", metavar="PATH")]
Answers = Annotated[int, Option("How many answers to give.", 1)]
Among = Annotated[
    int | FileOrItems | None,
    Option(
        "Answer only with the words of a list, or the first N.",
        1,
        metavar="FILE|N",
        parse=_parse_count_or_path,
    ),
]
MinCount = Annotated[int, Option("Drop rarer words.", 1)]
MaxSize = Annotated[int | None, Option("Keep the N most frequent words.", 1)]
Top = Annotated[int | None, Option("Keep the first N words.", 1)]
Words = Annotated[FileOrItems | None, Option("Keep the words of a list.")]
Vocab = Annotated[FileOrItems | None, Option("Keep only the words of this vocabulary or list.")]
RowLabels = Annotated[
    FileOrItems | None, Option("The names of the rows, for a file that has none.")
]
ColumnLabels = Annotated[FileOrItems | None, Option("The same for a matrix's columns.")]
Checkpoint = Annotated[PathLike, Option("Save progress here, and carry on from it.", metavar="DIR")]
CheckpointEvery = Annotated[
    float, Option("", 0, metavar="SECONDS", default="60, or longer for a large model")
]
Scheduler = Annotated[
    str | None, Option("Count on a Dask cluster that can read the files.", metavar="ADDRESS|local")
]
Separator = Annotated[
    str | None,
    Option(
        "What parts a table's cells, such as , or tab.",
        metavar="CHAR",
        parse=_parse_separator,
        default="by content",
    ),
]
Header = Annotated[
    bool | None,
    Option(
        "Whether a table starts with headings.",
        flags=("--header/--no-header",),
        default="by content",
    ),
]
ENCODING = Option("The encoding of the input.", metavar="NAME", default="utf-8")
Encoding = Annotated[str, ENCODING]
