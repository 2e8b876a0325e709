"""What to read as a corpus, and how: the one description that every command shares."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.inputs import OpenedPath, PathLike, display_name, list_files
from wordvec_cli.streams.text import (
    BLOCK_BYTES,
    DEFAULT_ENCODING,
    Block,
    by_file,
    lines_of,
    read_blocks,
)
from wordvec_cli.text.columns import column_cells
from wordvec_cli.text.spelling import Spelling

_BREAKS = re.compile("[\n\r\0]")


@dataclass(frozen=True)
class TextSource:
    """Files, folders or standard input, read as one text."""

    paths: Sequence[PathLike] = ()
    encoding: str = DEFAULT_ENCODING
    column: str | None = None
    per_file: bool = False
    spelling: Spelling | None = None
    """How to tokenise raw text. None takes the tokens as they stand."""
    id_column: str | None = None

    def __post_init__(self) -> None:
        if self.id_column is not None and self.column is None:
            raise UsageError("--id-column needs --column, to name the column that holds the text")
        if self.column is not None and self.per_file:
            raise UsageError("--column and --per-file each say what a line is; give one of them")

    @cached_property
    def files(self) -> list[str]:
        return list_files(self.paths)

    @property
    def name(self) -> str:
        names = [display_name(path) for path in self.paths or self.files]
        return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"

    @property
    def tokenizer_settings(self) -> dict[str, Any] | None:
        """What vectors and matrices remember of the tokeniser."""
        return None if self.spelling is None else asdict(self.spelling)

    def starting_with(self, first: OpenedPath) -> "TextSource":
        """The same source, after its first file was opened for a look."""
        return replace(self, paths=[first, *self.files[1:]])

    def recorded(self, vocabulary: Vocabulary | None) -> dict[str, Any]:
        """What provenance holds of the way in which the text became words."""
        options = {} if self.spelling is None else {"tokenize": True, **asdict(self.spelling)}
        if vocabulary is not None:
            words = b"\n".join(sorted(vocabulary.encoded()))
            return options | {"vocab": hashlib.sha256(words).hexdigest()}
        return options

    def blocks(self) -> Iterator[Block]:
        """The text before it is tokenised."""
        blocks = read_blocks(self.files, self.encoding)
        if self.column is not None:
            return _column_blocks(blocks, [self.column, *filter(None, [self.id_column])])
        return _one_line_a_file(blocks) if self.per_file else blocks

    def tokenizer(self) -> Callable[[bytes], bytes]:
        """The function that turns a block's data into tokens."""
        if self.spelling is None:
            return lambda data: data
        from wordvec_cli.text.tokenizer import Tokenizer

        return Tokenizer(self.spelling)

    def tokenized(self, threads: int | None = None) -> Iterator[bytes]:
        """The tokens, line for line, in pieces."""
        tokenize, is_empty, line_is_open = self.tokenizer(), True, False
        with Workers(threads) as workers:
            for data in filter(
                None, workers.map(lambda block: tokenize(block.data), self.blocks())
            ):
                if line_is_open and not data.startswith(b"\n"):
                    yield b" "
                yield data
                is_empty, line_is_open = False, not data.endswith(b"\n")
        if is_empty:
            raise self.empty()

    def empty(self) -> WvError:
        return WvError(f"{self.name}: the input is empty, or holds no words")


def _one_line_a_file(blocks: Iterable[Block]) -> Iterator[Block]:
    for group in by_file(blocks):
        for block in group:
            yield replace(block, data=block.data.replace(b"\n", b" "))
        yield replace(block, data=b"\n", labels=[block.file])


def _column_blocks(blocks: Iterable[Block], columns: list[str]) -> Iterator[Block]:
    """The first column is the text, and a second its label."""
    for group in by_file(blocks):
        first = next(group)
        text, line = bytearray(), 1
        labels: list[str] = []
        rows = column_cells(lines_of(chain([first], group)), first.file, columns)
        for number, cells in enumerate(rows, 1):
            # JSON can spell half a surrogate pair, which is no character.
            cell, *label = (_BREAKS.sub(" ", cell).encode(errors="ignore") for cell in cells)
            text += cell + b"\n"
            labels += [name.decode().strip() for name in label]
            if label and not labels[-1]:
                raise WvError(f"{first.file}: row {number} has nothing under {columns[1]}")
            if len(text) >= BLOCK_BYTES:
                yield replace(first, data=bytes(text), line=line, labels=labels)
                text, line, labels = bytearray(), number + 1, []
        yield replace(first, data=bytes(text), line=line, labels=labels)
