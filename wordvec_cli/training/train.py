"""Training any model on any input that suits it."""

from dataclasses import replace

from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.matrices import count_matrix
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.container import is_container, read_container
from wordvec_cli.formats.files import signed_format
from wordvec_cli.formats.own.matrices import matrix_from
from wordvec_cli.streams.inputs import open_ahead
from wordvec_cli.text.source import TextSource
from wordvec_cli.training.count_models import train_on_matrix
from wordvec_cli.training.epochs import TrainingHooks
from wordvec_cli.training.predictive import train_predictive
from wordvec_cli.training.settings import COUNT_MODELS, Settings


def train(
    source: TextSource,
    settings: Settings,
    vocabulary: Vocabulary | None = None,
    threads: int | None = None,
    hooks: TrainingHooks | None = None,
    init: VectorSet | None = None,
) -> VectorSet:
    """Train on the words of `vocabulary`, or on all that are frequent enough."""
    hooks = hooks or TrainingHooks()
    source = source.without(hooks.checkpoints.path) if hooks.checkpoints else source
    if source.id_column is not None and settings.model != "lsa":
        raise UsageError("--id-column labels documents, so it applies only to --model lsa")
    if init is not None and settings.model in COUNT_MODELS:
        raise UsageError(f"--init does not apply to --model {settings.model}; use skipgram or cbow")
    if settings.freeze and init is None:
        raise UsageError("--freeze needs --init, the vectors to hold still")
    if settings.pairs and source.bootstrap is not None:
        raise UsageError(
            "--bootstrap resamples the lines of a text, so it does not apply to --pairs"
        )
    with open_ahead(source.files[0]) as first:
        if is_container(first.input):
            container = read_container(first.input)
            matrix = matrix_from(container)
            _check_takes_matrix(source, settings, vocabulary, matrix.name)
            container.verify()
        elif (form := signed_format(first.input)) is not None and form.name == "mtx":
            raise WvError(
                f"{first.input.name} is a Matrix Market file, which names no words; "
                "`wv convert --labels FILE` makes it a matrix that wv trains on"
            )
        else:
            source = source.starting_with(first)
            if settings.model not in COUNT_MODELS:
                return train_predictive(source, settings, vocabulary, init, threads, hooks)
            matrix = count_matrix(source, settings.counting(), vocabulary, threads)
    # The matrix records how it was counted, so text and its matrix give the same file.
    return train_on_matrix(matrix, settings.without_counting(), threads, hooks)


def _check_takes_matrix(
    source: TextSource, settings: Settings, vocabulary: Vocabulary | None, name: str
) -> None:
    if settings.model not in COUNT_MODELS:
        raise WvError(
            f"{name} is a matrix, but {settings.chosen_model} learns from text or pairs; "
            "give it the text, or choose --model glove, ppmi or lsa"
        )
    if len(source.files) > 1:
        raise UsageError("a model takes one matrix; add shards up with `wv merge`")
    given = settings.counting_options() + ["--vocab"] * (vocabulary is not None)
    if replace(source, paths=()) != TextSource():
        given.append("an option for reading text")
    if given:
        raise UsageError(
            f"{name} is counted already, so {given[0]} does not apply; give it to `wv cooc`"
        )
