"""One vector for each line of a text: a weighted mean of its words' vectors."""

from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Floats, Longs, check_memory
from wordvec_cli.core.vectors import Vectors
from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.counting.documents import documents_of, occurrences
from wordvec_cli.errors import WvError
from wordvec_cli.provenance import Step
from wordvec_cli.queries.lookup import other_spellings
from wordvec_cli.text.corpus import encode_text
from wordvec_cli.text.selection import Selection
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.spelling import Spelling

_SIF_SMOOTHING = 1e-3


def embed(
    vectors: Vectors,
    source: TextSource,
    weighting: Literal["mean", "sif"] = "mean",
    threads: int | None = None,
) -> Vectors:
    """A line with no known word gets zeros. Text is tokenised as the vectors' own was."""
    if vectors.tokenizer is not None:
        source = replace(source, spelling=Spelling(**vectors.tokenizer))
    corpus = encode_text(source, Selection(), threads, keeps_empty_lines=True)
    documents, tokens = documents_of(corpus), corpus.words
    check_memory(
        4 * len(documents) * vectors.dim, f"embedding {len(documents):,} lines", "split the text"
    )
    ids = _find(vectors, tokens)
    rows, is_known = _rows(vectors, tokens, ids)
    if not is_known.any():
        raise WvError(f"{source.name}: none of its words is in {vectors.name}")
    weights = _sif_weights(vectors, ids) if weighting == "sif" else np.ones(len(ids))
    rows *= weights[:, None]

    sums, totals = np.zeros((len(documents), vectors.dim), np.float32), np.zeros(len(documents))
    for words, lines, _ in occurrences(corpus):
        is_used = (words >= 0) & is_known[words]
        words, lines = words[is_used], lines[is_used]
        if len(words):
            span, lengths = slice(lines[0], lines[-1] + 1), np.bincount(lines - lines[0])
            starts = np.cumsum(np.insert(lengths, 0, 0))
            members = csr_array(
                (np.ones(len(words), np.float32), words, starts), (len(lengths), len(rows))
            )
            sums[span] += members @ rows
            totals[span] += lengths
    sums /= np.maximum(totals, 1)[:, None]

    share, empty = (
        tokens.counts[is_known].sum() / tokens.counts.sum(),
        np.count_nonzero(totals == 0),
    )
    progress.note(
        f"{share:.1%} of {tokens.counts.sum():,} tokens are known"
        + (f"; {empty:,} of {len(documents):,} lines have none, and get zeros" if empty else "")
    )
    step = Step(command="embed", options={"weighting": weighting}, input_sha256=corpus.sha256)
    return Vectors(documents, sums, space=vectors.space, provenance=[*vectors.provenance, step])


def _find(vectors: Vectors, tokens: Vocabulary) -> Longs:
    """Each token's row, by the same spellings that a query tries; -1 if it has none."""
    ids = vectors.words.find_all(tokens.encoded())
    words = list(tokens)
    retries = [
        (token, other)
        for token in np.flatnonzero(ids < 0).tolist()
        for other in other_spellings(words[token])
    ]
    if retries:
        found = vectors.words.find_all([encode_word(other) for _, other in retries])
        for (token, _), row in zip(retries, found.tolist(), strict=True):
            ids[token] = row if ids[token] < 0 else ids[token]
    return ids


def _rows(vectors: Vectors, tokens: Vocabulary, ids: Longs) -> tuple[Floats, NDArray[np.bool_]]:
    rows, is_known = np.zeros((len(ids), vectors.dim), np.float32), ids >= 0
    rows[is_known] = vectors.rows(ids[is_known])
    if vectors.subwords is not None and not is_known.all():
        from wordvec_cli.text.subwords import compose

        rows[~is_known] = compose(
            vectors.subwords, tokens.take(np.flatnonzero(~is_known)).encoded()
        )
        is_known |= rows.any(axis=1)
    return rows, is_known


def _sif_weights(vectors: Vectors, ids: Longs) -> Doubles:
    """Smooth inverse frequency (Arora, Liang and Ma 2017)."""
    counts = vectors.words.counts.astype(float)
    if not counts.any():
        progress.note(f"{vectors.name} has no counts, so they are estimated from the words' order")
        counts = 1 / np.arange(1, len(counts) + 1)
    chances = np.where(ids >= 0, counts[ids] / counts.sum(), 0)
    return _SIF_SMOOTHING / (_SIF_SMOOTHING + chances)
