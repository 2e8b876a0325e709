"""Writing numbered text out again, with its words replaced or its phrases joined."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Bytes, Ids, Longs
from wordvec_cli.kernels.compiler import inline, kernel
from wordvec_cli.kernels.random import U
from wordvec_cli.kernels.words import LINE_END, copy_bytes


class Trie(NamedTuple):
    """Phrases as paths of words. Node w stands for word w alone."""

    starts: Longs
    """Node n's edges are `starts[n]:starts[n + 1]`."""
    words: Ids
    """Each edge's word, ascending within a node."""
    targets: Ids
    is_phrase: Bytes


@inline
def _follow(trie: Trie, node: int, word: int) -> int:
    low, high = trie.starts[U(node)], trie.starts[U(node + 1)]
    while low < high:
        middle = (low + high) >> 1
        if trie.words[U(middle)] == word:
            return np.int64(trie.targets[U(middle)])
        low, high = (middle + 1, high) if trie.words[U(middle)] < word else (low, middle)
    return -1


@kernel
def mark_phrases(words: Ids, trie: Trie, limit: int, separators: Bytes) -> int:
    """Put `_` after every word but the last of each longest phrase that starts before `limit`.

    A word that is in no phrase is negative. Returns the first place that was not dealt with.
    """
    place = 0
    while place < limit:
        node, last, ahead = np.int64(words[U(place)]), place, place + 1
        while node >= 0 and ahead < len(words) and words[U(ahead)] >= 0:
            node = _follow(trie, node, words[U(ahead)])
            if node >= 0 and trie.is_phrase[U(node)]:
                last = ahead
            ahead += 1
        for joined in range(place, last):
            separators[U(joined)] = ord("_")
        place = last + 1
    return place


@kernel
def spelled_size(ids: Ids, offsets: Longs) -> int:
    """The most bytes that `spell_ids` writes."""
    size = len(ids)
    for word in ids:
        size += offsets[U(word + 1)] - offsets[U(max(word, 0))]
    return size


@kernel
def spell_ids(ids: Ids, utf8: Bytes, offsets: Longs, separators: Bytes, text: Bytes) -> int:
    """Write each word and its separator, but none at the end of a line. Returns the size.

    A word that is spelled as nothing vanishes. `utf8` and `text` have eight bytes to spare.
    """
    size, line_is_open = 0, False
    for place in range(len(ids)):
        word = ids[U(place)]
        if word == LINE_END:
            text[U(size - line_is_open)] = ord("\n")
            size, line_is_open = size + 1 - line_is_open, False
        elif offsets[U(word + 1)] > offsets[U(word)]:
            length = offsets[U(word + 1)] - offsets[U(word)]
            copy_bytes(utf8, offsets[U(word)], length, text, size)
            text[U(size + length)] = separators[U(place)]
            size, line_is_open = size + length + 1, True
    return size - line_is_open
