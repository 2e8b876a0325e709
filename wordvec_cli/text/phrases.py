"""Reading a table of phrases, and joining them in a stream of tokens."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from wordvec_cli import progress
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.kernels.rewriting import Trie, mark_phrases
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.records import read_table_lines
from wordvec_cli.streams.tables import find_counted
from wordvec_cli.text.word_table import WordTable

_LONGEST_PHRASE, _LONGEST_MEAN_PHRASE = 100, 8
_MOST_REMEMBERED_WORDS = 1 << 21
_CELL_END = re.compile("[;,|]")
_QUOTED = re.compile('^"(.*)"$')
_FOUND = re.compile(r"(\S+(?: \S+){1,3})\t-?[0-9]\.[0-9]{6}\t[0-9]+")
_SPACED_SCORE = re.compile(r" +-?[01]\.[0-9]+( +[0-9]+)? *$")


type Phrases = list[list[bytes]]
"""One pass's phrases, as their words."""


def read_phrases(path: PathLike, tokenize: Callable[[bytes], bytes] | None) -> Phrases:
    """Each row's first cell, spelled as the text will be, or as it stands."""
    name, lines = display_name(path), read_table_lines(path)
    if table := find_counted(lines, name, 2, None):
        rows_of_cells = (row.cells for row in table.rows(lines, name))
        lines = [""] * (table.first_line - 1) + list(map("\t".join, rows_of_cells))
    cells = "".join(_first_cell(line, tokenize is None) + "\n" for line in lines).encode()
    # Segmenting Chinese would take apart the words that an earlier pass joined.
    rows = (cells if tokenize is None else re.sub(b" ?_ ?", b"_", tokenize(cells))).split(b"\n")
    phrases: Phrases = []
    skipped: list[str] = []
    for number, (line, row) in enumerate(zip(lines, rows, strict=False), 1):
        words = row.split() if b" " in row else row.replace(b"_", b" ").split()
        if len(words) > _LONGEST_PHRASE:
            raise WvError(f"{name}, line {number}: a phrase has at most {_LONGEST_PHRASE} words")
        if len(words) > 1:
            phrases.append(words)
        elif words and (phrases or re.search("[0-9]", line)):
            skipped.append(line)
    if sum(map(len, phrases)) > _LONGEST_MEAN_PHRASE * max(len(phrases), 3):
        raise WvError(f"{name} is prose, not a table of phrases; `wv phrases` makes one")
    if len(skipped) > len(phrases):
        raise WvError(
            f"{name}: {quoted(skipped[0])} does not start with a phrase; "
            "its words belong in the first column, as in `new york`"
        )
    # A row that `wv phrases` wrote is tokens already, and a stem or a host would not survive a cut.
    phrases += [row[1].encode().split() for row in map(_FOUND.fullmatch, lines) if row and tokenize]
    if not phrases:
        progress.note(f"{name} holds no phrases")
    elif skipped:
        progress.note(
            f"{name}: skipped {len(skipped):,} single words, such as {quoted(skipped[0])}"
        )
    return phrases


def _first_cell(line: str, is_verbatim: bool) -> str:
    # A token that stands as it is may be a hashtag, so there a row with a score is no comment.
    if line.lstrip().startswith("#") and not (is_verbatim and "\t" in line):
        return ""
    if "\t" in line:
        return _QUOTED.sub(r"\1", line.strip().partition("\t")[0])
    return _SPACED_SCORE.sub("", _CELL_END.split(line, maxsplit=1)[0]).strip(' "')


def pack_phrases(passes: Iterable[Phrases]) -> bytes:
    """As a `Tokenizer` holds them. Tables that differ only in their order give the same bytes."""
    return b"\n\n".join(
        b"\n".join(sorted(set(map(b" ".join, phrases)))) for phrases in passes if phrases
    )


def unpack_phrases(packed: bytes | None) -> list[Phrases]:
    tables = packed.split(b"\n\n") if packed else []
    passes = [[line.split() for line in table.split(b"\n")] for table in tables]
    sizes = {len(words) for phrases in passes for words in phrases}
    if packed and (b"\0" in packed or min(sizes) < 2 or max(sizes) > _LONGEST_PHRASE):
        raise WvError("the phrases that the vectors remember are corrupt; copy or make them again")
    return passes


class PhraseJoiner:
    """Takes a text's tokens piece by piece. From left to right, the longest phrase wins."""

    def __init__(self, phrases: Phrases) -> None:
        self._listed = b"".join(b" ".join(words) + b"\n" for words in phrases)
        self._table = WordTable()
        ids = self._table.number(self._listed).tolist()
        self._known = len(self._table)
        self._trie = _trie(ids, self._known)
        self._reach, self._held = max(map(len, phrases)) - 1, b""

    def __call__(self, tokens: bytes) -> bytes:
        table = self._table
        if len(table) > self._known + _MOST_REMEMBERED_WORDS:
            table.clear()
            table.number(self._listed)
        ids = table.number(self._held + b" " + tokens)
        separators = np.full(len(ids), ord(" "), np.uint8)
        # In an open line, a phrase that starts among the last words may end in the next piece.
        limit = len(ids) - (0 if tokens.endswith(b"\n") else self._reach)
        words = np.where(ids < self._known, ids, LINE_END)
        done = mark_phrases(words, self._trie, limit, separators)
        self._held = table.spell(ids[done:])
        return table.spell(ids[:done], separators)


def _trie(ids: list[int], words: int) -> Trie:
    """`ids` has a LINE_END after each phrase."""
    edges: dict[tuple[int, int], int] = {}
    ends: list[int | None] = []
    node = None
    for word in ids:
        if word == LINE_END:
            ends.append(node)
            node = None
        else:
            node = word if node is None else edges.setdefault((node, word), words + len(edges))
    nodes, labels = np.array(list(edges)).T
    order = np.lexsort((labels, nodes))
    is_phrase = np.zeros(words + len(edges), np.uint8)
    is_phrase[np.array(ends)] = 1
    starts = np.searchsorted(nodes[order], np.arange(len(is_phrase) + 1))
    return Trie(starts, labels[order].astype(np.int32), (words + order).astype(np.int32), is_phrase)
