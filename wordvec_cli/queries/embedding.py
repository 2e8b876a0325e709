"""One vector for each line of a text: a weighted mean of its words' vectors."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Literal

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles, Floats, Longs, check_memory
from wordvec_cli.core.frequency import is_alphabetical
from wordvec_cli.core.runs import Runs
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.documents import named_documents
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.simd import padded_rows
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.queries.lookup import find_words, rows_of
from wordvec_cli.queries.pooling import Meanings, Pooled, pool_lines
from wordvec_cli.text.corpus import Corpus, ProvisionalCorpus, encode_text
from wordvec_cli.text.phrases import unpack_phrases
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.text.word_counter import checked_blocks, counter_for

SIF_SMOOTHING = 1e-3


class Embedding:
    """A text that has been read. A line with no known word gets zeros."""

    def __init__(
        self,
        vectors: VectorSet,
        source: TextSource,
        weighting: Literal["mean", "sif"] = "mean",
        threads: int | None = None,
        needs_known: bool = True,
    ) -> None:
        if weighting != "mean" and vectors.pooling:
            raise does_not_apply(
                f"weighting {weighting}", f"{vectors.name}, which has its own weights"
            )
        source = replace(source, is_part=not needs_known).tokenized_as(vectors.tokenizer)
        self._vectors, self._threads, self._name = vectors, threads, source.name
        self._text = text = ProvisionalCorpus(
            counter_for(source, threads), checked_blocks(source, False)
        )
        self._step = Step(
            command="embed", options={"weighting": weighting}, input_sha256=text.sha256
        )
        rows, sizes = _weighted_rows(vectors, text.seen, weighting, _words_of_phrases(vectors))
        own_rows = Runs.of(np.sign(sizes).astype(int), np.flatnonzero(sizes))
        normalizes = vectors.pooling is not None and vectors.pooling.normalizes
        self._meanings = Meanings(padded_rows(rows), own_rows, sizes, normalizes)
        self._known, self._empty = int(text.seen.counts[sizes > 0].sum()), 0
        self.shape = sum(text.line_counts), vectors.dim
        if needs_known and not self._known:
            raise WvError(f"{source.name}: none of its words is in {vectors.name}")

    def blocks(self, into: Pooled | None = None) -> Iterator[Floats]:
        """The lines' vectors, many at a time."""
        with Workers(self._threads) as workers:
            for some in pool_lines(self._text, self._meanings, workers, into):
                self._empty += int(np.count_nonzero(some.sizes == 0))
                yield some.rows[:, : self._vectors.dim]

    def whole(self) -> VectorSet:
        lines, dim = self.shape
        check_memory(
            4 * lines * dim, f"embedding {lines:,} lines", "write a .npy, or split the text"
        )
        pooled = Pooled.zeros(lines, self._meanings.table.shape[1])
        deque(self.blocks(pooled), maxlen=0)
        return VectorSet(
            named_documents(pooled.lengths, self._text.labels, self._name),
            Storage(np.ascontiguousarray(pooled.rows[:, :dim])),
            space=self._vectors.space,
            provenance=[*self._vectors.provenance, self._step],
        )

    def note_coverage(self) -> None:
        """Once the lines have their vectors."""
        if self._known:
            total, empty = self._text.seen.counts.sum(), self._empty
            progress.note(
                f"{self._known / total:.1%} of {total:,} tokens are known"
                + f"; {empty:,} of {self.shape[0]:,} lines have none, and get zeros" * bool(empty)
            )


def embed(
    vectors: VectorSet,
    source: TextSource,
    weighting: Literal["mean", "sif"] = "mean",
    threads: int | None = None,
    needs_known: bool = True,
) -> VectorSet:
    """With `needs_known`, a text without a known word is an error."""
    lines = (embedding := Embedding(vectors, source, weighting, threads, needs_known)).whole()
    embedding.note_coverage()
    return lines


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
    elif vectors.pooling:
        rows[ids >= 0] = vectors.weighted_rows(ids[ids >= 0])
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
