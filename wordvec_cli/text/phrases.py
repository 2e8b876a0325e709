"""Reading a table of phrases, and joining them in a stream of tokens."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from wordvec_cli import progress
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.kernels.rewriting import Trie, mark_phrases
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.text import read_lines
from wordvec_cli.text.word_table import WordTable

_LONGEST_PHRASE, _LONGEST_MEAN_PHRASE = 100, 8
_MOST_REMEMBERED_WORDS = 1 << 21
_CELL_END = re.compile("[;,|]")
_SPACED_SCORE = re.compile(r" +-?[01]\.[0-9]+( +[0-9]+)? *$")


def read_phrases(path: PathLike, tokenize: Callable[[bytes], bytes]) -> list[list[bytes]]:
    """Each row's first cell, spelled as the text will be."""
    name, lines = display_name(path), list(read_lines(path))
    cells = "".join(_first_cell(line) + "\n" for line in lines)
    rows = tokenize(cells.encode()).split(b"\n")
    phrases: list[list[bytes]] = []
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
    if not phrases:
        progress.note(f"{name} holds no phrases")
    elif skipped:
        progress.note(
            f"{name}: skipped {len(skipped):,} single words, such as {quoted(skipped[0])}"
        )
    return phrases


def _first_cell(line: str) -> str:
    if line.lstrip().startswith("#"):
        return ""
    if "\t" in line:
        return line.strip().partition("\t")[0]
    return _SPACED_SCORE.sub("", _CELL_END.split(line, maxsplit=1)[0])


def join_phrases(pieces: Iterable[bytes], phrases: list[list[bytes]]) -> Iterator[bytes]:
    """From left to right, the longest phrase wins. Each piece of tokens ends between two."""
    if not phrases:
        yield from pieces
        return
    listed = b"".join(b" ".join(words) + b"\n" for words in phrases)
    table = WordTable()
    trie = _trie(table.number(listed).tolist(), known := len(table))
    reach, held = max(map(len, phrases)) - 1, b""
    for data in pieces:
        if len(table) > known + _MOST_REMEMBERED_WORDS:
            table = WordTable()
            table.number(listed)
        ids = table.number(held + b" " + data)
        separators = np.full(len(ids), ord(" "), np.uint8)
        # In an open line, a phrase that starts among the last words may end in the next piece.
        limit = len(ids) - (0 if data.endswith(b"\n") else reach)
        done = mark_phrases(np.where(ids < known, ids, LINE_END), trie, limit, separators)
        yield table.spell(ids[:done], separators)
        held = table.spell(ids[done:])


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
