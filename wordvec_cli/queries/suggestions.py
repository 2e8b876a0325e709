"""What a word that has no vector may have been meant as."""

import re
from contextlib import suppress
from itertools import compress

import numpy as np

from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import decode_word, encode_word

_SUGGESTED_AMONG = 100_000
_LONGEST_TYPO = 60
_MOST_SUGGESTIONS = 3
# By names that both Python and iconv know.
_OLD_ENCODINGS = ("latin1", "cp1252", "cp1250", "cp1251", "koi8-r", "gbk", "shift_jis", "euc-kr")
# ConceptNet's /c/en/king, Wikipedia2Vec's ENTITY/King; king_NOUN, king|NOUN, king-n and king.n.01.
_PREFIX = re.compile(rb"/c/[a-z]{2,3}/|/[a-z]{2}/|ENTITY/")
_SUFFIX = re.compile(rb"(?:[_|/]|::)[A-Z][A-Z$]*|[-_.#][nvarj](?:\.[0-9]+)?")
_LONGEST_TAG = 12


def suggestion_for(word: str, vectors: VectorSet) -> str:
    """The end of a message, or nothing."""
    if encoding := _encoding_that_finds(word, vectors):
        return (
            f"; its keys are not UTF-8, and it has that word in {encoding}. Convert it with "
            f"`wv convert FILE --to tsv | iconv -f {encoding} -t utf-8 | wv convert -o vectors.wv`"
        )
    close = _tagged_keys(word, vectors) or _close_spellings(word, vectors)
    return f"; did you mean {', '.join(close)}?" if close else ""


def _encoding_that_finds(word: str, vectors: VectorSet) -> str | None:
    for encoding in () if word.isascii() else _OLD_ENCODINGS:
        with suppress(UnicodeEncodeError):
            key = decode_word(word.encode(encoding))
            if not key.isprintable() and key in vectors.words:
                return encoding
    return None


def _tagged_keys(word: str, vectors: VectorSet) -> list[str]:
    """Among all the words, since a file of many languages may have the wanted one last."""
    utf8, offsets, rows = vectors.words.utf8.tobytes(), vectors.words.offsets, set()
    for spelling in {encode_word(one.replace(" ", "_")) for one in (word, word.lower()) if one}:
        beside_mark = rb"%b(?:(?=[-_|/:.#])|(?<=/%b))" % ((re.escape(spelling),) * 2)
        starts = np.fromiter((hit.start() for hit in re.finditer(beside_mark, utf8)), int)
        owners = np.searchsorted(offsets[1:-1], starts, "right")
        before, after = starts - offsets[owners], offsets[owners + 1] - starts - len(spelling)
        is_at_edge = (np.minimum(before, after) == 0) & (before + after <= _LONGEST_TAG)
        for row in owners[is_at_edge].tolist():
            head, _, tail = vectors.words.bytes_of(row).partition(spelling)
            tag = _PREFIX.fullmatch(head) if not tail else not head and _SUFFIX.fullmatch(tail)
            if tag and vectors.norms[row]:
                rows.add(row)
    return [vectors.words[row] for row in sorted(rows)[:_MOST_SUGGESTIONS]]


def _close_spellings(word: str, vectors: VectorSet) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(word) > _LONGEST_TYPO:
        return []
    keys = vectors.words.encoded(_SUGGESTED_AMONG)
    words = list(map(decode_word, compress(keys, vectors.norms[: len(keys)].tolist())))
    edits = 1 if len(word) < 5 else 2
    # Of equally close words the earlier comes first, and that is the more frequent.
    matches = process.extract(
        word,
        words,
        scorer=OSA.distance,
        processor=str.lower,
        score_cutoff=edits,
        limit=_MOST_SUGGESTIONS,
    )
    return [match for match, _, _ in matches]
