"""Fitting a model of windows to a text or a list of pairs."""

from dataclasses import replace

from wordvec_cli import progress
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.tokenizer import Tokenizer
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.models.inheritance import check_freeze, inherited_dim, spelled_as
from wordvec_cli.models.predictive import WindowModel
from wordvec_cli.options.option import AUTO
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.text.corpus import Corpus, encode_text
from wordvec_cli.text.pair_files import encode_pairs
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.training.blending import blend
from wordvec_cli.training.epochs import check_finite, run_epochs
from wordvec_cli.training.fitted import Emit, Fitted, check_emit
from wordvec_cli.training.job import TrainingJob
from wordvec_cli.training.old_space import contexts_suit

# A loss this many times that of a model that knows nothing can only be divergence.
_DIVERGED_LOSS_RATIO = 2


def fit_windows(model: WindowModel, job: TrainingJob) -> VectorSet:
    source, vocabulary, init = job.source, job.vocabulary, job.init
    if isinstance(source, Matrix):
        raise WvError(
            f"{source.name}: the input is a matrix, but {model.name} learns from text or pairs; "
            "give it the text, or choose --model glove, ppmi or lsa"
        )
    check_freeze(model.freeze, init)
    if init is not None:
        model = _inherit(model, init)
        source = source if model.pairs else spelled_as(init, source)
    if vocabulary is not None and "min_count" not in model.given:
        model = replace(model, min_count=1)
    word_filter = VocabularyFilter(
        model.min_count, among=vocabulary, exempt=init.words if init else None
    )
    if model.pairs:
        corpus = encode_pairs(source, word_filter, job.threads)
    else:
        corpus = encode_text(source, word_filter, job.threads, takes_pairs=True)
    model = model.for_words(corpus.words).for_corpus(corpus.words.counts, is_warm=init is not None)
    _check(corpus, model, vocabulary)
    options = model.recorded() | source.recorded(vocabulary)
    options |= {} if init is None else {"init": init.fingerprint()}
    step = Step(command="train", options=options, input_sha256=corpus.sha256)
    return _train(model, corpus, source.tokenizer, step, job)


def _train(
    model: WindowModel, corpus: Corpus, tokenizer: Tokenizer, step: Step, job: TrainingJob
) -> VectorSet:
    rows = model.new_rows(corpus)
    job.hooks.on_size(4 * model.dim * (len(corpus.words) + len(corpus.contexts)))
    lengths, composing, warm = model.ngram_lengths(), None, None
    schedule, frequencies = model.schedule(rows, corpus, has_short_rounds=bool(lengths or job.init))
    if job.init:
        from wordvec_cli.training.warm_windows import WarmWindows

        warm = WarmWindows(job.init, corpus, rows, step["options"], job.threads)
        schedule = warm.around(schedule, frequencies, lengths, model.word_weight)
    elif lengths:
        from wordvec_cli.training.subwords import WithSubwords

        schedule = composing = WithSubwords(
            schedule,
            rows.inputs,
            corpus.words,
            frequencies,
            lengths,
            model.word_weight,
            catching_up=model.catching_up,
        )
    # Old vectors can be confidently wrong about a new text.
    worst_loss = rows.loss.untrained(rows.noise, rows.candidates) * (10 if warm else 1)
    with Workers(job.threads) as workers:
        examples = run_epochs(
            schedule, model.plan, step, _DIVERGED_LOSS_RATIO * worst_loss, workers, job.hooks
        )
    if warm:
        trained = warm.settle(adds_ngrams=model.stores_ngrams)
    else:
        trained = rows.moved(composing.own_rows if composing else rows.inputs.__getitem__)
    if not examples:
        raise WvError(
            f"{corpus.name}: no two words were left on one line, so nothing was learnt; "
            "put each sentence or basket on a line, or lower --min-count"
        )
    if not len(trained):
        raise WvError(f"{corpus.name}: no vector moved; give more text, or raise --epochs or --lr")
    inputs, outputs = rows.inputs[:, : model.dim], rows.outputs[:, : model.dim]
    if (positions := schedule.state().get("positions")) is not None:
        # So that w·c still says what occurs near a word.
        outputs *= positions.sum(axis=0) / (len(positions) - 1)
    check_finite(model.plan, rows.inputs, rows.outputs)

    fitted = Fitted(corpus.words, inputs, corpus.contexts, outputs).only(trained)
    if warm:
        return warm.vectors(fitted, tokenizer, [step])
    subwords = composing.subwords(model.dim) if composing and model.stores_ngrams else None
    if model.emit == "blend":
        with tile_workers(job.threads) as workers:
            blend(fitted, subwords, workers)
    return replace(fitted.vectors(model.emit, tokenizer, [step]), subwords=subwords)


def _check(corpus: Corpus, model: WindowModel, vocabulary: Vocabulary | None) -> None:
    check_emit(model.emit, corpus.words, corpus.contexts)
    if corpus.weights is not None:
        raise WvError(
            f"{corpus.name}: skip-gram takes pairs without counts; use --model glove or ppmi"
        )
    if len(corpus.contexts) < 2:
        raise WvError(
            f"{corpus.name}: only one word is left to predict; lower --min-count, or give more text"
        )
    size = f"{corpus.words.counts.sum():,} {'pairs' if model.pairs else 'tokens'}"
    progress.note(f"{model.name}: {len(corpus.words):,} words, {size}")
    if vocabulary is not None and (missing := len(vocabulary) - len(corpus.words)):
        progress.note(f"{missing:,} words of --vocab are absent or too rare, and get no vector")


def _inherit(model: WindowModel, old: VectorSet) -> WindowModel:
    """The result is in the old file's space, so it is blended only if it carries on a blend."""
    if model.emit in ("context", "sum"):
        raise UsageError(f"--init does not apply to --emit {model.emit}")
    is_blend = contexts_suit(old, model.recorded() | {"emit": "blend"}) and not model.pairs
    emit: Emit = "blend" if is_blend else "word"
    if model.emit not in (AUTO, emit):
        progress.note(f"the result keeps the space of {old.name}, so --emit has no effect")
    return replace(model, dim=inherited_dim(model, old), emit=emit)
