"""Training any model on any input that suits it."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import asdict, make_dataclass, replace
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Unpack,
)

from wordvec_cli import progress
from wordvec_cli.api.corpora import Corpus, text_source
from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import as_file
from wordvec_cli.api.vectors import Vectors, wrap
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.container import is_container
from wordvec_cli.formats.files import signed_format
from wordvec_cli.formats.labels import Labels
from wordvec_cli.formats.names import checked_suffix, format_for
from wordvec_cli.formats.own.matrices import read_matrix
from wordvec_cli.formats.registry import CELLS
from wordvec_cli.formats.vocab import read_vocabulary
from wordvec_cli.formats.writing import open_destination
from wordvec_cli.models.base import Model
from wordvec_cli.models.counted import counted_already
from wordvec_cli.models.options import ModelOptions, model_for
from wordvec_cli.options.common import (
    Checkpoint,
    CheckpointEvery,
    Threads,
    Vocab,
)
from wordvec_cli.options.keywords import group_keywords
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.inputs import OpenedPath, PathLike, input_paths, open_ahead
from wordvec_cli.streams.logs import Log, is_old_log
from wordvec_cli.streams.outputs import check_distinct_outputs
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.source import TextSource
from wordvec_cli.training.checkpoints import Checkpoints, checkpoints_in
from wordvec_cli.training.job import Epoch, TrainingHooks, TrainingJob

_LOG_START = b'{"epoch": '


class TrainOptions(ModelOptions, TextOptions, total=False):
    vocab: Vocab
    init: Annotated[
        Vectors | PathLike, Option("Start from these, and add the new words.", metavar="VECTORS")
    ]
    bootstrap: Annotated[bool, Option("Train on a resample of the lines, drawn by --seed.")]
    log: Annotated[PathLike, Option("Write each epoch's loss as JSON Lines.")]
    checkpoint: Checkpoint
    checkpoint_every: CheckpointEvery


def _check_settings(settings: Any) -> None:
    model_for(_chosen(settings))


def _chosen(settings: Any) -> dict[str, Any]:
    keywords = group_keywords(ModelOptions)
    values = asdict(settings).items() if settings else ()
    return {name: value for name, value in values if not keywords[name].is_left_out(value)}


if TYPE_CHECKING:

    class Settings:
        def __init__(self, **options: Unpack[ModelOptions]) -> None: ...
        def __getattr__(self, name: str) -> Any: ...
else:
    Settings = make_dataclass(
        "Settings",
        [(name, kind, None) for name, kind in ModelOptions.__annotations__.items()],
        namespace={"__post_init__": _check_settings},
        frozen=True,
    )
    Settings.__module__ = "wordvec_cli"
    Settings.__doc__ = "The options of `train` that shape a model, checked and kept for reuse."
    Settings.__init__ = public(Settings.__init__)


@public
def train(
    corpus: Corpus | Matrix,
    settings: Settings | None = None,
    *,
    output: Annotated[
        PathLike | None,
        Option("Write the vectors here, in the format that the name asks for.", metavar="PATH"),
    ] = None,
    on_epoch: Callable[[Epoch], object] | None = None,
    threads: Threads = None,
    **options: Unpack[TrainOptions],
) -> Vectors:
    """Learn vectors from text, item sequences, pairs or a matrix of counts.

    The corpus is a file, a folder or a list of files; or lines, such as a list, a generator or a
    column of a table. A line is a string or a list of tokens. Raw text needs `tokenize=True`.
    Options override `settings`, and `on_epoch` is called with each `Epoch`.
    """
    form = format_for(output, "vectors")
    checked_suffix(options.get("log"), "a log", ("jsonl", "ndjson", "txt"))
    init = parts_of(options["init"], verify=True) if "init" in options else None
    model = model_for({**_chosen(settings), **options}, init)
    _check(model, options)
    log, folder, listed = (
        options.get("log"),
        options.get("checkpoint"),
        as_file(options.get("vocab"), "vocab"),
    )
    checkpoints = checkpoints_in(folder, options.get("checkpoint_every"))
    check_distinct_outputs(output, log, folder, checkpoints.path if checkpoints else None)
    source = corpus if isinstance(corpus, Matrix) else _text(corpus, options, model, checkpoints)
    texts = source.inputs if isinstance(source, TextSource) else ()
    sources = input_paths(*texts, listed, options.get("init"))
    with checkpoints or nullcontext(), ExitStack() as stack:
        destination = stack.enter_context(open_destination(output, form, sources))
        journal = stack.enter_context(Log(os.fspath(log), sources)) if log else None

        def record(epoch: Epoch) -> None:
            if journal:
                journal.write(json.dumps(asdict(epoch)))
            if on_epoch:
                on_epoch(epoch)

        hooks = TrainingHooks(record, checkpoints=checkpoints)
        if destination.output:
            hooks = replace(hooks, on_size=destination.output.check_room)
        if destination.output and checkpoints:
            destination.output.reach_disk()
        vocabulary = read_vocabulary(listed) if listed else None
        if isinstance(source, TextSource):
            first = stack.enter_context(open_ahead(source.files[0]))
            is_tokens = not (model.pairs or options.keys() & TextOptions.__annotations__.keys())
            source = _text_or_matrix(source, first, is_tokens)
        if isinstance(source, Matrix):
            _refuse_text_options(source, options)
        vectors = model.fit(TrainingJob(source, vocabulary, init, threads, hooks))
        destination.write_or_keep(vectors)
        stack.close()
        if checkpoints:
            checkpoints.clear()
    if output not in (None, "-"):
        progress.note(f"wrote {output}")
    return wrap(vectors)


def _check(model: Model, options: TrainOptions) -> None:
    for name in ("log", "checkpoint", "init", "id_column"):
        if name in options and name not in model.job_options:
            raise does_not_apply(name, f"--model {model.name}")
    if model.pairs and "bootstrap" in options:
        raise UsageError(
            "--bootstrap resamples the lines of a text, so it does not apply to --pairs"
        )


def _refuse_text_options(matrix: Matrix, options: Mapping[str, Any]) -> None:
    for name in (*TextOptions.__annotations__, "bootstrap"):
        if options.get(name) and (name, options[name]) != ("encoding", TextSource.encoding):
            raise counted_already(matrix, name)


def _text(
    corpus: Corpus, options: TrainOptions, model: Model, checkpoints: Checkpoints | None
) -> TextSource:
    """A folder of text may hold an earlier run's log and checkpoint, which are no part of it."""
    source, log = text_source(corpus, options, is_pairs=model.pairs), options.get("log")
    source = replace(source, bootstrap=model.seed) if "bootstrap" in options else source
    if log and is_old_log(log, _LOG_START) and log not in source.paths:
        source = source.without(log)
    return source.without(checkpoints.path) if checkpoints else source


def _text_or_matrix(source: TextSource, first: OpenedPath, is_tokens: bool) -> TextSource | Matrix:
    """`is_tokens` says that no option told how to read the lines."""
    name, form = first.input.name, signed_format(first.input)
    if is_container(first.input) or (form and form.name == "npz"):
        if len(source.files) > 1:
            raise UsageError("a model takes one matrix; add shards up with `wv merge`")
        return read_matrix(first.input) if form is None else form.code.read(first.input, Labels())
    if form and form.name == "mtx":
        raise WvError(
            f"{name} is a Matrix Market file, which names no words; "
            "`wv convert --labels FILE` makes it a matrix that wv trains on"
        )
    if is_tokens and form is None and CELLS.recognizes(first.input):
        raise WvError(
            f"{name} looks like a matrix, with a word, a context and a count in each row; "
            "--pairs trains on it. If those are three tokens, part them by spaces"
        )
    return source.starting_with(first)
