"""Cutting a text into parts that workers can read for themselves, from shared storage."""

import codecs
import os
from dataclasses import dataclass, replace
from itertools import pairwise

from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.streams.inputs import (
    MemoryPath,
    Piece,
    PiecePath,
    display_name,
    open_input,
    stored_size,
)
from wordvec_cli.text.source import TextSource

PART_BYTES = 128 << 20
_LONGEST_SEARCH = 1 << 20


@dataclass(frozen=True)
class Part:
    reading: TextSource
    """How to read; it names no files."""
    pieces: list[Piece]

    def source(self) -> TextSource:
        for piece in self.pieces:
            if not os.path.exists(piece.path):
                raise WvError(f"{piece.path}: a worker cannot see it; use shared storage")
        return replace(self.reading, paths=list(map(PiecePath, self.pieces)), is_part=True)


def whole_text(source: TextSource) -> Part:
    for path in source.files:
        if path == "-" or isinstance(path, MemoryPath) or stored_size([path]) is None:
            raise UsageError(
                f"--scheduler needs files that the workers can open, not {display_name(path)}"
            )
    pieces = [
        (path.piece if isinstance(path, PiecePath) else Piece(path, path))._replace(
            path=os.path.realpath(path)
        )
        for path in source.files
    ]
    return Part(replace(source, paths=()), pieces)


def parts_of(source: TextSource, part_bytes: int = PART_BYTES) -> list[Part]:
    """Large plain files are cut at line ends, and small files are grouped."""
    whole, parts, room = whole_text(source), list[Part](), 0
    is_by_lines = not source.columns and not source.per_file
    can_cut = is_by_lines and codecs.lookup(source.encoding).name == "utf-8"
    for file in whole.pieces:
        size = stored_size([PiecePath(file)]) or 0
        cuts = _cuts(file, size, part_bytes) if can_cut and size > part_bytes else []
        for span in pairwise([0, *cuts, size]):
            if span[1] - span[0] > room or not parts:
                parts.append(Part(whole.reading, []))
                room = part_bytes
            parts[-1].pieces.append(file._replace(span=span) if cuts else file)
            room -= span[1] - span[0]
    return parts


def _cuts(piece: Piece, size: int, part_bytes: int) -> list[int]:
    with open_input(PiecePath(piece)) as source:
        if not source.is_plain_file:
            return []
    cuts = set()
    with open(piece.path, "rb") as file:
        for mark in range(part_bytes, size, part_bytes):
            file.seek(mark)
            rest, following = file.readline(_LONGEST_SEARCH), file.readline(_LONGEST_SEARCH)
            # A part is read as a file, where a BOM vanishes and a lone CR may end lines.
            if rest[-1:] == following[-1:] == b"\n" and not following.startswith(codecs.BOM_UTF8):
                cuts.add(mark + len(rest))
    return sorted(cuts)
