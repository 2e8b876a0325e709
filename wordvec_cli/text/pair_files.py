"""Reading files of pairs: a word, a context and perhaps a count on each line."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Ids
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError, quoted
from wordvec_cli.kernels.words import DROPPED, LINE_END
from wordvec_cli.streams.spool import Spool
from wordvec_cli.streams.tables import find_table, is_number, split_row
from wordvec_cli.streams.text import Block, by_file, whole_lines
from wordvec_cli.text.corpus import Corpus, ProvisionalCorpus, places_of
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.text.word_counter import WordCounter

_SAMPLE_LINES = 200
_HEADING = re.compile(r"(word|context|source|target|user|item|row|col(umn)?)[ _]?(id|\d)?", re.I)
_DECIMAL_COMMA = re.compile(rb"(;[^;\n]*;[0-9]+),")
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
    for blocks in by_file(whole_lines(source.blocks())):
        yield from _without_dressing(blocks)


def _without_dressing(blocks: Iterable[Block]) -> Iterator[Block]:
    """A spreadsheet's title, header and commas taken away, with every line left in its place."""
    separator = None
    for block in blocks:
        data = block.data
        if separator is None:
            separator, skipped = _layout(data)
            if data.split(b"\n", skipped)[:skipped] != [b""] * skipped:
                progress.note(f"{block.file}: the pairs start at line {skipped + 1}")
                data = b"\n" * skipped + data.split(b"\n", skipped)[-1]
        if separator == ";":
            data = _DECIMAL_COMMA.sub(rb"\1.", data)
        if separator in ",;|" and b'"' not in data:
            data = data.replace(separator.encode(), b"\t")
        elif separator in ",;|":
            rows = (split_row(line, separator) for line in data.decode().split("\n"))
            data = "\n".join(map("\t".join, rows)).encode()
        yield replace(block, data=data)


def _layout(data: bytes) -> tuple[str, int]:
    """The separator, and the number of lines above the first pair."""
    lines = [line.decode() for line in data.split(b"\n", _SAMPLE_LINES)[:-1]]
    if all(line.count("\t") == 1 for line in lines if line):
        return "\t", 0
    counted = find_table(lines, lambda row: len(row) == 3 and is_number(row[2]), quoted_tsv=False)
    table = counted or find_table(lines, lambda row: len(row) == 2, quoted_tsv=False)
    if table is None:
        return "\t", 0
    number, row = next(table.rows)
    # `wv pairs` writes tabs and no header, and its first pair may well be "word context".
    is_header = table.separator in ",;" and all(map(_HEADING.fullmatch, row)) and not counted
    return table.separator, number if is_header else number - 1
