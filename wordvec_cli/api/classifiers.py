"""Training a classifier, and labelling text with one."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any, Unpack, cast

from wordvec_cli import progress
from wordvec_cli.api.corpora import Corpus, text_source
from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import Rows, is_table
from wordvec_cli.api.vectors import Vectors
from wordvec_cli.classification.predictions import Prediction, parse_prediction
from wordvec_cli.classification.settings import ClassifierOptions, ClassifierSettings, LabelOptions
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.classifiers import BagClassifier, ClassifierParts
from wordvec_cli.errors import ArgumentError, UsageError, WvError
from wordvec_cli.formats import classifiers
from wordvec_cli.formats.names import checked_suffix
from wordvec_cli.formats.own.classifiers import write_classifier
from wordvec_cli.formats.registry import OWN
from wordvec_cli.options.common import Answers, Checkpoint, CheckpointEvery, Output, Threads
from wordvec_cli.options.option import Option
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.streams.outputs import check_distinct_outputs, open_output, optional_output
from wordvec_cli.text.lines import label_cells
from wordvec_cli.text.options import LayoutOptions, TableOptions
from wordvec_cli.training.checkpoints import checkpoints_in
from wordvec_cli.training.job import TrainingHooks

if TYPE_CHECKING:
    from wordvec_cli.classification.scorer import Scorer
    from wordvec_cli.text.labelled import LabelledText


class LabelledOptions(LabelOptions, TableOptions, total=False):
    pass


class ClassifierTraining(ClassifierOptions, LabelledOptions, total=False):
    checkpoint: Checkpoint
    checkpoint_every: CheckpointEvery


@public
def classify(
    classifier: "Classifier | PathLike",
    text: Corpus,
    *,
    k: Answers = 1,
    threshold: Annotated[float, Option("Give no label that is less likely.", 0, 1)] = 0.0,
    explain: Annotated[bool, Option("Add the words that decided the first label.")] = False,
    threads: Threads = None,
    **options: Unpack[LayoutOptions],
) -> Rows[Prediction]:
    """For each line, a dict of its likeliest `labels` and their `probabilities`."""
    from wordvec_cli.classification.predicting import predicted_lines
    from wordvec_cli.text.labelled import folder_labels

    source = text_source(text, cast(Any, options), is_line_for_line=True)
    if not source.columns and folder_labels(source):
        source = replace(source, per_file=True)
    sources, scorer = input_paths(classifier, *source.inputs), scorer_of(classifier)
    has_ids = source.per_file or source.id_column is not None
    return Rows(
        lambda: predicted_lines(scorer, source, k, threshold, explain, threads),
        partial(parse_prediction, has_id=has_ids, explains=explain),
        sources,
    )


class Classifier:
    """Labels text. `train_classifier` and `load_classifier` make one."""

    def __init__(self, parts: ClassifierParts) -> None:
        self._parts = parts

    def __repr__(self) -> str:
        return f"<Classifier of {len(self._parts.labels):,} labels>"

    def __getstate__(self) -> dict[str, Any]:
        return {"_parts": self._parts}

    @cached_property
    def _scorer(self) -> "Scorer":
        from wordvec_cli.classification.predicting import scorer_for

        return scorer_for(self._parts)

    @property
    def labels(self) -> list[str]:
        """In the order of the columns of `probabilities`."""
        return list(self._parts.labels)

    @property
    def is_multi_label(self) -> bool:
        """Whether each label has a probability of its own. Otherwise a line's add up to one."""
        return self._parts.is_multi_label

    classify = classify

    @public
    def probabilities(
        self, text: Corpus, *, threads: Threads = None, **options: Unpack[TableOptions]
    ) -> Floats:
        """A matrix with a row for each line, and a column for each label.

        A line with no known word gets the probabilities that hold before any word is read.
        """
        from wordvec_cli.classification.predicting import all_chances

        source = text_source(text, cast(Any, options), is_line_for_line=True)
        return all_chances(self._scorer, source, threads)

    @public
    def save(self, path: PathLike) -> None:
        """Write it as `wv classify train` does."""
        if not isinstance(self._parts, BagClassifier):
            raise WvError(
                f"{self._parts.name} is fastText's, and wv only reads those; copy the file"
            )
        _check_name(path)
        with open_output(path, binary=True) as output:
            write_classifier(self._parts, output)


@public
def load_classifier(path: PathLike) -> Classifier:
    """Open one of wv's classifiers, or fastText's .bin or .ftz."""
    return Classifier(classifiers.load_classifier(path))


def scorer_of(classifier: object) -> "Scorer":
    if isinstance(classifier, str | os.PathLike):
        classifier = load_classifier(classifier)
    if not isinstance(classifier, Classifier):
        raise ArgumentError(f"expected a Classifier or a path, not {type(classifier).__name__}")
    return classifier._scorer


@public
def train_classifier(
    text: Corpus,
    labels: Iterable[Any] | None = None,
    *,
    vectors: Annotated[
        Vectors | PathLike | None,
        Option("Also use these word vectors.", metavar="PATH", flags=("-e", "--vectors")),
    ] = None,
    output: Output = None,
    threads: Threads = None,
    **options: Unpack[ClassifierTraining],
) -> Classifier:
    """Learn to label raw text.

    `labels` has a label, or a list of them, for each line. Without it, the text has fastText's
    `__label__x` in its lines, is a table with a `label_column`, or is a folder of folders.
    """
    from wordvec_cli.classification.fit import fit_classifier

    _check_name(output)
    settings, labelled = ClassifierSettings.of(options), labelled_text(text, labels, options)
    checkpoints = checkpoints_in(options.get("checkpoint"), options.get("checkpoint_every"))
    check_distinct_outputs(
        output, options.get("checkpoint"), checkpoints.path if checkpoints else None
    )
    if checkpoints:
        labelled = replace(labelled, source=labelled.source.without(checkpoints.path))
    sources = input_paths(vectors, *labelled.source.inputs)
    with checkpoints or nullcontext():
        with optional_output(output, binary=True, sources=sources) as destination:
            pretrained = None if vectors is None else parts_of(vectors)
            hooks = TrainingHooks(checkpoints=checkpoints)
            parts = fit_classifier(labelled, settings, pretrained, threads, hooks)
            if destination and checkpoints:
                destination.reach_disk()
            if destination:
                write_classifier(parts, destination)
        if checkpoints:
            checkpoints.clear()
    if output not in (None, "-"):
        progress.note(f"wrote {output}")
    return Classifier(parts)


def labelled_text(
    text: Corpus, labels: Iterable[Any] | None, options: Mapping[str, Any]
) -> "LabelledText":
    from wordvec_cli.text.labelled import LabelledText

    column = options.get("label_column")
    if labels is not None and column is not None:
        raise UsageError("give either labels or label_column")
    reading = {name: options[name] for name in options.keys() & TableOptions.__annotations__.keys()}
    source = text_source(text, cast(Any, reading), is_line_for_line=labels is not None)
    if is_table(text) and column is not None:
        try:
            labels, column = cast(Any, text)[column], None
        except Exception as error:  # Each library of tables has its own.
            raise WvError(f"the table has no column {column!r}") from error
    cells = None if labels is None else label_cells(labels)
    named = None if column is None else str(column)
    return LabelledText(source, named, cells, options.get("label_separator"))


def _check_name(path: PathLike | None) -> None:
    checked_suffix(path, "a classifier", OWN.suffixes)
