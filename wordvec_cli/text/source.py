"""What to read as a corpus, and how: the one description that every command shares."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.inputs import (
    STANDARD,
    OpenedPath,
    PathLike,
    display_name,
    is_same_file,
    list_files,
)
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

BREAKS = re.compile("[\n\r\0]")


class TokenJob(NamedTuple):
    block: Block
    tokens: Callable[[], bytes]


@dataclass(frozen=True)
class TextSource:
    """Files, folders or standard input, read as one text."""

    paths: Sequence[PathLike] = ()
    encoding: str = DEFAULT_ENCODING
    column: str | None = None
    per_file: bool = False
    tokenizer: Tokenizer = NO_TOKENIZER
    id_column: str | None = None
    bootstrap: int | None = None
    """The seed by which to resample the lines."""
    is_part: bool = False
    """One of many parts or batches of a text, which may well hold no words."""
    side_files: Sequence[PathLike] = field(default=(), compare=False)
    """Those that its tokeniser was read from."""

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
    def inputs(self) -> list[PathLike]:
        return [*self.files, *self.side_files]

    @property
    def name(self) -> str:
        names = [display_name(path) for path in self.paths or self.files]
        return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"

    def starting_with(self, first: OpenedPath) -> "TextSource":
        """The same source, after its first file was opened for a look."""
        return replace(self, paths=[first, *self.files[1:]])

    def without(self, own: PathLike) -> "TextSource":
        """The same source, less a file that the job itself keeps among the texts."""
        others = [path for path in self.files if path == STANDARD or not is_same_file(path, own)]
        if not others:
            raise self.empty()
        return self if len(others) == len(self.files) else replace(self, paths=others)

    def with_phrases(self, tables: Sequence[PathLike]) -> "TextSource":
        """The same source, in which the phrases of each table are joined in turn."""
        if not tables:
            return self
        from wordvec_cli.text.phrases import pack_phrases, read_phrases

        if self.tokenizer.has_pieces:
            raise UsageError("--phrases joins words, so it does not apply to --bpe")
        tokenize = self.tokenizer.cutter() if self.tokenizer.cuts_text else None
        packed = pack_phrases(read_phrases(path, tokenize) for path in tables)
        return replace(self, tokenizer=replace(self.tokenizer, phrases=packed or None))

    def tokenized_as(self, learned: Tokenizer) -> "TextSource":
        """The same source, read as the text that some vectors were trained on."""
        if learned == NO_TOKENIZER:
            return self
        if not learned.cuts_text:
            # Those tokens were cut elsewhere, so only this source knows how to cut raw text.
            learned = replace(self.tokenizer, phrases=learned.phrases)
        return replace(self, tokenizer=learned)

    def recorded(self, vocabulary: Vocabulary | None) -> dict[str, Any]:
        """What provenance holds of the way in which the text became words."""
        options = self.tokenizer.recorded()
        options |= {"tokenize": True} if self.tokenizer.cuts_text else {}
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

    def token_jobs(self, blocks: Iterable[Block], workers: Workers) -> Iterator[TokenJob]:
        """Each of this source's blocks, with a job that gives its tokens on any thread."""
        tokenize, blocks = self.tokenizer.cutter(), self.tokenizer.whole_blocks(blocks)
        if not self.tokenizer.phrases:
            yield from (TokenJob(block, partial(tokenize, block.data)) for block in blocks)
            return
        from wordvec_cli.text.phrases import PhraseJoiner, unpack_phrases

        joiners = list(map(PhraseJoiner, unpack_phrases(self.tokenizer.phrases)))
        # A phrase can span two blocks, so this thread joins them in order.
        for block, tokens in workers.map(lambda block: (block, tokenize(block.data)), blocks):
            for join in joiners:
                tokens = join(tokens)
            yield TokenJob(block, partial(bytes, tokens))

    def tokenized(self, threads: int | None = None) -> Iterator[bytes]:
        """The tokens, line for line, in pieces."""
        is_empty, line_is_open = True, False
        with Workers(threads) as workers:
            pieces = workers.map(lambda job: job.tokens(), self.token_jobs(self.blocks(), workers))
            for data in filter(None, pieces):
                if line_is_open and not data.startswith(b"\n"):
                    yield b" "
                yield data
                is_empty, line_is_open = False, not data.endswith(b"\n")
        if is_empty:
            raise self.empty()

    def decoded(self) -> Iterator[bytes]:
        """The text that these BPE pieces stand for."""
        from wordvec_cli.text.bpe import WORD_START

        for block in whole_lines(self.blocks()):
            if b" " in block.data and WORD_START.encode() not in block.data:
                raise WvError(f"{block.file}: not BPE pieces, so there is nothing to decode")
            yield self.tokenizer.decode(block.data)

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
            cell, *label = (BREAKS.sub(" ", cell).encode(errors="ignore") for cell in cells)
            text += cell + b"\n"
            labels += [name.decode().strip() for name in label]
            if label and not labels[-1]:
                raise WvError(f"{first.file}: row {number} has nothing under {columns[1]}")
            if len(text) >= BLOCK_BYTES:
                yield replace(first, data=bytes(text), line=line, labels=labels)
                text, line, labels = bytearray(), number + 1, []
        yield replace(first, data=bytes(text), line=line, labels=labels)
