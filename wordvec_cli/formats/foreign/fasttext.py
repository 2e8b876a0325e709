"""fastText's .bin files, with their character n-grams."""

import struct
from collections import deque
from dataclasses import replace

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.fasttext_layout import (
    ARGUMENTS,
    MAGIC,
    NEGATIVE_SAMPLING,
    SOFTMAX,
    SUPERVISED,
    VERSION,
    Arguments,
    Cursor,
    read_head,
)
from wordvec_cli.formats.foreign.rows import keyed_vectors, row_blocks
from wordvec_cli.formats.labels import Labels, check_keys
from wordvec_cli.parallel import Workers
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output

_WORDS_AT_ONCE = 2048


def recognizes(source: Input) -> bool:
    """The oldest files start with their arguments, and no signature."""
    start = source.peek(size := struct.calcsize(ARGUMENTS))
    if start.startswith(MAGIC) or len(start) < size:
        return start.startswith(MAGIC)
    given = Arguments(*struct.unpack(ARGUMENTS, start))
    is_known = 1 <= given.loss <= SOFTMAX and 1 <= given.model <= SUPERVISED
    return is_known and given.dim > 0 and min(given.buckets, given.shortest, given.longest) >= 0


def read(source: Input, labels: Labels) -> VectorSet:
    labels.refuse(source.name)
    head = read_head(source, cursor := Cursor(source))
    given, words, counts, count = head.arguments, head.entries, head.counts, head.word_count
    if cursor.has_magic and cursor.numbers("?", "input matrix")[0]:
        raise WvError(
            f"{source.name} is a quantised fastText classifier (.ftz), which `wv classify predict` "
            "takes; for its vectors, use the model's .bin"
        )
    inputs = cursor.matrix(given.dim, "input matrix")
    cursor.take(cursor.has_magic, "output matrix")
    outputs = cursor.matrix(given.dim, "output matrix")
    if not (count > 0 and given.buckets >= 0 and len(inputs) == count + given.buckets):
        raise cursor.broken("header")

    words, matrix, subwords = words[:count], inputs[:count].copy(), None
    if head.ngram_lengths:
        subwords = Subwords(*head.ngram_lengths, inputs[count:], given.buckets)
        _add_ngrams(matrix, words, subwords)
    vectors = keyed_vectors(words, matrix, source.name, np.maximum(counts[:count], 0))
    has_contexts = given.model != SUPERVISED and given.loss in (NEGATIVE_SAMPLING, SOFTMAX)
    is_kept = has_contexts and len(outputs) == len(vectors.words) and outputs.any()
    contexts = VectorSet(vectors.words, Storage(outputs), name=source.name) if is_kept else None
    return replace(vectors, subwords=subwords, context_vectors=contexts)


def _add_ngrams(rows: Floats, words: list[bytes], subwords: Subwords) -> None:
    """A word's vector is the mean of its own row and its n-grams' rows."""
    from wordvec_cli.text.subwords import ngram_sums

    def compose(span: slice) -> None:
        sums, counts = ngram_sums(subwords, words[span])
        with np.errstate(all="ignore"):
            rows[span] = (rows[span] + sums) / (counts[:, None] + 1)

    spans = tiles(len(words), _WORDS_AT_ONCE)
    with Workers() as workers:
        deque(progress.counted(workers.map(compose, spans), "composing", spans, "words"), maxlen=0)


def write(vectors: VectorSet, output: Output) -> None:
    from wordvec_cli.text.subwords import ngram_sums

    check_keys(vectors.words, b"\0", "fastText's format")
    words, subwords, dim = vectors.words.encoded(), vectors.subwords, vectors.dim
    given = Arguments(dim)
    if subwords is not None:
        given = given._replace(
            buckets=subwords.buckets, shortest=subwords.shortest, longest=subwords.longest
        )
    counts = np.maximum(vectors.words.counts, 1).tolist()
    output.write(MAGIC + struct.pack("<i", VERSION) + struct.pack(ARGUMENTS, *given))
    output.write(struct.pack("<3i2q", len(words), len(words), 0, min(sum(counts), 2**62), -1))
    entries = zip(words, counts, strict=True)
    output.write(b"".join(word + struct.pack("<xqb", count, 0) for word, count in entries))

    output.write(struct.pack("<?2q", False, len(words) + given.buckets, dim))
    for span, rows in row_blocks(vectors):
        if subwords is not None:
            # The row that, averaged with the word's n-grams, gives its vector.
            sums, ngrams = ngram_sums(subwords, words[span])
            rows = (rows * (ngrams[:, None] + 1) - sums).astype(np.float32)
        output.write(rows.data)
    for span in tiles(given.buckets, _WORDS_AT_ONCE):
        assert subwords is not None
        output.write(subwords.rows(np.arange(span.start, span.stop)).data)

    output.write(struct.pack("<?2q", False, len(words), dim))
    has_contexts = vectors.shares_words_with_contexts
    for _, rows in row_blocks(vectors.contexts() if has_contexts else vectors):
        output.write(rows.data if has_contexts else bytes(rows.nbytes))
