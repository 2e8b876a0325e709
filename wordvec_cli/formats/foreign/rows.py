"""What the readers and writers of other tools' vectors share."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.storage import Storage, row_norms
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary, decode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.formats.labels import Labels


def keyed_vectors(
    keys: list[bytes], matrix: NDArray[Any], name: str, counts: Longs | None = None
) -> VectorSet:
    """Check rows that were read from a file. Of those that share a key, the first is kept."""
    norms = checked_norms(matrix, lambda row: decode_word(keys[row]), name)
    counts = np.zeros(len(keys), np.int64) if counts is None else counts
    if repeats := len(keys) - len(set(keys)):
        progress.note(f"{name}: {repeats:,} keys are repeated; the first row of each is kept")
        kept = sorted(dict(zip(reversed(keys), reversed(range(len(keys))), strict=True)).values())
        keys, counts, matrix, norms = (
            [keys[row] for row in kept],
            counts[kept],
            matrix[kept],
            norms[kept],
        )
    return VectorSet(Vocabulary.of(keys, counts), Storage(matrix, stored_norms=norms), name=name)


def labelled_vectors(matrix: NDArray[Any], labels: Labels, name: str) -> VectorSet:
    """Rows with no keys of their own take the labels, or else their numbers from 0."""
    words = labels.read()[0] or Vocabulary.numbered(len(matrix), 0)
    if len(words) != len(matrix):
        raise WvError(
            f"{name} has {len(matrix):,} rows, but --labels has {len(words):,}; "
            "give one label a line, with no header"
        )
    norms = checked_norms(matrix, words.__getitem__, name)
    return VectorSet(words, Storage(matrix, stored_norms=norms), name=name)


def checked_norms(matrix: NDArray[Any], key_of: Callable[[int], str], name: str) -> Floats:
    if not matrix.size:
        raise WvError(f"{name}: it holds no vectors")
    norms = row_norms(matrix)
    for row in np.flatnonzero(~np.isfinite(norms))[:1]:
        raise WvError(
            f"{name}: row {row + 1} ({quoted(key_of(int(row)))}) holds NaN, infinity or a "
            "number too large for float32"
        )
    return norms


def row_blocks(vectors: VectorSet) -> Iterator[tuple[slice, Floats]]:
    """The vectors a few at a time, showing progress."""
    spans = row_tiles(len(vectors.words), vectors.dim)
    for span in progress.counted(spans, "writing", spans, "rows"):
        yield span, np.ascontiguousarray(vectors.rows(span))
        vectors.storage.release(span)


def keyed_lines(
    vectors: VectorSet, separator: bytes, spell: Callable[[Floats], Iterable[bytes]]
) -> Iterator[bytes]:
    keys, pattern = vectors.words.encoded(), b"%b" + separator + b"%b\n"
    for span, rows in row_blocks(vectors):
        yield b"".join([pattern % line for line in zip(keys[span], spell(rows), strict=True)])
