"""Composing words from their character n-grams, as fastText does."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.kernels.subwords import hash_ngrams

END_OF_LINE = b"</s>"


def ngram_buckets(
    words: Sequence[bytes], shortest: int, longest: int, buckets: int
) -> tuple[Longs, Ids]:
    """Word w's n-grams fall in the buckets `ids[starts[w]:starts[w + 1]]`."""
    wrapped = [b"" if word == END_OF_LINE else b"<%b>" % word for word in words]
    text = Vocabulary.of(wrapped, np.zeros(len(words), np.int64))
    starts = np.zeros(len(words) + 1, np.int64)
    ids = np.empty(len(text.utf8) * (longest - shortest + 1), np.int32)
    hash_ngrams(text.utf8, text.offsets, shortest, longest, buckets, starts, ids)
    return starts, ids[: starts[-1]]


def ngram_sums(subwords: Subwords, words: Sequence[bytes]) -> tuple[Floats, Longs]:
    """For each word, the sum of its n-grams' rows, and their number."""
    from scipy.sparse import csr_array

    starts, ids = ngram_buckets(words, subwords.shortest, subwords.longest, subwords.buckets)
    # Only the rows in use are gathered, since the table may be mapped, unaligned or float16.
    used, columns = np.unique(ids, return_inverse=True)
    members = csr_array(
        (np.ones(len(columns), np.float32), columns, starts), (len(words), len(used))
    )
    return members @ subwords.rows(used), np.diff(starts)


def compose(subwords: Subwords, words: Sequence[bytes]) -> Floats:
    """Vectors for words outside the vocabulary. One with no trained n-gram gets zeros."""
    starts, ids = ngram_buckets(words, subwords.shortest, subwords.longest, subwords.buckets)
    rows = np.zeros((len(words), subwords.matrix.shape[1]), np.float32)
    for row, (start, end) in zip(rows, pairwise(starts.tolist()), strict=True):
        if (found := subwords.find(ids[start:end])).max(initial=-1) >= 0:
            row[:] = subwords.matrix[found].mean(axis=0, dtype=np.float32)
    return rows
