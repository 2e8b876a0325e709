"""Results, on standard output: a table on a terminal, TSV in a pipe, or JSON."""

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

from wordvec_cli.errors import ReaderLeft
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.streams.terminal import printable

type Cell = str | int | float | None
_TSV_ESCAPES = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})


def show_json(value: object) -> None:
    # A lone surrogate, from a key that is not UTF-8, comes out as its JSON escape.
    _emit(json.dumps(value, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n")


def show_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    if sys.stdout.isatty():
        _draw(title, headings, list(rows))
    else:
        lines = ("\t".join([_plain(cell) for cell in row]) + "\n" for row in rows)
        _emit("".join(lines).encode(errors="surrogateescape"))


def _emit(data: bytes) -> None:
    # A reader may leave, but the command must still reach its verdict, such as --min-score's.
    with suppress(ReaderLeft), open_output(None) as output:
        output.write(data)


def _plain(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.6f}"
    return "" if cell is None else str(cell).translate(_TSV_ESCAPES)


def _pretty(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return "" if cell is None else printable(cell) if isinstance(cell, str) else f"{cell:,}"


def _draw(title: str, headings: Sequence[str], rows: list[Sequence[Cell]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, show_header=any(headings), pad_edge=False)
    for place, heading in enumerate(headings):
        is_text = any(isinstance(row[place], str) for row in rows)
        style = "cyan" if place == 0 else ""
        table.add_column(
            heading, justify="left" if is_text else "right", style=style, overflow="fold"
        )
    for row in rows:
        # Text objects, because rich would read brackets and colons in a string as markup.
        table.add_row(*(Text(_pretty(cell)) for cell in row))
    Console().print(Text(printable(title), style="bold"), table)
