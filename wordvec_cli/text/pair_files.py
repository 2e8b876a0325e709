"""Reading files of pairs: a word, a context and perhaps a count on each line."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Ids
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError, quoted
from wordvec_cli.kernels.words import DROPPED, LINE_END
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.spool import Spool
from wordvec_cli.streams.tables import (
    SAMPLE_LINES,
    Dialect,
    Expected,
    Table,
    find_counted,
    find_table,
    is_number,
)
from wordvec_cli.streams.text import Block, whole_lines
from wordvec_cli.text.columns import pair_cells
from wordvec_cli.text.corpus import Corpus, ProvisionalCorpus, places_of
from wordvec_cli.text.source import TextSource, row_blocks
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.text.word_counter import WordCounter

_HEADING = re.compile(
    r"(word|context|source|target|from|to|user|item|product|customer|node|row|col(umn)?)"
    r"[ _]?[12]?|.*[ _]id|.*(?-i:[a-z]I[Dd])",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3})+")
_DECIMAL_COMMA = re.compile(rb"(;[0-9]+),(?=[0-9]+;*\n)")
_LARGEST_COUNT = 2.0**53


def encode_pairs(source: TextSource, word_filter: VocabularyFilter, threads: int | None) -> Corpus:
    """A pair goes if either of its sides does. `selection.among` limits only the words."""
    if source.tokenizer != NO_TOKENIZER:
        option = "--tokenize" if source.tokenizer.cuts_text else "--phrases"
        raise UsageError(f"{option} does not apply to --pairs, whose two tokens stand as they are")
    reader = _PairReader()
    provisional = ProvisionalCorpus(
        WordCounter(source, threads), _plain_blocks(source), reader.take
    )
    seen = provisional.seen

    def pieces(words: Ids, contexts: Ids) -> Iterator[tuple[Ids, Doubles | None]]:
        """The pairs in new ids, less those with a dropped side, and their counts."""
        done = 0
        for table, ids in provisional.pieces():
            merged = provisional.merged_ids[table][ids]
            pairs = np.stack([words[merged[::2]], contexts[merged[1::2]]], axis=1)
            is_kept = (pairs[:, 0] != DROPPED) & (pairs[:, 1] != DROPPED)
            weights = reader.weights[done : done + len(pairs)][is_kept] if reader.weights else None
            done += len(pairs)
            yield pairs if is_kept.all() else pairs[is_kept], weights

    def totals(words: Ids, contexts: Ids) -> list[Vocabulary]:
        sums = np.zeros((2, len(seen)))
        for pairs, weights in pieces(words, contexts):
            for side in range(2):
                np.add.at(sums[side], pairs[:, side], 1.0 if weights is None else weights)
        if not sums.any():
            raise WvError(f"{source.name}: no pair is left; lower --min-count, or check --vocab")
        counts = np.ceil(np.minimum(sums, _LARGEST_COUNT)).astype(np.int64)
        return [seen.with_counts(side) for side in counts]

    def choose(sides: list[Vocabulary], rule: VocabularyFilter) -> list[tuple[Ids, Vocabulary]]:
        rules = rule, VocabularyFilter(rule.min_count)
        chosen = (one.choose(side, source.name) for one, side in zip(rules, sides, strict=True))
        return [(places_of(ids, len(seen)), words) for ids, words in chosen]

    everything = np.arange(len(seen), dtype=np.int32)
    counted = totals(everything, everything)
    chosen = choose(counted, word_filter)
    are_whole = [
        (ids[side.counts > 0] != DROPPED).all()
        for (ids, _), side in zip(chosen, counted, strict=True)
    ]
    if not all(are_whole):
        # Counted again, since a word can lose all its contexts and would then stay untrained.
        counted = totals(*(np.where(ids == DROPPED, ids, everything) for ids, _ in chosen))
        chosen = choose(counted, replace(word_filter, min_count=1))
    (word_ids, words), (context_ids, contexts) = chosen

    kept_weights = Spool(np.float64) if reader.weights else None

    def final_pieces() -> Iterator[Ids]:
        for pairs, weights in pieces(word_ids, context_ids):
            if kept_weights is not None and weights is not None:
                kept_weights.append(weights)
            yield pairs

    ids = provisional.rewrite(final_pieces())
    return Corpus(
        source.name, ids, words, contexts, provisional.sha256, all(are_whole), [], kept_weights
    )


class _PairReader:
    """Checks each line's shape, and sets the counts aside."""

    def __init__(self) -> None:
        self.weights = Spool(np.float64)
        self._width: int | None = None

    def take(self, block: Block, ids: Ids) -> Ids:
        lengths = np.diff(np.flatnonzero(ids == LINE_END), prepend=-1) - 1
        lines = np.flatnonzero(lengths)
        if not len(lines):
            return ids[:0]
        self._width = width = self._width or (3 if lengths[lines[0]] == 3 else 2)
        if len(wrong := lines[lengths[lines] != width]):
            wanted = "a word, a context and a count" if width == 3 else "a word and a context"
            raise WvError(
                f"{block.file}, line {block.line + wrong[0]}: {lengths[wrong[0]]} token(s), where "
                f"--pairs needs {wanted}; a word cannot hold a space"
            )
        if width == 3:
            cells = block.data.split()[2::3]
            counts = np.array(list(map(_count, cells)))
            for bad in np.flatnonzero(~((counts >= 0) & (counts <= _LARGEST_COUNT)))[:1]:
                raise WvError(
                    f"{block.file}, line {block.line + lines[bad]}: the count "
                    f"{quoted(cells[bad].decode())} is not a number from 0 to 2^53"
                )
            self.weights.append(counts)
        return ids[ids != LINE_END].reshape(-1, width)[:, :2]


