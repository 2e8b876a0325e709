"""Skip-gram and CBOW, from a text or a list of pairs."""

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.parameters import DEFAULT_MIN_COUNT
from wordvec_cli.core.vectors import Vectors
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.text.corpus import Corpus, encode_text
from wordvec_cli.text.pair_files import encode_pairs
from wordvec_cli.text.selection import Selection
from wordvec_cli.text.source import TextSource
from wordvec_cli.training import defaults
from wordvec_cli.training.cbow import Cbow
from wordvec_cli.training.epochs import Watcher, check_finite, run_epochs
from wordvec_cli.training.fitted import Fitted, check_emit
from wordvec_cli.training.model import PredictiveModel
from wordvec_cli.training.pair_sources import SHARD_PAIRS, ListedPairs, WindowPairs
from wordvec_cli.training.rounds import Schedule
from wordvec_cli.training.settings import Settings
from wordvec_cli.training.skipgram import SkipGram

# A loss this many times that of a model that knows nothing can only be divergence.
_DIVERGED_LOSS_RATIO = 2


def train_predictive(
    source: TextSource,
    settings: Settings,
    vocabulary: Vocabulary | None,
    threads: int | None,
    watcher: Watcher,
) -> Vectors:
    settings = settings.with_defaults(min_count=DEFAULT_MIN_COUNT if vocabulary is None else 1)
    selection = Selection(settings.min_count or 1, among=vocabulary)
    if settings.pairs:
        corpus = encode_pairs(source, selection, threads)
    else:
        corpus = encode_text(source, selection, threads, takes_pairs=True)
    settings = defaults.for_corpus(settings, corpus.words.counts)
    _check(corpus, settings, vocabulary)
    model = PredictiveModel(corpus, settings, np.random.default_rng([settings.seed, 0]))
    watcher.on_size(4 * settings.dim * (len(corpus.words) + len(corpus.contexts)))
    worst_loss = _DIVERGED_LOSS_RATIO * model.untrained_loss()
    with Workers(threads) as workers:
        examples = run_epochs(
            _schedule(model, corpus, settings), settings, worst_loss, workers, watcher
        )
    if not examples:
        raise WvError(
            f"{corpus.name}: no two words were left on one line, so nothing was learnt; "
            "put each sentence or basket on a line, or lower --min-count"
        )
    check_finite(settings, model.inputs, model.outputs)

    options = settings.recorded() | source.recorded(vocabulary)
    fitted = Fitted(
        corpus.words,
        model.inputs[:, : settings.dim],
        corpus.contexts,
        model.outputs[:, : settings.dim],
    )
    return fitted.vectors(
        settings.emit,
        source.tokenizer_settings,
        [Step(command="train", options=options, input_sha256=corpus.sha256)],
    )


def _check(corpus: Corpus, settings: Settings, vocabulary: Vocabulary | None) -> None:
    check_emit(settings.emit, corpus.words, corpus.contexts)
    if corpus.weights is not None:
        raise WvError(
            f"{corpus.name}: skip-gram takes pairs without counts; use --model glove or ppmi"
        )
    if len(corpus.contexts) < 2:
        raise WvError(
            f"{corpus.name}: only one word is left to predict; lower --min-count, or give more text"
        )
    size = f"{corpus.words.counts.sum():,} {'pairs' if settings.pairs else 'tokens'}"
    progress.note(f"{settings.model}: {len(corpus.words):,} words, {size}")
    if vocabulary is not None and (missing := len(vocabulary) - len(corpus.words)):
        progress.note(f"{missing:,} words of --vocab are absent or too rare, and get no vector")


def _schedule(model: PredictiveModel, corpus: Corpus, settings: Settings) -> Schedule:
    if settings.window is None:
        return SkipGram(model, ListedPairs(corpus))
    windowing = Windowing(corpus, settings.window, settings.sample or 0, True, SHARD_PAIRS)
    if settings.model == "cbow":
        return Cbow(model, windowing)
    return SkipGram(model, WindowPairs(windowing))
