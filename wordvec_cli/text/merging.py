"""Adding up the counts of words: those of threads, of a cluster's workers, or of shards' files."""

import re
from collections.abc import Iterable

import numpy as np

from wordvec_cli.core.arrays import Ids
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.text.word_table import WordTable

# A table cuts its input at white space, so other keys go through it in hexadecimal, after a mark.
_MARK = b"\x01"
_NO_TOKEN = re.compile(rb"[\x00-\x20]|^$")


def merge_tables(tables: Iterable[WordTable]) -> tuple[Vocabulary, dict[WordTable, Ids]]:
    """Every word, and the ids that each table's words have among them.

    The largest table takes in the others, which are emptied.
    """
    largest, *others = sorted(tables, key=len, reverse=True)
    ids = {largest: np.arange(len(largest), dtype=np.int32)}
    for table in others:
        ids[table] = largest.absorb(table.vocabulary())
        table.clear()
    return largest.vocabulary(), ids


def sum_vocabularies(parts: Iterable[Vocabulary]) -> Vocabulary:
    """In the order of first sight. Unlike a text's words, these keys may hold any byte."""
    table, most = WordTable(), 0
    for part in parts:
        if (most := most + int(part.counts.max(initial=0))) >= 2**63:
            raise WvError("the summed counts may pass 2^63")
        table.absorb(_as_tokens(part))
    total = table.vocabulary()
    if ord(_MARK) not in total.utf8:
        return total
    keys = [bytes.fromhex(key[1:].decode()) if key[:1] == _MARK else key for key in total.encoded()]
    return Vocabulary.of(keys, total.counts)


def _as_tokens(words: Vocabulary) -> Vocabulary:
    is_whole = words.offsets[0] == 0 and words.offsets[-1] == len(words.utf8)
    if is_whole and (np.diff(words.offsets) > 0).all() and (words.utf8 > ord(" ")).all():
        return words
    keys = [_MARK + key.hex().encode() if _NO_TOKEN.search(key) else key for key in words.encoded()]
    return Vocabulary.of(keys, words.counts)