def _count(cell: bytes) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _plain_blocks(source: TextSource) -> Iterator[Block]:
    def file_blocks(file: Input, encoding: str, number: int) -> Iterator[Block]:
        if not source.columns and (rows := pair_cells(file, encoding)):
            return row_blocks(rows, Block(b"", file.name, 1, number), None)
        blocks = whole_lines(source.file_blocks(file, encoding, number))
        return _without_dressing(blocks, source.dialect)

    return source.blocks(file_blocks)


def _is_pair(row: list[str]) -> bool:
    return (len(row) == 2 or (len(row) == 3 and is_number(row[2]))) and not row[0].startswith("# ")


_PAIRS = Expected(_is_pair, lambda row: all(map(_HEADING.fullmatch, row[:2])), is_verbatim=True)


def _check_records(table: Table, name: str) -> None:
    dotted = [row[-1] for row in table.records if row[2:] and "." in row[-1]]
    if table.cutting.separator == ";" and dotted and all(map(_THOUSANDS.fullmatch, dotted)):
        raise WvError(
            f"{name}: the point in {dotted[0]} may mark thousands; save the counts without it"
        )
    # Without its first cell, a row of three would pass for a pair.
    if table.records and not all(table.records[0][:2]):
        raise WvError(f"{name}, line {table.first_line}: a cell is empty")


def _note_odd_start(table: Table, name: str) -> None:
    """A header with unusual names shows only in that its cells do not recur."""
    uses = Counter(cell for row in table.records for cell in enumerate(row[:2]))
    recur = [any(uses[cell] > 1 for cell in enumerate(row[:2])) for row in table.records]
    if 2 * sum(recur) > len(recur) and not recur[0]:
        progress.note(
            f"{name}: line {table.first_line} ({quoted(' '.join(table.records[0]))}) is read as a "
            "pair; if it names the columns, add --header"
        )


def _without_dressing(blocks: Iterator[Block], dialect: Dialect) -> Iterator[Block]:
    """A table's title, header, index and commas taken away, with every line left in its place."""
    if (first := next(blocks, None)) is None:
        return
    top = [line.decode() for line in first.data.split(b"\n", SAMPLE_LINES)[:-1]]
    table = find_counted(top, first.file, 2, dialect) or find_table(
        top, first.file, _PAIRS, dialect
    )
    if table is None:
        yield from chain([first], blocks)
        return
    _check_records(table, first.file)
    table.note_start(top, first.file)
    if not (table.header or table.cutting.separator.isspace()) and dialect.has_header is None:
        _note_odd_start(table, first.file)
    skipped, cutting = table.first_line - 1, table.cutting
    first = replace(first, data=b"\n" * skipped + first.data.split(b"\n", skipped)[-1])
    for block in chain([first], blocks):
        data = (
            _DECIMAL_COMMA.sub(rb"\1.", block.data)
            if cutting.separator == ";" and table.width == 3
            else block.data
        )
        if (
            table.has_index
            or table.columns not in ((), (0, 1, 2))
            or table.width > 3
            or (cutting.has_quotes and b'"' in data)
        ):
            rows = (table.chosen(cutting.split(line)) for line in data.decode().split("\n"))
            data = "\n".join(map("\t".join, rows)).encode()
        elif not cutting.separator.isspace():
            data = data.replace(cutting.separator.encode(), b"\t")
        yield replace(block, data=data)
