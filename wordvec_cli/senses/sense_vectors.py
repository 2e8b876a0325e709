"""Training a vector for each sense, by skip-gram on the text with its senses marked."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.core.senses import Senses
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.models.skipgram import SkipGram
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.senses.settings import SenseSettings
from wordvec_cli.senses.tagger import SenseTagger
from wordvec_cli.streams.spool import Spool
from wordvec_cli.text.corpus import Corpus
from wordvec_cli.training.epochs import check_finite, run_epochs
from wordvec_cli.training.job import TrainingHooks
from wordvec_cli.training.old_space import OldSpace
from wordvec_cli.training.pair_sources import SHARD_PAIRS, WindowPairs
from wordvec_cli.training.skipgram import SkipGramSchedule
from wordvec_cli.training.warm_start import FrozenRows

_TOKENS_AT_ONCE = 1 << 18
# A sense is trained on contexts that were chosen for being alike, which exaggerates it.
_TRUSTED_SHARE = 0.85
# Drawn by their plain probabilities, senses would learn too many of one another's contexts.
_SHARPNESS = 3
_WORST_LOSS = 100


class _SensePairs(WindowPairs):
    """Senses predict words: a context stands for its word, whichever sense it has."""

    def __init__(self, windowing: Windowing, word_of: Ids) -> None:
        super().__init__(windowing)
        self._word_of = word_of

    def reader(self) -> Callable[[int, int], Ids]:
        read = super().reader()

        def pairs(number: int, seed: int) -> Ids:
            found = read(number, seed)
            found[:, 1] = self._word_of.take(found[:, 1])
            return found

        return pairs


def train_senses(
    vectors: VectorSet,
    corpus: Corpus,
    words: Longs,
    senses: Senses,
    tagger: SenseTagger,
    settings: SenseSettings,
    step: Step,
    workers: Workers,
) -> Floats:
    """`words` gives each of the corpus's words its row in `vectors`."""
    size = len(words)
    places = np.empty(len(vectors.words), np.int32)
    places[words] = np.arange(size)
    word_of = np.append(np.arange(size, dtype=np.int32), places[senses.owners])
    marked = _marked(corpus, tagger, len(word_of), settings.seed, workers)
    training = SkipGram(dim=vectors.dim, epochs=settings.epochs, seed=settings.seed)
    training = training.for_corpus(corpus.words.counts)
    model = training.new_rows(marked)
    space = OldSpace(vectors, words[word_of], training.recorded(), workers.count)
    space.fill(model.inputs, model.outputs, corpus.words)
    windowing = Windowing(marked, training.window, training.sample, True, SHARD_PAIRS)
    schedule = FrozenRows(
        SkipGramSchedule(model, _SensePairs(windowing, word_of)),
        model.inputs,
        np.arange(size),
        settings.epochs,
    )
    held = 0 if space.has_contexts else settings.epochs // 3
    schedule = FrozenRows(schedule, model.inputs, np.arange(size, len(word_of)), held)
    run_epochs(schedule, training.plan, step, _WORST_LOSS, workers, TrainingHooks())
    check_finite(training.plan, model.inputs)

    # A word's vector is about the mean of its senses', weighted by their shares. Making it exactly
    # so takes out what this training would have changed in the word itself.
    rows = space.out_of_model(model.inputs[size:, : vectors.dim])
    starts = np.flatnonzero(np.diff(senses.owners, prepend=-1))
    means = np.add.reduceat(rows * senses.shares[:, None], starts)
    offsets = rows - np.repeat(means, np.diff(starts, append=len(rows)), axis=0)
    return vectors.rows(senses.owners.astype(np.int64)) + offsets * np.float32(
        1 if settings.plain else _TRUSTED_SHARE
    )


def _marked(corpus: Corpus, tagger: SenseTagger, size: int, seed: int, workers: Workers) -> Corpus:
    """Each occurrence draws one sense by its weights, so a sense trains by its share."""
    ids, spool, counts = corpus.ids.mapped(), Spool(np.int32), np.zeros(size + 1, np.int64)

    def mark(span: slice) -> Ids:
        places, piece = tagger.ambiguous(ids, span), ids[span].copy()
        draws = np.random.default_rng([seed, span.start]).random((len(places), 1), np.float32)
        sums = (tagger.chances(ids, places) ** _SHARPNESS).cumsum(axis=1)
        drawn = np.count_nonzero(sums < draws * sums[:, -1:], axis=1)
        tokens = ids[places]
        senses = tagger.firsts[tokens] + np.minimum(drawn, tagger.counts[tokens] - 1)
        piece[places - span.start] = len(corpus.words) + senses
        return piece

    spans = tiles(len(ids), _TOKENS_AT_ONCE)
    for piece in progress.counted(workers.map(mark, spans), "marking", spans, "tokens"):
        spool.append(piece)
        np.add.at(counts, piece, 1)
    return replace(corpus, ids=spool, words=Vocabulary.numbered(size, 0).with_counts(counts[:-1]))
