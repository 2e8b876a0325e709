"""Skip-gram and CBOW, from a text or a list of pairs."""

import math
from dataclasses import replace

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles
from wordvec_cli.core.parameters import DEFAULT_MIN_COUNT
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.text.corpus import Corpus, encode_text
from wordvec_cli.text.pair_files import encode_pairs
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.training import defaults
from wordvec_cli.training.blending import blend
from wordvec_cli.training.cbow import Cbow
from wordvec_cli.training.epochs import TrainingHooks, check_finite, run_epochs
from wordvec_cli.training.fitted import Fitted, check_emit
from wordvec_cli.training.model import PredictiveModel
from wordvec_cli.training.pair_sources import SHARD_PAIRS, ListedPairs, WindowPairs
from wordvec_cli.training.rounds import Schedule
from wordvec_cli.training.settings import Settings
from wordvec_cli.training.skipgram import SkipGram
from wordvec_cli.training.warm_start import WarmStart, inherit

# A loss this many times that of a model that knows nothing can only be divergence.
DIVERGED_LOSS_RATIO = 2
# N-grams are updated, and frozen rows put back, between two rounds, which must then be short.
_EXAMPLES_PER_WORD_IN_SHORT_ROUND = {"skipgram": 10, "cbow": 8}


def train_predictive(
    source: TextSource,
    settings: Settings,
    vocabulary: Vocabulary | None,
    init: VectorSet | None,
    threads: int | None,
    hooks: TrainingHooks,
) -> VectorSet:
    if init is not None:
        settings, source = inherit(settings, source, init)
    settings = settings.with_defaults(min_count=DEFAULT_MIN_COUNT if vocabulary is None else 1)
    word_filter = VocabularyFilter(
        settings.min_count or 1, among=vocabulary, exempt=init.words if init else None
    )
    if settings.pairs:
        corpus = encode_pairs(source, word_filter, threads)
    else:
        corpus = encode_text(source, word_filter, threads, takes_pairs=True)
    settings = defaults.for_corpus(settings, corpus.words.counts, is_warm=init is not None)
    _check(corpus, settings, vocabulary)
    options = settings.recorded() | source.recorded(vocabulary)
    options |= {} if init is None else {"init": init.fingerprint()}
    step = Step(command="train", options=options, input_sha256=corpus.sha256)

    assert settings.dim is not None
    model = PredictiveModel(corpus, settings)
    hooks.on_size(4 * settings.dim * (len(corpus.words) + len(corpus.contexts)))
    warm = init and WarmStart(init, corpus, model, settings)
    lengths, composing = settings.ngram_lengths(), None
    schedule, frequencies = _schedule(
        model, corpus, settings, has_short_rounds=bool(lengths or warm)
    )
    if warm:
        schedule = warm.around(schedule, settings.epochs or 0)
    elif lengths:
        from wordvec_cli.training.subwords import WithSubwords

        schedule = composing = WithSubwords(
            schedule, model.inputs, corpus.words, frequencies, lengths, settings.word_weight or 1
        )
    # Old vectors can be confidently wrong about a new text.
    worst_loss = DIVERGED_LOSS_RATIO * model.untrained_loss() * (10 if warm else 1)
    with Workers(threads) as workers:
        examples = run_epochs(schedule, settings, step, worst_loss, workers, hooks)
    trained = model.moved(composing.own_rows if composing else model.inputs.__getitem__)
    if not examples:
        raise WvError(
            f"{corpus.name}: no two words were left on one line, so nothing was learnt; "
            "put each sentence or basket on a line, or lower --min-count"
        )
    if not len(trained):
        raise WvError(f"{corpus.name}: no vector moved; give more text, or raise --epochs or --lr")
    inputs, outputs = model.inputs[:, : settings.dim], model.outputs[:, : settings.dim]
    if (positions := schedule.state().get("positions")) is not None:
        # So that w·c still says what occurs near a word.
        outputs *= positions.sum(axis=0) / (len(positions) - 1)
    check_finite(settings, model.inputs, model.outputs)

    fitted = Fitted(corpus.words, inputs, corpus.contexts, outputs).only(trained)
    if warm:
        return warm.finish(warm.merged(fitted).vectors("word", source.tokenizer, [step]))
    subwords = composing.subwords(settings.dim) if composing else None
    if settings.emit == "blend":
        with tile_workers(threads) as workers:
            blend(fitted, subwords, workers)
    return replace(fitted.vectors(settings.emit, source.tokenizer, [step]), subwords=subwords)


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


def _schedule(
    model: PredictiveModel, corpus: Corpus, settings: Settings, has_short_rounds: bool
) -> tuple[Schedule, Doubles]:
    """With how often each word is trained, up to a factor."""
    per_word = _EXAMPLES_PER_WORD_IN_SHORT_ROUND[str(settings.model)]
    most = per_word * len(corpus.words) if has_short_rounds else math.inf
    if settings.window is None:
        return SkipGram(model, ListedPairs(corpus), most), corpus.words.counts.astype(float)
    # A round is at least one shard, so short rounds over few words need small shards.
    shard_pairs = int(min(SHARD_PAIRS, 4 * most * (1 if settings.model == "skipgram" else 5)))
    windowing = Windowing(corpus, settings.window, settings.sample or 0, True, shard_pairs)
    if settings.model == "cbow":
        return Cbow(model, windowing, bool(settings.position_weights), most), windowing.kept_counts
    return SkipGram(model, WindowPairs(windowing), most), windowing.kept_counts
