"""What the readers and writers of other tools' vectors share."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.storage import Storage, row_norms
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary, decode_word
from wordvec_cli.errors import UnstorableKeyError, WvError, quoted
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
    words = labels.read(matrix.shape)[0] or Vocabulary.numbered(len(matrix), 0)
    if len(words) != len(matrix):
        raise WvError(
            f"{name} has {len(matrix):,} rows, but --labels has {len(words):,}; "
            "give one label a line"
        )
    return vectors_named(words, matrix, name)


def vectors_named(words: Vocabulary, matrix: NDArray[Any], name: str) -> VectorSet:
    norms = checked_norms(matrix, words.__getitem__, name)
    return VectorSet(words, Storage(matrix, stored_norms=norms), name=name)


def as_stored(matrix: NDArray[Any]) -> NDArray[Any]:
    """float16 stays, and the rest is float32. What overflows is refused with the norms."""
    with np.errstate(over="ignore"):
        dtype = np.float16 if matrix.dtype == np.float16 else np.float32
        return np.require(matrix, dtype, ["C", "ALIGNED"])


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


def spelled_rows(separator: bytes, rows: Floats) -> list[bytes]:
    """In the shortest decimals that read back exactly."""
    # orjson prints numbers many times faster than numpy or Python.
    text = orjson.dumps(rows, option=orjson.OPT_SERIALIZE_NUMPY)
    return text[2:-2].replace(b",", separator).split(b"]%b[" % separator)


def text_keys(words: Vocabulary, where: str) -> list[str]:
    """For a format that holds nothing but Unicode."""
    try:
        return [key.decode() for key in words.encoded()]
    except UnicodeDecodeError as error:
        raise UnstorableKeyError(
            f"the key {quoted(decode_word(error.object))} is not UTF-8, so it cannot be stored in "
            f"{where}; write .wv instead, or leave it out with --words"
        ) from None


def keyed_lines(
    vectors: VectorSet,
    separator: bytes,
    spell: Callable[[Floats], Iterable[bytes]],
    keys: list[bytes] | None = None,
) -> Iterator[bytes]:
    keys, pattern = keys or vectors.words.encoded(), b"%b" + separator + b"%b\n"
    for span, rows in row_blocks(vectors):
        yield b"".join([pattern % line for line in zip(keys[span], spell(rows), strict=True)])
