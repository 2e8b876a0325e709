"""From the word that a user types to its row."""

from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.vectors import Vectors
from wordvec_cli.core.vocabulary import decode_word, encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.vocab import read_word_list
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.text.spelling import Spelling

_AS_TYPED, _LOWERED = Spelling(keep_case=True), Spelling()
_SUGGESTED_AMONG = 100_000
_LONGEST_TYPO = 60


class UnknownWordError(WvError):
    def __init__(self, word: str, vectors: Vectors) -> None:
        super().__init__(f"{quoted(word)} is not in {vectors.name}")
        self.word = word
        self._vectors = vectors

    def __str__(self) -> str:
        """With close spellings, which take a moment to find."""
        close = ", ".join(_close_spellings(self.word, self._vectors))
        return self.args[0] + (f"; did you mean {close}?" if close else "")


class Entry(NamedTuple):
    word: str
    """As the vectors spell it."""
    row: Floats


def other_spellings(word: str) -> list[str]:
    """What to try for a word that is absent: as the tokeniser spells it, then in lower case."""
    spellings = (_AS_TYPED.normalize(word), _LOWERED.normalize(word), word.lower())
    return [spelled for spelled in dict.fromkeys(spellings) if spelled != word]


def find_word(vectors: Vectors, word: str) -> int | None:
    found = map(vectors.words.find, (word, *other_spellings(word)))
    return next((row for row in found if row is not None), None)


def look_up(vectors: Vectors, word: str) -> Entry:
    """A word's own vector, or failing that, the one that its character n-grams give it."""
    if (found := find_word(vectors, word)) is not None:
        spelled = vectors.words[found]
        if spelled != word:
            progress.note(f"{quoted(word)} is absent; using {quoted(spelled)}")
        return Entry(spelled, vectors.rows(np.array([found]))[0])
    if vectors.subwords is not None:
        from wordvec_cli.text.subwords import compose

        (row,) = compose(vectors.subwords, [encode_word(word)])
        if not np.isfinite(row).all():
            raise vectors.not_finite()
        if row.any():
            progress.note(f"{quoted(word)} is absent; using its character n-grams")
            return Entry(word, row)
    raise UnknownWordError(word, vectors)


def listed_ids(vectors: Vectors, path: PathLike) -> Longs:
    """The sorted rows of the words in a list. A note counts those that have none."""
    words = read_word_list(path, lambda word: find_word(vectors, word) is not None)
    found = [find_word(vectors, word) for word in words]
    missing = [word for word, row in zip(words, found, strict=True) if row is None]
    if len(missing) == len(words):
        raise WvError(f"{display_name(path)}: none of its words is in {vectors.name}")
    if missing:
        progress.note(
            f"{display_name(path)}: {len(missing):,} of {len(words):,} words are not in "
            f"{vectors.name}, such as {quoted(missing[0])}"
        )
    return np.unique([row for row in found if row is not None])


def _close_spellings(word: str, vectors: Vectors) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(word) > _LONGEST_TYPO:
        return []
    words = list(map(decode_word, vectors.words.encoded(_SUGGESTED_AMONG)))
    edits = 1 if len(word) < 5 else 2
    # Of equally close words the earlier comes first, and that is the more frequent.
    matches = process.extract(
        word, words, scorer=OSA.distance, processor=str.lower, score_cutoff=edits, limit=3
    )
    return [match for match, _, _ in matches]
