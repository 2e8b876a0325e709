"""Distilling any model's vectors of some lines, into a row for each word of those lines."""

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs, aligned_zeros, check_memory
from wordvec_cli.core.runs import Runs
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.distillation.fit import Lessons, Pace, fit
from wordvec_cli.distillation.questions import held_out_count
from wordvec_cli.distillation.result import as_vectors, dimensions, fitted_table
from wordvec_cli.distillation.settings import DistillSettings
from wordvec_cli.distillation.space import basis_for, finished, projected
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.bags import BAND, Bags, scatter_bags
from wordvec_cli.kernels.simd import padded, padded_rows
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.queries.embedding import SIF_SMOOTHING
from wordvec_cli.text.corpus import encode_text
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

_RATE, _STEPS, _FEWEST_EPOCHS, _MOST_EPOCHS = 0.5, 1_000_000, 3, 10
# A word that occurs in so many lines is half trusted.
_DOUBT = 1.0


def distill_targets(
    targets: VectorSet, source: TextSource, settings: DistillSettings, workers: Workers
) -> VectorSet:
    dim = dimensions(settings.dim, targets.dim)
    corpus = encode_text(source, VocabularyFilter(), workers.count, keeps_empty_lines=True)
    ids, words = corpus.ids[:], corpus.words
    ends = np.flatnonzero(ids == LINE_END)
    if len(ends) != len(targets.words):
        raise WvError(
            f"{targets.name} has {len(targets.words):,} vectors, but {source.name} has "
            f"{len(ends):,} lines; give one vector for each line, empty ones included, in order"
        )
    check_memory(
        2 * len(ends) * (targets.dim + dim) + 20 * len(words) * dim,
        f"fitting {len(words):,} words to {len(ends):,} vectors",
        "give fewer lines, or lower --dim",
    )
    lines = Runs.of(np.diff(ends, prepend=-1) - 1, ids[ids != LINE_END])
    usable = np.flatnonzero((lines.sizes > 0) & (targets.norms > 0))
    if len(usable) < 2:
        raise WvError(f"{source.name}: fewer than two lines have both words and a vector")
    progress.note(f"{len(words):,} words in {len(usable):,} lines")
    answers = np.empty((len(usable), targets.dim), np.float16)
    for span in row_tiles(*answers.shape):
        answers[span] = unit(targets.rows(usable[span]))

    random = np.random.default_rng(settings.seed)
    basis = basis_for(answers, dim - 1, workers)
    lessons = Lessons(lines.take(usable), projected(answers, basis, workers))
    pace = Pace(min(max(_STEPS // len(usable), _FEWEST_EPOCHS), _MOST_EPOCHS), _RATE)

    def train(chosen: Longs) -> Floats:
        start = _start(lessons, chosen, len(words))
        return finished(fit(start, lessons, chosen, pace, random, workers), words)

    held = _held_out(lessons.texts, len(words), random)
    table = fitted_table(train, lessons, held, answers[held], "lines", workers)
    options = {"dim": dim, "seed": settings.seed, "targets": targets.fingerprint()}
    step = Step(
        command="distill", options=options | source.recorded(None), input_sha256=corpus.sha256
    )
    return as_vectors(table, words, source.tokenizer, step)


def _held_out(lines: Runs, words: int, random: np.random.Generator) -> Longs:
    """Only lines without a twin, which would give their answer away."""
    _, firsts, counts = np.unique(lines.marks(words, random), return_index=True, return_counts=True)
    return random.permutation(firsts[counts == 1])[: held_out_count(len(lines.sizes))]


def _start(lessons: Lessons, chosen: Longs, words: int) -> Floats:
    """A word points to what sets its lines apart. Frequent and rare ones weigh less."""
    dim, texts = lessons.targets.shape[1], lessons.texts
    table = aligned_zeros((words, padded(dim, BAND)), np.float32)
    centre = lessons.targets.mean(0, np.float32)
    bags = Bags(*texts, np.repeat(1 / texts.sizes, texts.sizes).astype(np.float32)).read_only()
    for span in row_tiles(len(chosen), dim):
        steps = padded_rows(lessons.targets[chosen[span]] - centre, BAND)
        scatter_bags(table, np.zeros(0, np.float32), bags, chosen[span], steps, 0, table.shape[1])
    counts = np.bincount(texts.take(chosen).ids, minlength=words)
    weights = counts / (counts + _DOUBT) / (1 + counts / counts.sum() / SIF_SMOOTHING)
    return unit(table[:, :dim]) * weights.astype(np.float32)[:, None]
