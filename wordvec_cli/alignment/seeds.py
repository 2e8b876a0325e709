"""The pairs of rows that an alignment starts from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordvec_cli import progress
from wordvec_cli.alignment.language import Language
from wordvec_cli.alignment.settings import AlignSettings
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.tiles import by_tiles
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.dictionary import read_dictionary
from wordvec_cli.parallel import Workers
from wordvec_cli.queries.lookup import find_entries, find_words, rows_of
from wordvec_cli.streams.inputs import PathLike, display_name
from wordvec_cli.streams.tables import Dialect
from wordvec_cli.text.source import TextSource

NO_WORD = -1


@dataclass(frozen=True)
class Seeds:
    """Row i of `source` belongs with row i of `target`. Both are normalised."""

    source: Floats
    target: Floats
    ids: Longs
    """Each side's word ids; NO_WORD for a row that is no single word's."""

    def __len__(self) -> int:
        return len(self.source)

    def take(self, chosen: Longs) -> "Seeds":
        return Seeds(self.source[chosen], self.target[chosen], self.ids[:, chosen])

    def digest(self) -> str:
        return hashlib.sha256(self.source.tobytes() + self.target.tobytes()).hexdigest()


def joined(parts: Sequence[Seeds]) -> Seeds:
    source, target = (
        np.vstack([one.source for one in parts]),
        np.vstack([one.target for one in parts]),
    )
    return Seeds(source, target, np.hstack([one.ids for one in parts]))


def word_seeds(source: Language, target: Language, ids: Longs) -> Seeds:
    first, second = (
        side.unmapped.prepared(side.vectors.rows(own))
        for side, own in zip((source, target), ids, strict=True)
    )
    return Seeds(first, second, ids)


def frequent_seeds(source: Language, target: Language, places: Longs) -> Seeds:
    """From places among each side's frequent words."""
    ids = np.stack([source.frequent_ids[places[0]], target.frequent_ids[places[1]]])
    return Seeds(source.frequent[places[0]], target.frequent[places[1]], ids)


def gather(source: Language, target: Language, settings: AlignSettings, workers: Workers) -> Seeds:
    parts = []
    if settings.dictionary is not None:
        parts.append(_from_dictionary(source, target, settings.dictionary, settings))
    if settings.identical:
        parts.append(word_seeds(source, target, shared_ids(source.vectors, target.vectors)))
    if settings.parallel is not None:
        first, second = (
            _sentences(side, path, settings.encoding, workers)
            for side, path in zip((source, target), settings.parallel, strict=True)
        )
        _check_paired(
            len(first),
            len(second),
            display_name(settings.parallel[0]),
            display_name(settings.parallel[1]),
            "lines",
        )
        parts.append(Seeds(first, second, np.full((2, len(first)), NO_WORD)))
    if settings.rows:
        sizes = len(source.vectors.words), len(target.vectors.words)
        _check_paired(*sizes, source.vectors.name, target.vectors.name, "rows")
        parts.append(word_seeds(source, target, np.tile(np.arange(sizes[0]), (2, 1))))
    seeds = joined(parts)
    usable = np.flatnonzero(seeds.source.any(axis=1) & seeds.target.any(axis=1))
    if len(usable) == len(seeds):
        return seeds
    progress.note(
        f"skipped {len(seeds) - len(usable):,} of {len(seeds):,} pairs that lack a vector"
    )
    return seeds.take(usable)


def shared_ids(first: VectorSet, second: VectorSet) -> Longs:
    """Each side's ids of the words that both spell alike."""
    theirs = second.words.find_all(first.words.encoded())
    ours = np.flatnonzero(((theirs >= 0) & (theirs < second.word_count))[: first.word_count])
    return np.stack([ours, theirs[ours]])


def _check_paired(first: int, second: int, first_name: str, second_name: str, what: str) -> None:
    if first != second:
        raise WvError(
            f"{first_name} has {first:,} {what} and {second_name} has {second:,}; "
            "they must pair up one by one"
        )


def _from_dictionary(
    source: Language, target: Language, path: PathLike, settings: AlignSettings
) -> Seeds:
    entries = read_dictionary(path, settings.encoding, Dialect(settings.separator, settings.header))
    (first, first_ids), (second, second_ids) = (
        _entry_rows(side, words)
        for side, words in zip((source, target), zip(*entries, strict=True), strict=True)
    )
    is_known = first.any(axis=1), second.any(axis=1)
    is_usable = is_known[0] & is_known[1]
    if not is_usable.all():
        example = " ".join(entries[int(np.argmin(is_usable))]).strip()
        uncut = sum(not translation for _, translation in entries)
        progress.note(
            f"{display_name(path)}: skipped {np.sum(~is_usable):,} of {len(entries):,} pairs, such "
            f"as {quoted(example)}: {np.sum(~is_known[0]):,} sources and "
            f"{np.sum(~is_known[1]):,} targets are unknown"
            + (f"; {uncut:,} lines need a tab between their two sides" if uncut else "")
        )
    lefts, rights = zip(*entries, strict=True)
    is_reversed = (find_words(target.vectors, lefts) >= 0) & (
        find_words(source.vectors, rights) >= 0
    )
    if is_reversed.sum() > 2 * np.sum((first_ids >= 0) & (second_ids >= 0)) + 2:
        raise WvError(
            f"{display_name(path)}: its first column is in the language of {target.vectors.name}; "
            "swap the columns, or the two vector files"
        )
    return Seeds(first, second, np.stack([first_ids, second_ids])).take(np.flatnonzero(is_usable))


def _entry_rows(side: Language, entries: Sequence[str]) -> tuple[Floats, Longs]:
    """An entry of several words that is no phrase gets their mean, if all are known."""
    vectors = side.vectors
    ids = find_entries(vectors, entries)
    rows = rows_of(vectors, entries, ids)
    long = [place for place in np.flatnonzero(ids < 0).tolist() if " " in entries[place]]
    words = [word for place in long for word in entries[place].split()]
    parts = unit(rows_of(vectors, words, find_entries(vectors, words)))
    start = 0
    for place in long:
        own = parts[start : (start := start + len(entries[place].split()))]
        rows[place] = own.mean(axis=0) * own.any(axis=1).all()
    return side.unmapped.prepared(rows), ids


def _sentences(side: Language, path: PathLike, encoding: str, workers: Workers) -> Floats:
    """Each line's mean word. The words are normalised first, as a map will normalise them."""
    from wordvec_cli.queries.embedding import embed

    vectors = side.vectors
    words = VectorSet(
        vectors.words,
        Storage(by_tiles(side.unmapped.prepared, vectors.rows(), workers)),
        tokenizer=vectors.tokenizer,
        name=vectors.name,
    )
    means = embed(words, TextSource([path], encoding), threads=workers.count).rows()
    return unit(means) if side.unmapped.normalizes else means
