"""Reading labelled text: fastText's `__label__x` lines, a table, or a folder of folders."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.tiles import tiles
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.kernels.labels import PADDING, PREFIX, take_labels
from wordvec_cli.streams.inputs import Input, display_name, open_input
from wordvec_cli.streams.text import BLOCK_BYTES, Block, whole_lines
from wordvec_cli.text.label_cells import Cell
from wordvec_cli.text.source import TextSource, row_blocks

# Finding a line's features takes many times its size in memory.
LONGEST_LINE = 16 << 20
_SNIFFED_FILES, _SNIFFED_BYTES = 16, 1 << 12


class Piece(NamedTuple):
    """Whole lines, and a cell for each where the labels stood apart from the text."""

    text: bytes
    cells: Sequence[Cell] | None

    def parted(self) -> tuple[bytes, Sequence[Cell]]:
        """The text without fastText's labels, and each line's labels."""
        text, labels = without_labels(self.text)
        return text, labels.split(b"\n")[:-1] if self.cells is None else self.cells


def without_labels(lines: bytes) -> tuple[bytes, bytes]:
    text = np.frombuffer(bytearray(lines + b" " * PADDING), np.uint8)
    labels = np.empty(len(lines), np.uint8)
    size = take_labels(text, labels)
    return text[:-PADDING].tobytes(), labels[:size].tobytes()


def line_blocks(blocks: Iterable[Block], most_lines: int = LONGEST_LINE) -> Iterator[Block]:
    """Blocks of whole lines, in which small files are joined. They keep the lines' names."""
    held: list[Block] = []
    size = 0
    for block in chain(whole_lines(blocks), [None]):
        if block is not None:
            if len(block.data) > LONGEST_LINE + BLOCK_BYTES:
                raise WvError(f"{block.file}: a line is over {LONGEST_LINE >> 20} MB long")
            held.append(block)
            size += len(block.data)
        if held and (block is None or size >= BLOCK_BYTES // 2):
            names = [name for one in held for name in one.labels]
            joined = replace(held[0], data=b"".join(one.data for one in held), labels=names)
            yield from _cut(joined, most_lines) if size > most_lines else [joined]
            held, size = [], 0


def _cut(block: Block, lines: int) -> Iterator[Block]:
    ends = np.flatnonzero(np.frombuffer(block.data, np.uint8) == ord("\n")) + 1
    start = 0
    for span in tiles(len(ends), lines):
        data = block.data[start : (start := int(ends[span.stop - 1]))]
        yield replace(block, data=data, labels=block.labels[span])


@dataclass(frozen=True)
class LabelledText:
    source: TextSource
    column: str | None = None
    given: Sequence[Cell] | None = None
    """From Python, a cell for each line."""
    separator: str | None = None
    """What parts several labels in a cell. `none` keeps every cell whole."""

    def __post_init__(self) -> None:
        if self.given is None and (self.column is None) != (not self.source.columns):
            raise UsageError("a table needs both --column, for its text, and --label-column")
        if self.column in self.source.columns:
            raise UsageError("--label-column is one of the columns of the text")

    def pieces(self) -> Iterator[Piece]:
        if self.given is not None:
            return self._with_given(self.given)
        if self.column is not None:
            blocks = self.source.blocks(self._table_blocks)
        elif folders := folder_labels(self.source):
            named = replace(self.source, per_file=True).blocks()
            blocks = (replace(one, labels=[folders[name] for name in one.labels]) for one in named)
        else:
            return (Piece(block.data, None) for block in line_blocks(self.source.blocks()))
        return (Piece(block.data, block.labels) for block in line_blocks(blocks))

    def _table_blocks(self, file: Input, encoding: str, number: int) -> Iterator[Block]:
        assert self.column is not None
        cells: list[str] = []

        def texts() -> Iterator[list[str]]:
            for row in self.source.rows(file, encoding, number, self.column):
                cells.append(row.pop())
                yield row

        for block in row_blocks(texts(), Block(b"", file.name, 1, number), None):
            yield replace(block, labels=cells.copy())
            cells.clear()

    def _with_given(self, cells: Sequence[Cell]) -> Iterator[Piece]:
        done = 0
        for block in line_blocks(self.source.blocks()):
            start, done = done, done + block.data.count(b"\n")
            if done <= len(cells):
                yield Piece(block.data, cells[start:done])
        if done != len(cells):
            raise WvError(f"there are {done:,} lines, and labels for {len(cells):,}")


def folder_labels(source: TextSource) -> dict[str, str]:
    """If the text is a folder of folders, each file's label: its own folder's name."""
    roots = [PurePath(path) for path in source.paths if os.path.isdir(path)]
    labels = {}
    for file in source.files if len(roots) == len(source.paths) > 0 else ():
        root = next(root for root in roots if PurePath(file).is_relative_to(root))
        folders = PurePath(file).relative_to(root).parts[:-1]
        labels[display_name(file)] = folders[0] if folders else ""
    if len(roots) > 1 and not any(labels.values()):
        labels = {name: PurePath(os.path.abspath(name)).parent.name for name in labels}
    if not any(labels.values()):
        return {}
    for file in source.files[:: 1 + len(source.files) // _SNIFFED_FILES]:
        with open_input(file) as opened:
            if has_label_tokens(opened):
                return {}
    return labels


def has_label_tokens(source: Input) -> bool:
    """By its start, without consuming anything."""
    return PREFIX in source.peek(_SNIFFED_BYTES)
