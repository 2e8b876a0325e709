"""From a text, or a list of pairs, to vectors."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import Vectors
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, space_id
from wordvec_cli.text.census import Selection
from wordvec_cli.text.corpus import Corpus, encode_pairs, encode_text
from wordvec_cli.text.source import TextSource
from wordvec_cli.training import defaults
from wordvec_cli.training.cbow import Cbow
from wordvec_cli.training.epochs import Epoch, diverged, run_epochs
from wordvec_cli.training.model import PredictiveModel
from wordvec_cli.training.pair_sources import SHARD_PAIRS, ListedPairs, WindowPairs
from wordvec_cli.training.rounds import Schedule
from wordvec_cli.training.settings import Settings
from wordvec_cli.training.skipgram import SkipGram

# A loss this many times that of a model that knows nothing can only be divergence.
_DIVERGED_LOSS_RATIO = 2
_MOST_EPOCH_NOTES = 20


def train(
    source: TextSource,
    settings: Settings,
    vocabulary: Vocabulary | None = None,
    threads: int | None = None,
    on_epoch: Callable[[Epoch], None] = lambda _: None,
    on_size: Callable[[int], None] = lambda _: None,
) -> Vectors:
    """Train on the words of `vocabulary`, or on all that are frequent enough.

    `on_size` learns how many bytes the vectors will take, before the training starts.
    """
    if settings.pairs and source.spelling is not None:
        raise UsageError("--tokenize does not apply to --pairs, whose two tokens stand as they are")
    settings = settings.with_defaults(min_count=defaults.MIN_COUNT if vocabulary is None else 1)
    selection = Selection(settings.min_count or 1, among=vocabulary)
    with (
        encode_pairs(source, selection, threads)
        if settings.pairs
        else encode_text(source, selection, threads, takes_pairs=True)
    ) as corpus:
        settings = defaults.for_corpus(settings, corpus.words.counts)
        _describe(corpus, settings, vocabulary)
        model = PredictiveModel(corpus, settings, np.random.default_rng([settings.seed, 0]))
        on_size(4 * settings.dim * (len(corpus.words) + len(corpus.contexts)))
        _fit(model, corpus, settings, threads, on_epoch)

    matrix, context_matrix = model.inputs[:, : settings.dim], model.outputs[:, : settings.dim]
    steps = [_step(source, settings, vocabulary, corpus)]
    return Vectors(
        words=corpus.words,
        matrix=matrix,
        context_matrix=context_matrix,
        context_words=corpus.contexts if settings.pairs else None,
        space=space_id(steps, matrix[0].tobytes()),
        tokenizer=None if source.spelling is None else asdict(source.spelling),
        provenance=steps,
    )


def _describe(corpus: Corpus, settings: Settings, vocabulary: Vocabulary | None) -> None:
    if len(corpus.contexts) < 2:
        raise WvError(
            f"{corpus.name}: only one word is left to predict; lower --min-count, or give more text"
        )
    unit = "pairs" if settings.pairs else "tokens"
    progress.note(
        f"{settings.model}: {len(corpus.words):,} words, {corpus.words.counts.sum():,} {unit}"
    )
    if vocabulary is not None and (missing := len(vocabulary) - len(corpus.words)):
        progress.note(f"{missing:,} words of --vocab are absent or too rare, and get no vector")


def _schedule(model: PredictiveModel, corpus: Corpus, settings: Settings) -> Schedule:
    if settings.window is None:
        return SkipGram(model, ListedPairs(corpus))
    windowing = Windowing(corpus, settings.window, settings.sample or 0, True, SHARD_PAIRS)
    if settings.model == "cbow":
        return Cbow(model, windowing)
    return SkipGram(model, WindowPairs(windowing))


def _fit(
    model: PredictiveModel,
    corpus: Corpus,
    settings: Settings,
    threads: int | None,
    on_epoch: Callable[[Epoch], None],
) -> None:
    assert settings.epochs is not None
    assert settings.lr is not None
    schedule = _schedule(model, corpus, settings)
    worst_loss = _DIVERGED_LOSS_RATIO * model.untrained_loss()
    examples, every = 0, math.ceil(settings.epochs / _MOST_EPOCH_NOTES)
    with Workers(threads) as workers:
        for epoch in run_epochs(
            schedule, settings.epochs, settings.lr, settings.seed, worst_loss, workers
        ):
            examples += epoch.examples
            on_epoch(epoch)
            is_shown = epoch.epoch % every == 0 or epoch.epoch in (1, epoch.epochs)
            if is_shown and epoch.loss is not None:
                progress.note(f"epoch {epoch.epoch}/{epoch.epochs}: loss {epoch.loss:.4f}")
    if not examples:
        raise WvError(
            f"{corpus.name}: no two words were left on one line, so nothing was learnt; "
            "put each sentence or basket on a line, or lower --min-count"
        )
    if not (_is_finite(model.inputs) and _is_finite(model.outputs)):
        raise diverged(settings.lr)


def _is_finite(matrix: Floats) -> bool:
    return bool(np.isfinite(np.einsum("ij,ij->i", matrix, matrix)).all())


def _step(
    source: TextSource, settings: Settings, vocabulary: Vocabulary | None, corpus: Corpus
) -> Step:
    options: dict[str, Any] = settings.recorded()
    if source.spelling is not None:
        options |= {"tokenize": True, **asdict(source.spelling)}
    if vocabulary is not None:
        options["vocab"] = hashlib.sha256(b"\n".join(sorted(vocabulary.encoded()))).hexdigest()
    return Step(command="train", options=options, input_sha256=corpus.sha256)
