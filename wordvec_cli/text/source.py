"""What to read as a corpus, and how: the one description that every command shares."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

from wordvec_cli import progress
from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.arrow import ArrowTable, is_arrow, is_parquet
from wordvec_cli.streams.inputs import (
    STANDARD,
    Input,
    OpenedPath,
    PathLike,
    display_name,
    is_same_file,
    list_files,
)
from wordvec_cli.streams.tables import Dialect
from wordvec_cli.streams.text import (
    BLOCK_BYTES,
    DEFAULT_ENCODING,
    Block,
    FileReader,
    blocks_of,
    by_file,
    lines_of,
    read_blocks,
    whole_lines,
)
from wordvec_cli.text.bootstrap import resample_lines
from wordvec_cli.text.columns import TableFormat, arrow_cells, text_cells
from wordvec_cli.text.hints import hint_for

BREAKS = re.compile("[\n\r\0]")


class TokenJob(NamedTuple):
    block: Block
    tokens: Callable[[], bytes]


@dataclass(frozen=True)
class TextSource:
    """Files, folders or standard input, read as one text."""

    paths: Sequence[PathLike] = ()
    encoding: str = DEFAULT_ENCODING
    columns: Sequence[str] = ()
    """Those of a table whose cells are joined to make each line."""
    per_file: bool = False
    tokenizer: Tokenizer = NO_TOKENIZER
    id_column: str | None = None
    dialect: Dialect = Dialect()  # noqa: RUF009  (it is a tuple)
    table_format: TableFormat | None = None
    bootstrap: int | None = None
    """The seed by which to resample the lines."""
    is_part: bool = False
    """One of many parts or batches of a text, which may well hold no words."""
    side_files: Sequence[PathLike] = field(default=(), compare=False)
    """Those that its tokeniser was read from."""

    def __post_init__(self) -> None:
        if self.id_column is not None and not self.columns:
            raise UsageError("--id-column needs --column, to name the column that holds the text")
        if self.id_column is not None and self.bootstrap is not None:
            raise UsageError(
                "--bootstrap repeats lines, so they cannot keep the ids of --id-column"
            )
        if self.columns and self.per_file:
            raise UsageError("--column and --per-file each say what a line is; give one of them")

    @cached_property
    def files(self) -> list[str]:
        return list_files(self.paths, are_tables=bool(self.columns))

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

    def blocks(self, reader: FileReader | None = None) -> Iterator[Block]:
        """The text before it is tokenised."""
        blocks = read_blocks(self.files, self.encoding, reader or self.file_blocks)
        blocks = _one_line_a_file(blocks) if self.per_file else blocks
        return (
            blocks if self.bootstrap is None else resample_lines(blocks, self.bootstrap, self.name)
        )

    def file_blocks(self, file: Input, encoding: str, number: int) -> Iterator[Block]:
        if not (self.columns or is_parquet(file) or is_arrow(file)):
            return blocks_of(file, encoding, number)
        rows = self.rows(file, encoding, number, self.id_column)
        return row_blocks(rows, Block(b"", file.name, 1, number), self.id_column)

    def rows(
        self, file: Input, encoding: str, number: int, last: str | None
    ) -> Iterator[list[str]]:
        """A table's cells under the columns of the text, and then under any `last` one."""
        wanted = [*self.columns, *filter(None, [last])]
        if is_parquet(file) or is_arrow(file):
            return arrow_cells(ArrowTable(file), file.name, wanted)
        lines = lines_of(blocks_of(file, encoding, number))
        optional = None if last == self.id_column else last
        return text_cells(lines, file.name, wanted, self.dialect, self.table_format, optional)

    def hinted_blocks(self, takes_pairs: bool = False) -> Iterator[Block]:
        """The same, with a note if the text seems to be something else than it is taken for."""
        blocks = self.blocks()
        first = next(blocks)
        if not self.is_part:
            takes_pairs = takes_pairs and not self.tokenizer.cuts_text
            if hint := hint_for(
                first.data, takes_pairs, self.tokenizer.cuts_text, bool(self.columns)
            ):
                progress.note(hint)
        return chain([first], blocks)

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
            pieces = workers.map(
                lambda job: job.tokens(), self.token_jobs(self.hinted_blocks(), workers)
            )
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


def row_blocks(rows: Iterable[list[str]], first: Block, id_column: str | None) -> Iterator[Block]:
    """With ids, the last cell is the row's, and a row that is quite empty is no document."""
    texts, labels, size, line = list[str](), list[str](), 0, 1

    def block() -> Block:
        # JSON can spell half a surrogate pair, which is no character.
        return replace(
            first, data="\n".join([*texts, ""]).encode(errors="ignore"), line=line, labels=labels
        )

    for number, cells in enumerate(rows, 1):
        if id_column is not None:
            if not "".join(cells).strip():
                continue
            labels.append(BREAKS.sub(" ", cells.pop()).encode(errors="ignore").decode().strip())
            if not labels[-1]:
                raise WvError(f"{first.file}: row {number} has nothing under {id_column}")
        texts.append(BREAKS.sub(" ", " ".join(filter(None, cells))))
        if (size := size + len(texts[-1]) + 1) >= BLOCK_BYTES:
            yield block()
            texts, labels, size, line = [], [], 0, number + 1
    yield block()
