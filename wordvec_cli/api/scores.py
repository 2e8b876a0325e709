"""Scoring vectors on test sets, and against each other."""

from typing import Annotated, Unpack

from wordvec_cli import progress
from wordvec_cli.alignment.drift import Change
from wordvec_cli.alignment.drift import drift as rank_changes
from wordvec_cli.alignment.settings import RetrievalRule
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
    Encoding,
    FileOrItems,
    Header,
    RowLabels,
    Separator,
    Threads,
)
from wordvec_cli.options.option import Option
from wordvec_cli.queries.lookup import listed_ids
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.streams.tables import Dialect


@public
def evaluate(
    vectors: Vectors | PathLike,
    *sets: FileOrItems,
    against: Annotated[
        Vectors | PathLike | None,
        Option("Compare with other vectors, by a paired test.", metavar="OTHER"),
    ] = None,
    kind: Annotated[
        str | None,
        Option(
            "What the sets are.",
            choices=dict.fromkeys(one.name for one in KINDS),
            default="by content",
        ),
    ] = None,
    score_column: Annotated[
        str | None, Option("The column of ratings, where several could be.", metavar="NAME")
    ] = None,
    mapping: Annotated[
        Map | PathLike | None,
        Option("Score translation through this map.", metavar="MAP", flags=("--map",)),
    ] = None,
    target: Annotated[
        Vectors | PathLike | None,
        Option("Score translation into these vectors.", metavar="VECTORS"),
    ] = None,
    among: Among = None,
    retrieval: RetrievalRule = None,
    labels: RowLabels = None,
    separator: Separator = None,
    header: Header = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    **options: Unpack[EvalOptions],
) -> list[Score]:
    """A Score for each test set: a file, a folder of them, or a list of a set's rows."""
    from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
    from wordvec_cli.evaluation.reading import read_sets

    if not sets:
        raise UsageError("evaluate needs a test set")
    input_paths(vectors, labels, against, mapping, target, among, *sets)
    settings, paths = EvalSettings.of(options), [as_file(one, "the set") for one in sets]
    dialect = Dialect(separator, header)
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
