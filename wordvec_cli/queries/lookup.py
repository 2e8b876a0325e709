"""From the word that a user types to its row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.frequency import note_unless_frequent
from wordvec_cli.core.tokenizer import INNER_MARK
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.vocab import read_word_list
from wordvec_cli.queries.suggestions import suggestion_for
from wordvec_cli.streams.inputs import PathLike, display_name


class UnknownWordError(WvError, KeyError):
    """The vectors have none for `word`."""

    def __init__(self, word: str, vectors: VectorSet) -> None:
        cause = "has only a row of zeros in" if _has_row(vectors, word) else "is not in"
        super().__init__(f"{quoted(word)} {cause} {vectors.name}")
        self.word = word
        self._vectors = vectors

    def __str__(self) -> str:
        """With close spellings, which take a moment to find."""
        return self.args[0] + suggestion_for(self.word, self._vectors)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the message, and not all the vectors with it."""
        return WvError, (str(self),)


class Entry(NamedTuple):
    word: str
    """As the vectors spell it."""
    row: Floats


def find_word(vectors: VectorSet, word: str) -> int | None:
    """A row of zeros is an absent word, as other tools write one for padding."""
    return next(_rows_with_vectors(vectors, vectors.tokenizer.keys_for(word)), None)


def _has_row(vectors: VectorSet, word: str) -> bool:
    return any(key in vectors.words for key in vectors.tokenizer.keys_for(word))


def _rows_with_vectors(vectors: VectorSet, keys: Iterable[str]) -> Iterator[int]:
    return (row for row in map(vectors.words.find, keys) if row is not None and vectors.norms[row])


def find_words(vectors: VectorSet, words: Sequence[str], with_zeros: bool = False) -> Longs:
    """The same for many words; -1 for each that has no vector, or `with_zeros`, no row."""

    def find_all(keys: Iterable[str]) -> Longs:
        ids = vectors.words.find_all(list(map(encode_word, keys)))
        return ids if with_zeros else vectors.present(ids)

    ids = np.full(len(words), -1) if vectors.tokenizer.has_pieces else find_all(words)
    absent = np.flatnonzero(ids < 0).tolist()
    keys = [(place, key) for place in absent for key in vectors.tokenizer.keys_for(words[place])]
    found = find_all(key for _, key in keys).tolist() if keys else []
    for (place, _), row in zip(reversed(keys), reversed(found), strict=True):
        if row >= 0:
            ids[place] = row
    return ids


def find_entries(vectors: VectorSet, entries: Sequence[str]) -> Longs:
    """As a query finds words; but dictionaries are often in lower case where vectors are not."""
    ids = find_words(vectors, entries)
    absent = np.flatnonzero(ids < 0)
    if vectors.tokenizer.keep_case:
        ids[absent] = find_words(vectors, [entries[place].title() for place in absent.tolist()])
    return ids


def can_compose(vectors: VectorSet) -> bool:
    return vectors.subwords is not None or vectors.tokenizer.has_pieces


def composed(vectors: VectorSet, words: Sequence[str]) -> Floats:
    """Vectors for unseen words, from n-grams or BPE pieces. Zeros where there is none."""
    rows = np.zeros((len(words), vectors.dim), np.float32)
    if vectors.tokenizer.has_pieces:
        for row, pieces in zip(rows, vectors.tokenizer.pieces_of(words), strict=True):
            if ids := list(_rows_with_vectors(vectors, pieces)):
                row[:] = vectors.weighted_rows(np.array(ids)).mean(axis=0)
    elif vectors.subwords is not None and words:
        from wordvec_cli.text.subwords import compose

        words = list(map(vectors.tokenizer.normalize, words))
        rows = compose(vectors.subwords, list(map(encode_word, words)))
        if not np.isfinite(rows).all():
            raise vectors.not_finite()
    return rows


def rows_of(vectors: VectorSet, words: Sequence[str], ids: Longs) -> Floats:
    """The rows `ids`, and where one is negative, what the word composes to."""
    rows = np.empty((len(words), vectors.dim), np.float32)
    rows[ids >= 0] = vectors.rows(ids[ids >= 0])
    rows[ids < 0] = composed(vectors, [words[place] for place in np.flatnonzero(ids < 0).tolist()])
    return rows


def look_up(vectors: VectorSet, word: str) -> Entry:
    """A word's own vector, or failing that, the one that its parts give it."""
    if (found := find_word(vectors, word)) is not None:
        spelled = vectors.words[found]
        if spelled != word and not vectors.tokenizer.has_pieces:
            progress.note(f"{quoted(word)} is absent; using {quoted(spelled)}")
        return Entry(spelled, vectors.rows(np.array([found]))[0])
    (row,) = composed(vectors, [word])
    if not row.any():
        raise UnknownWordError(word, vectors)
    parts = "pieces" if vectors.tokenizer.has_pieces else "character n-grams"
    progress.note(f"{quoted(word)} is absent; using its {parts}")
    return Entry(word, row)


def listed_ids(vectors: VectorSet, path: PathLike, in_order: bool = False) -> Longs:
    """The rows of a list's words, zeros included, sorted or `in_order`. A note counts the rest."""
    words = read_word_list(path, lambda word: _has_row(vectors, word))
    found = find_words(vectors, words, with_zeros=True)
    if vectors.tokenizer.has_pieces:
        # A list of pieces means them as they stand, and a list of words means their pieces.
        exact = vectors.words.find_all(list(map(encode_word, words)))
        found = exact if np.sum(exact >= 0) >= np.sum(found >= 0) else found
    missing = [word for word, row in zip(words, found, strict=True) if row < 0]
    if len(missing) == len(words):
        raise WvError(f"{display_name(path)}: none of its words is in {vectors.name}")
    if missing:
        progress.note(
            f"{display_name(path)}: {len(missing):,} of {len(words):,} words are not in "
            f"{vectors.name}, such as {quoted(missing[0])}"
        )
    ids, firsts = np.unique(found[found >= 0], return_index=True)
    return ids[np.argsort(firsts)] if in_order else ids


def allowed_rows(vectors: VectorSet, among: PathLike | int | None) -> Longs | int | None:
    """What `--among` leaves of a search."""
    if isinstance(among, int):
        note_unless_frequent(vectors, among)
    if among is None or isinstance(among, int):
        return whole_words(vectors, among)
    return listed_ids(vectors, among)


def whole_words(vectors: VectorSet, first: int | None) -> Longs | int | None:
    """Of the first rows, or of all, those that can be an answer: no piece from inside a word."""
    if not vectors.tokenizer.marks_inner_pieces:
        return first
    return np.flatnonzero(~vectors.words.starts_with(INNER_MARK.encode(), first))
