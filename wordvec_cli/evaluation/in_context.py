"""Scoring senses: on word pairs in context, and on contexts whose senses people labelled."""

from collections.abc import Sequence

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.evaluation.occurrences import Occurrence
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.queries.embedding import encode_for
from wordvec_cli.senses.tagging import tagger_for, word_rows
from wordvec_cli.text.lines import source_of_lines


def sense_chances(
    vectors: VectorSet, words: Longs, occurrences: Sequence[Occurrence], threads: int | None
) -> tuple[Longs, Floats]:
    """For each occurrence of a word, its senses' rows and their probabilities.

    A word that was not split has its own row, with certainty.
    """
    source = source_of_lines(side for one in occurrences for side in one)
    corpus = encode_for(vectors, source, threads)
    # The word takes the place of the line end between its two sides. Where it occurs in its own
    # context too, that token is used, so that the rule for such repeats holds here as in a text.
    ids, tokens = corpus.ids[:], word_rows(vectors, corpus.words)
    places = np.flatnonzero(ids == LINE_END)[::2]
    distinct, numbers = np.unique(np.append(tokens, words), return_inverse=True)
    ids = np.where(ids == LINE_END, LINE_END, numbers[ids]).astype(np.int32)
    ids[places] = numbers[len(tokens) :]
    with tile_workers(threads) as workers:
        tagger = tagger_for(vectors, distinct, workers)
    counts, firsts = tagger.counts[ids[places]], tagger.firsts[ids[places]]
    split = tagger.chances(ids, places[counts > 0])
    chances = np.zeros((len(words), split.shape[1]), np.float32)
    chances[counts > 0], chances[counts == 0, 0] = split, 1
    steps = np.arange(split.shape[1])
    rows = vectors.word_count + firsts[:, None] + steps
    rows = np.where(steps < counts[:, None], rows, -1)
    rows[counts == 0, 0] = words[counts == 0]
    return rows, chances


def similarities(
    vectors: VectorSet,
    words: Longs,
    contexts: Sequence[tuple[Occurrence, Occurrence]],
    threads: int | None,
) -> dict[str, Doubles]:
    """AvgSimC, AvgSim and LocalSim (Huang et al. 2012) for pairs of known words."""
    rows, chances = sense_chances(
        vectors, words.ravel(), [one for pair in contexts for one in pair], threads
    )
    units, is_sense = unit(vectors.rows(rows.ravel())).reshape(*rows.shape, -1), rows >= 0
    weightings: dict[str, Floats | Doubles] = {
        "avgsimc": chances,
        "avgsim": is_sense / is_sense.sum(axis=1, keepdims=True),
        "localsim": np.eye(rows.shape[1])[chances.argmax(axis=1)],
    }
    means = {name: np.einsum("ns,nsd->nd", weights, units) for name, weights in weightings.items()}
    return {
        name: np.einsum("nd,nd->n", mean[::2], mean[1::2], dtype=float)
        for name, mean in means.items()
    }
