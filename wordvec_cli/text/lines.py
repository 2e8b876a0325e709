"""A text from Python's lines, each a string or a list of tokens."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.core.vocabulary import as_key
from wordvec_cli.errors import WvError
from wordvec_cli.streams.inputs import MemoryPath
from wordvec_cli.streams.spool import spooled_file
from wordvec_cli.text.source import BREAKS, TextSource

_LINES_AT_ONCE = 1024
_SEPARATORS = re.compile(r"[ \t\n\r\v\f\0]")


def source_of_lines(lines: Iterable[Any], tokenizer: Tokenizer = NO_TOKENIZER) -> TextSource:
    return TextSource([file_of_lines(lines)], tokenizer=tokenizer)


def file_of_lines(lines: Iterable[Any]) -> MemoryPath:
    """A missing value is an empty line, so that results still match their input row for row."""

    def pieces() -> Iterator[bytes]:
        rest = _values(lines)
        # A list of tokens is spelled as it comes, since a generator may fill the same one again.
        while some := [
            line if type(line) is str else _as_line(line) for line in islice(rest, _LINES_AT_ONCE)
        ]:
            text = "\n".join([*some, ""])
            if text.count("\n") > len(some) or "\r" in text or "\0" in text:
                text = "\n".join([*map(_as_line, some), ""])
            yield text.encode(errors="ignore")

    return spooled_file("the lines", pieces())


def joined_lines(columns: Iterable[Any]) -> Iterator[str]:
    """A line for each row of some columns."""
    rows = zip(*map(_values, columns), strict=True)
    return (" ".join(filter(None, map(_as_line, row))) for row in rows)


def label_cells(labels: Any) -> list[str | tuple[str, ...]]:
    """Each line's label or labels, as text. A missing value is no label."""
    if isinstance(labels, str | bytes | Mapping | os.PathLike) or not isinstance(labels, Iterable):
        raise WvError(f"give a list or a column of labels, not {type(labels).__name__}")
    return [
        tuple(map(label_name, one)) if _is_list(one) else label_name(one) for one in _values(labels)
    ]


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def label_name(label: object) -> str:
    """pandas makes floats of whole numbers as soon as one is missing."""
    if isinstance(label, float) and label.is_integer():
        return str(int(label))
    return "" if not isinstance(label, str) and _is_missing(label) else str(label)


def _values(column: Any) -> Iterator[Any]:
    """Looping over a column of Polars or Arrow would wrap each value in an object of theirs."""
    lister = getattr(column, "to_list", None) or getattr(column, "to_pylist", None)
    return iter(lister() if lister else column)


def _as_line(line: Any) -> str:
    if isinstance(line, str):
        return line if line.isprintable() else BREAKS.sub(" ", line)
    if isinstance(line, bytes | Mapping) or hasattr(line, "_fields"):
        raise WvError(f"a line is a string or a list of tokens, not {type(line).__name__}")
    if isinstance(line, os.PathLike):
        raise WvError("give several files as a list, such as sorted(folder.glob(...))")
    if not isinstance(line, Iterable):
        return "" if _is_missing(line) else as_key(line)
    tokens = (
        line.tolist() if hasattr(line, "tolist") else line if type(line) is list else list(line)
    )
    try:
        text = " ".join(tokens)
    except TypeError:
        is_plain = set(map(type, tokens)) == {int}
        text = " ".join(tokens := list(map(str if is_plain else as_key, tokens)))
    if text.count(" ") >= len(tokens) or not text.isprintable() or not all(tokens):
        # `line.split(" ")` leaves the line end on its last token.
        tokens = [token.strip(" \t\n\r") for token in tokens]
        text = " ".join(tokens)
        for token in filter(lambda one: not one or _SEPARATORS.search(one), tokens):
            raise WvError(
                f"a token cannot be empty or hold white space, as {token[:40]!r} does; "
                "join its words with _"
            )
    return text


def _is_missing(value: object) -> bool:
    """None, NaN, or pandas's NA."""
    return value is None or str(value) in ("nan", "<NA>")
