"""Scoring vectors on test sets, and against each other."""

from collections.abc import Sequence
from typing import Annotated, Unpack

from wordvec_cli import progress
from wordvec_cli.alignment.drift import Change
from wordvec_cli.alignment.drift import drift as rank_changes
from wordvec_cli.alignment.settings import RetrievalRule
from wordvec_cli.api.classifier_scores import CLASSIFIER_OPTIONS, opened_model, score_classifier
from wordvec_cli.api.classifiers import Classifier, LabelledOptions
from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.api.rows import as_file
from wordvec_cli.api.spaces import translator_for
from wordvec_cli.api.vectors import Vectors
from wordvec_cli.core.maps import Map
from wordvec_cli.errors import UsageError
from wordvec_cli.evaluation.kinds import KINDS
from wordvec_cli.evaluation.scores import Score
from wordvec_cli.evaluation.settings import EvalOptions, EvalSettings
from wordvec_cli.options.common import (
    Among,
    FileOrItems,
    RowLabels,
    Threads,
)
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.queries.lookup import listed_ids
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.streams.tables import Dialect


class ScoringOptions(EvalOptions, LabelledOptions, total=False):
    mapping: Annotated[
        Map | PathLike,
        Option("Score translation through this map.", metavar="MAP", flags=("--map",)),
    ]
    target: Annotated[
        Vectors | PathLike, Option("Score translation into these vectors.", metavar="VECTORS")
    ]
    among: Among
    retrieval: RetrievalRule
    score_column: Annotated[
        str, Option("The column of ratings, where several could be.", metavar="NAME")
    ]
    labels: RowLabels


@public
def evaluate(
    vectors: Vectors | Classifier | PathLike,
    *sets: FileOrItems,
    against: Annotated[
        Vectors | Classifier | PathLike | None,
        Option("Compare with another model, by a paired test.", metavar="OTHER"),
    ] = None,
    kind: Annotated[
        str | None,
        Option(
            "What the sets are.",
            choices=dict.fromkeys([*(one.name for one in KINDS), "labels"]),
            default="by content",
        ),
    ] = None,
    threads: Threads = None,
    **options: Unpack[ScoringOptions],
) -> list[Score]:
    """A Score for each test set: a file, a folder of them, or a list of a set's rows."""
    if not sets:
        raise UsageError("evaluate needs a test set")
    input_paths(
        vectors, against, *map(options.get, ("labels", "mapping", "target", "among")), *sets
    )
    asked = [name for name in CLASSIFIER_OPTIONS if name in options]
    with opened_model(vectors, sets[0], bool(asked) or kind == "labels") as model:
        if isinstance(model, Classifier):
            other_kind = {} if kind in (None, "labels") else {"kind": kind}
            return score_classifier(model, against, sets, {**options, **other_kind}, threads)
        for name in asked + ["kind labels"] * (kind == "labels"):
            raise does_not_apply(name, "vectors, but to a classifier")
        if isinstance(against, Classifier):
            raise does_not_apply("against a classifier", "vectors")
        return _score_vectors(model, against, sets, kind, options, threads)


def _score_vectors(
    vectors: Vectors | PathLike,
    against: Vectors | PathLike | None,
    sets: Sequence[FileOrItems],
    kind: str | None,
    options: ScoringOptions,
    threads: int | None,
) -> list[Score]:
    from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
    from wordvec_cli.evaluation.reading import read_sets

    mapping, target, among = options.get("mapping"), options.get("target"), options.get("among")
    retrieval, labels = options.get("retrieval"), options.get("labels")
    score_column, encoding = options.get("score_column"), options.get("encoding", "utf-8")
    settings, paths = EvalSettings.of(options), [as_file(one, "the set") for one in sets]
    dialect = Dialect(options.get("separator"), options.get("header"))
    named = [one.translates for one in KINDS if one.name == kind]
    if all(one is None for one in (mapping, target, among)) and not any(named):
        if retrieval:
            raise UsageError(
                "--retrieval applies to translation, which --target or --among asks for"
            )
        tests = read_sets(paths, kind, score_column, encoding, dialect=dialect)
        model = EvaluatedModel(parts_of(vectors, labels), settings, threads)
        other = None if against is None else EvaluatedModel(parts_of(against), settings, threads)
        return [test.score(model, other) for test in tests]
    if mapping is not None and target is None:
        raise UsageError("--map needs --target, the vectors to translate into")
    is_plain = settings == EvalSettings(seed=settings.seed, skip_unknown=settings.skip_unknown)
    if not (is_plain and against is None and all(named)) or score_column:
        raise UsageError(
            "--top, --method, --against, --score-column, -k, --context and other kinds do "
            "not apply to translation; --among N limits its answers"
        )
    translator = translator_for(mapping, vectors, target, labels, retrieval, among, threads)
    model = EvaluatedModel(translator.source, settings, threads, translator)
    return [
        test.score(model, None) for test in read_sets(paths, kind, None, encoding, True, dialect)
    ]


@public
def stability(
    *runs: Vectors | PathLike,
    k: Annotated[int, Option("How many neighbours to compare.", 1, 1000)] = 10,
    top: Annotated[int, Option("Look among the first N words that all share.", 1)] = 10_000,
    words: Annotated[FileOrItems | None, Option("Report the words of a list.")] = None,
    threads: Threads = None,
) -> dict[str, float]:
    """For each word, the share of its neighbours that two runs have in common."""
    from wordvec_cli.queries.stability import agreement

    if len(runs) < 2:
        raise UsageError("stability compares two vector files or more")
    input_paths(*runs, words)
    opened, listed = [parts_of(run) for run in runs], as_file(words, "words")
    chosen, shares = agreement(
        opened, k, top, listed_ids(opened[0], listed) if listed else None, threads
    )
    progress.note(
        f"{len(runs)} runs share {shares.mean():.1%} of the {k} neighbours of {len(chosen):,} words"
    )
    return dict(zip(chosen, shares.tolist(), strict=True))


@public
def drift(
    old: Vectors | PathLike,
    new: Vectors | PathLike,
    *,
    k: Annotated[int, Option("How many words to list.", 1)] = 20,
    threads: Threads = None,
) -> list[Change]:
    """The words whose meaning changed most between two periods or domains."""
    input_paths(old, new)
    return rank_changes(parts_of(old), parts_of(new), k, threads)
