"""Composing words from their character n-grams, as fastText does."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.vectors import Subwords
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.kernels.subwords import hash_ngrams

_END_OF_LINE = b"</s>"


def ngram_sums(subwords: Subwords, words: Sequence[bytes]) -> tuple[Floats, Longs]:
    """For each word, the sum of its n-grams' rows, and their number."""
    wrapped = [b"" if word == _END_OF_LINE else b"<%b>" % word for word in words]
    text = Vocabulary.of(wrapped, np.zeros(len(words), np.int64))
    starts = np.zeros(len(words) + 1, np.int64)
    ids = np.empty(len(text.spelling) * (subwords.longest - subwords.shortest + 1), np.int32)
    hash_ngrams(
        text.spelling,
        text.offsets,
        subwords.shortest,
        subwords.longest,
        len(subwords.matrix),
        starts,
        ids,
    )
    # Only the rows in use are gathered, since the table may be mapped, unaligned or float16.
    used, columns = np.unique(ids[: starts[-1]], return_inverse=True)
    members = csr_array(
        (np.ones(len(columns), np.float32), columns, starts), (len(words), len(used))
    )
    return members @ subwords.matrix[used].astype(np.float32, copy=False), np.diff(starts)


def compose(subwords: Subwords, words: Sequence[bytes]) -> Floats:
    """Vectors for words outside the vocabulary. One with no n-gram gets zeros."""
    sums, counts = ngram_sums(subwords, words)
    return sums / np.maximum(counts, 1).astype(np.float32)[:, None]
