"""One vector for each line of a text: a weighted mean of its words' vectors."""

from dataclasses import replace
from itertools import chain
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Floats, Longs, check_memory
from wordvec_cli.core.frequency import is_alphabetical
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.documents import documents_of, occurrences
from wordvec_cli.errors import WvError
from wordvec_cli.provenance import Step
from wordvec_cli.queries.lookup import find_words, rows_of
from wordvec_cli.text.corpus import Corpus, encode_text
from wordvec_cli.text.phrases import unpack_phrases
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

SIF_SMOOTHING = 1e-3


def embed(
    vectors: VectorSet,
    source: TextSource,
    weighting: Literal["mean", "sif"] = "mean",
    threads: int | None = None,
    needs_known: bool = True,
) -> VectorSet:
    """A line with no known word gets zeros. With `needs_known`, they cannot all be such lines."""
    corpus = encode_for(vectors, replace(source, is_part=not needs_known), threads)
    documents, tokens = documents_of(corpus), corpus.words
    check_memory(
        4 * len(documents) * vectors.dim, f"embedding {len(documents):,} lines", "split the text"
    )
    rows, sizes = _weighted_rows(vectors, tokens, weighting, _words_of_phrases(vectors))
    is_known = sizes > 0
    if not is_known.any() and needs_known:
        raise WvError(f"{source.name}: none of its words is in {vectors.name}")

    sums, totals = np.zeros((len(documents), vectors.dim), np.float32), np.zeros(len(documents))
    if not is_known.any():
        return VectorSet(documents, Storage(sums))
    for found, lines, _ in occurrences(corpus):
        is_used = (found >= 0) & is_known[found]
        found, lines = found[is_used], lines[is_used]
        if len(found):
            span, lengths = slice(lines[0], lines[-1] + 1), np.bincount(lines - lines[0])
            starts = np.cumsum(np.insert(lengths, 0, 0))
            members = csr_array(
                (np.ones(len(found), np.float32), found, starts), (len(lengths), len(rows))
            )
            sums[span] += members @ rows
            totals[span] += members @ sizes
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
    return VectorSet(
        documents, Storage(sums), space=vectors.space, provenance=[*vectors.provenance, step]
    )


def _weighted_rows(
    vectors: VectorSet,
    tokens: Vocabulary,
    weighting: Literal["mean", "sif"],
    phrases: dict[bytes, list[bytes]],
) -> tuple[Floats, Doubles]:
    """What each token adds to its line's sum, and how many known words that stands for.

    A phrase that was too rare to get a vector falls back to its words, which may be phrases too.
    """
    ids, rows = token_rows(vectors, tokens)
    sizes = rows.any(axis=1).astype(float)
    if weighting == "sif":
        rows *= sif_weights(vectors, ids)[:, None]
    unknown = np.flatnonzero(sizes == 0)
    keys = zip(unknown.tolist(), tokens.take(unknown).encoded(), strict=True) if phrases else ()
    if rare := {place: phrases[key] for place, key in keys if key in phrases}:
        numbers = {word: n for n, word in enumerate(dict.fromkeys(chain(*rare.values())))}
        words = Vocabulary.of(list(numbers), np.zeros(len(numbers), np.int64))
        word_rows, word_sizes = _weighted_rows(vectors, words, weighting, phrases)
        for place, phrase in rare.items():
            parts = [numbers[word] for word in phrase]
            rows[place], sizes[place] = word_rows[parts].sum(axis=0), word_sizes[parts].sum()
    return rows, sizes


def _words_of_phrases(vectors: VectorSet) -> dict[bytes, list[bytes]]:
    passes = unpack_phrases(vectors.tokenizer.phrases)
    return {b"_".join(words): words for phrases in reversed(passes) for words in phrases}


def encode_for(vectors: VectorSet, source: TextSource, threads: int | None) -> Corpus:
    """Every token and every line of a text, tokenised as the vectors' own was."""
    return encode_text(
        source.tokenized_as(vectors.tokenizer), VocabularyFilter(), threads, keeps_empty_lines=True
    )


def token_rows(vectors: VectorSet, tokens: Vocabulary) -> tuple[Longs, Floats]:
    """The ids and vectors of tokens that are in the vectors' own spelling already."""
    plain, words = replace(vectors, tokenizer=NO_TOKENIZER), list(tokens)
    ids = find_words(plain, words)
    return ids, rows_of(plain, words, ids)


def sif_weights(vectors: VectorSet, ids: Longs) -> Doubles:
    """Smooth inverse frequency (Arora, Liang and Ma 2017)."""
    counts = vectors.words.counts.astype(float)
    if is_alphabetical(vectors):
        progress.note(f"{vectors.name} is in alphabetical order, so all its words weigh the same")
        return np.ones(len(ids))
    if not counts.any():
        progress.note(f"{vectors.name} has no counts, so they are estimated from the words' order")
        counts = 1 / np.arange(1, len(counts) + 1)
    chances = np.where(ids >= 0, counts[ids] / counts.sum(), 0)
    return SIF_SMOOTHING / (SIF_SMOOTHING + chances)
