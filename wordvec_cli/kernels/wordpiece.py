"""BERT's WordPiece for words in plain ASCII, which the tokenizers library cuts far slower.

Each punctuation mark is a token. A run of letters and digits takes the longest token that starts
it, again and again; if that leaves a rest, the whole run is unknown.
"""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.words import DROPPED

SPACE, MARK, FOREIGN = 253, 254, 255
"""The codes of white space, of punctuation, and of bytes that only the library can judge."""
NO_TOKEN = -3
FIRST_ROOT, INNER_ROOT = 1, 2


class PieceTrie(NamedTuple):
    codes: Bytes
    """For each byte: its column in `children`, or one of those codes."""
    marks: Ids
    """For each byte: its token, LINE_END or NO_TOKEN."""
    children: Ids
    """A row for each node. Node 0 is a dead end."""
    tokens: Ids
    """For each node, its token, or -1."""
    longest_run: int


@kernel
def plant(trie: PieceTrie, utf8: Bytes, offsets: Longs, roots: Ids, tokens: Ids) -> None:
    """Enter some tokens, which are spelled in letters and digits."""
    nodes = INNER_ROOT + 1
    for entry in range(len(tokens)):
        node = roots[entry]
        for place in range(offsets[entry], offsets[entry + 1]):
            code = trie.codes[utf8[place]]
            if trie.children[node, code] == 0:
                trie.children[node, code] = nodes
                nodes += 1
            node = trie.children[node, code]
        trie.tokens[node] = tokens[entry]


@inline
def _cut_run(trie: PieceTrie, utf8: Bytes, place: int, end: int, ids: Ids, first: int) -> int:
    count, root = first, FIRST_ROOT
    while place < end:
        node, token = root, -1
        for ahead in range(place, end):
            node = trie.children[U(node), U(trie.codes[U(utf8[U(ahead)])])]
            if node == 0:
                break
            if trie.tokens[U(node)] >= 0:
                token, place = trie.tokens[U(node)], ahead + 1
        if token < 0:
            return first
        ids[U(count)], root = token, INNER_ROOT
        count += 1
    return count


@kernel
def cut_text(trie: PieceTrie, text: Bytes, ids: Ids, foreign: Bytes) -> tuple[int, int]:
    """List the known tokens and the line ends of a text that ends in white space.

    A word with a FOREIGN byte is listed as DROPPED, and copied to `foreign` with a space after it.
    Returns how much of both was filled.
    """
    count = copied = place = word_start = word_first = 0
    width = trie.children.shape[1]
    while place < len(text):
        start, node, code = place, FIRST_ROOT, trie.codes[U(text[U(place)])]
        # Most runs are one token, which this finds on the way to their end.
        while code < width:
            node, place = np.int64(trie.children[U(node), U(code)]), place + 1
            code = trie.codes[U(text[U(place)])]
        if start < place <= start + trie.longest_run:
            ids[U(count)] = trie.tokens[U(node)]
            count = (
                count + 1 if ids[U(count)] >= 0 else _cut_run(trie, text, start, place, ids, count)
            )
        if code == FOREIGN:
            while trie.codes[U(text[U(place)])] != SPACE:
                place += 1
            for at in range(word_start, place):
                foreign[U(copied + at - word_start)] = text[U(at)]
            copied += place - word_start + 1
            foreign[U(copied - 1)], ids[U(word_first)], count = ord(" "), DROPPED, word_first + 1
            continue
        ids[U(count)] = trie.marks[U(text[U(place)])]
        count, place = count + (ids[U(count)] != NO_TOKEN), place + 1
        if code == SPACE:
            word_start, word_first = place, count
    return count, copied
