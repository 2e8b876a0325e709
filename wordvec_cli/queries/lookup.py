"""From the word that a user types to its row."""

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.vectors import Vectors
from wordvec_cli.core.vocabulary import decode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.vocab import read_word_list
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.text.spelling import Spelling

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


def find_word(vectors: Vectors, word: str) -> int | None:
    """The word as typed; failing that, as the vectors' tokeniser spells it, or in lower case."""
    if (found := vectors.words.find(word)) is not None:
        return found
    for spelled in (
        Spelling(keep_case=True).normalize(word),
        Spelling().normalize(word),
        word.lower(),
    ):
        if (found := vectors.words.find(spelled)) is not None:
            return found
    return None


def word_id(vectors: Vectors, word: str) -> int:
    found = find_word(vectors, word)
    if found is None:
        raise UnknownWordError(word, vectors)
    if vectors.words[found] != word:
        progress.note(f"{quoted(word)} is absent; using {quoted(vectors.words[found])}")
    return found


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
