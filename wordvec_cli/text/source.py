"""What to read as a corpus, and how: the one description that every command shares."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError, quoted
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.inputs import Input, OpenedPath, PathLike, display_name, list_files
from wordvec_cli.streams.text import (
    BLOCK_BYTES,
    DEFAULT_ENCODING,
    Block,
    by_file,
    lines_of,
    read_blocks,
    whole_lines,
)
from wordvec_cli.text.bootstrap import resample_lines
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
    bootstrap: int | None = None
    """The seed by which to resample the lines."""
    is_part: bool = False
    """One of many parts of a text, which may well hold no words."""

    def __post_init__(self) -> None:
        if self.id_column is not None and self.column is None:
            raise UsageError("--id-column needs --column, to name the column that holds the text")
        if self.id_column is not None and self.bootstrap is not None:
            raise UsageError(
                "--bootstrap repeats lines, so they cannot keep the ids of --id-column"
            )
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
        return None if self.spelling is None else self.spelling.settings()

    def starting_with(self, first: OpenedPath) -> "TextSource":
        """The same source, after its first file was opened for a look."""
        return replace(self, paths=[first, *self.files[1:]])

    def recorded(self, vocabulary: Vocabulary | None) -> dict[str, Any]:
        """What provenance holds of the way in which the text became words."""
        options = {} if self.spelling is None else {"tokenize": True, **self.spelling.recorded()}
        options |= {} if self.bootstrap is None else {"bootstrap": True}
        if vocabulary is not None:
            words = b"\n".join(sorted(vocabulary.encoded()))
            return options | {"vocab": hashlib.sha256(words).hexdigest()}
        return options

    def blocks(self) -> Iterator[Block]:
        """The text before it is tokenised."""
        blocks = read_blocks(self.files, self.encoding)
        if self.column is not None:
            blocks = _column_blocks(blocks, [self.column, *filter(None, [self.id_column])])
        elif self.per_file:
            blocks = _one_line_a_file(blocks)
        return (
            blocks if self.bootstrap is None else resample_lines(blocks, self.bootstrap, self.name)
        )

    def tokenizer(self) -> Callable[[bytes], bytes]:
        """The function that turns a block's data into tokens."""
        if self.spelling is None:
            return lambda data: data
        if self.spelling.bpe is not None:
            from wordvec_cli.text.pieces import PieceCutter

            return PieceCutter(self.spelling.bpe)
        from wordvec_cli.text.tokenizer import Tokenizer

        return Tokenizer(self.spelling)

    def tokenized(
        self, threads: int | None = None, phrase_tables: Sequence[PathLike] = ()
    ) -> Iterator[bytes]:
        """The tokens, line for line, in pieces."""
        tokenize, is_empty, line_is_open = self.tokenizer(), True, False
        with Workers(threads) as workers:
            pieces = workers.map(lambda block: tokenize(block.data), self.blocks())
            for path in phrase_tables:
                from wordvec_cli.text.phrases import join_phrases, read_phrases

                pieces = join_phrases(pieces, read_phrases(path, tokenize))
            for data in filter(None, pieces):
                if line_is_open and not data.startswith(b"\n"):
                    yield b" "
                yield data
                is_empty, line_is_open = False, not data.endswith(b"\n")
        if is_empty:
            raise self.empty()

    def decoded(self) -> Iterator[bytes]:
        """The text that these BPE pieces stand for."""
        from wordvec_cli.text.bpe import WORD_START, decode

        assert self.spelling is not None
        assert self.spelling.bpe is not None
        for block in whole_lines(self.blocks()):
            if b" " in block.data and WORD_START.encode() not in block.data:
                raise WvError(f"{block.file}: not BPE pieces, so there is nothing to decode")
            yield decode(self.spelling.bpe, block.data)

    def empty(self) -> WvError:
        return WvError(f"{self.name}: the input is empty, or holds no words")


@contextmanager
def source_of_lines(
    lines: Iterable[str | Sequence[str]], spelling: Spelling | None = None
) -> Iterator[TextSource]:
    """Each line is a string, or a list of its tokens."""
    with tempfile.TemporaryFile() as file:
        file.writelines(map(_as_line, lines))
        file.seek(0)
        opened = OpenedPath("the lines", Input("the lines", file, file))
        yield TextSource([opened], spelling=spelling)


def _as_line(line: str | Sequence[str]) -> bytes:
    if isinstance(line, str):
        return line.replace("\n", " ").encode() + b"\n"
    text = " ".join(line).encode()
    if len(text.split()) != len(line):
        raise WvError(f"a token cannot be empty or hold white space, as in {quoted(str(line))}")
    return text + b"\n"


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
