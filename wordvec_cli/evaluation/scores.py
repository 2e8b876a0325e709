"""From outcomes to scores that can be published: with coverage, an interval and a signature."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.evaluation import partitions, statistics
from wordvec_cli.evaluation.outcomes import EvaluatedModel
from wordvec_cli.evaluation.sets import AnalogySet, Kind, SenseSet, SimilaritySet, TestSet
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.provenance import canonical_json


@dataclass(frozen=True)
class Section:
    section: str
    score: float | None
    covered: int
    total: int


@dataclass(frozen=True)
class Comparison:
    """The other model's score on the same items. The difference is ours less theirs."""

    score: float
    difference: float
    interval: tuple[float, float]
    p_value: float
    own_covered: int
    """How many items our model covers by itself."""
    other_covered: int


@dataclass(frozen=True)
class Score:
    set: str
    kind: Kind
    metric: str
    score: float
    covered: int
    total: int
    interval: tuple[float, float]
    """The central 95% of the scores of bootstrap resamples of the covered items."""
    signature: str
    """Two scores are comparable when their signatures and their coverage are equal."""
    others: dict[str, float] = field(default_factory=dict)
    """Further metrics of the same items."""
    sections: list[Section] = field(default_factory=list)
    against: Comparison | None = None


def set_digest(items: object, is_folded: bool = False) -> str:
    """What names a set in a signature."""
    text = canonical_json(items)
    return hashlib.sha256(text.lower() if is_folded else text).hexdigest()[:8]


def too_few(name: str, covered: int, total: int) -> WvError:
    return WvError(
        f"{name}: the vectors cover {covered} of its {total:,} items, too few for a score; "
        "check the language, the tokenisation and --top"
    )


def evaluate(
    vectors: VectorSet,
    sets: Iterable[TestSet],
    settings: EvalSettings,
    against: VectorSet | None = None,
    threads: int | None = None,
) -> list[Score]:
    """With `against`, both models are scored on the items that both cover."""
    subjects = [
        EvaluatedModel(model, settings, threads)
        for model in (vectors, against)
        if model is not None
    ]
    settings = replace(settings, skip_unknown=not subjects[0].composes)
    # The other model decides which items count.
    suffix = "" if against is None else f"|against:{against.fingerprint()[:8]}"
    if against is not None and subjects[1].composes != subjects[0].composes:
        suffix += f"|other-unknown:{'compose' if subjects[1].composes else 'skip'}"
    scores = (_score(test, [one.outcomes(test) for one in subjects], settings) for test in sets)
    return [replace(score, signature=score.signature + suffix) for score in scores]


def _score(test: TestSet, measured: list[dict[str, Doubles]], settings: EvalSettings) -> Score:
    metric, *other_metrics = measured[0]
    outcomes = [next(iter(model.values())) for model in measured]
    covered = ~np.isnan(outcomes).any(axis=0)
    count, total = int(covered.sum()), len(test.items)
    if count < (2 if isinstance(test, SimilaritySet) else 1):
        raise too_few(test.name, count, total)
    values = [model[covered] for model in outcomes]
    others: dict[str, float] = {}
    sections: list[Section] = []
    if isinstance(test, SimilaritySet):
        ratings = np.array([rating for _, _, rating in test.items])[covered]
        if ratings.min() == ratings.max():
            raise WvError(
                f"{test.name}: all the covered pairs have one rating, so none can be ranked"
            )
        scores = [statistics.spearman(model, ratings) for model in values]
        resampled = statistics.resampled_spearman(values, ratings, settings.seed)
        others = {
            name: statistics.spearman(measured[0][name][covered], ratings) for name in other_metrics
        }
    elif isinstance(test, SenseSet):
        if len(outcomes) > 1:
            raise UsageError(f"--against does not apply to {test.name}, a set of labelled senses")
        scores, resampled, others, sections = _sense_scores(test, outcomes[0], settings.seed)
    else:
        sections = _sections(test, np.where(covered, outcomes[0], np.nan))
        scores = [float(model.mean()) for model in values]
        resampled = statistics.resampled_means(values, settings.seed)
    comparison = None
    if len(outcomes) > 1:
        gaps = resampled[0] - resampled[1]
        own, other = (int(np.count_nonzero(~np.isnan(model))) for model in outcomes)
        spread = statistics.interval(gaps), statistics.p_value(gaps)
        comparison = Comparison(scores[1], scores[0] - scores[1], *spread, own, other)
    kind, fields = _describe(test, settings)
    unknown = "skip" if settings.skip_unknown or kind in ("baskets", "senses") else "compose"
    digest = set_digest(test.items, is_folded=kind in ("analogy", "similarity"))
    if isinstance(test, SimilaritySet) and other_metrics:
        fields += f"|contexts:{set_digest(test.contexts)}"
    return Score(
        set=test.name,
        kind=kind,
        metric=metric,
        score=scores[0],
        covered=count,
        total=total,
        interval=statistics.interval(resampled[0]),
        signature=f"{metric}|set:{digest}|top:{settings.top}|{fields}|unknown:{unknown}|seed:{settings.seed}",
        others=others,
        sections=sections,
        against=comparison,
    )


def _describe(test: TestSet, settings: EvalSettings) -> tuple[Kind, str]:
    if isinstance(test, AnalogySet):
        return "analogy", f"method:{settings.method}|case:folded"
    if isinstance(test, SimilaritySet | SenseSet):
        return "senses" if isinstance(test, SenseSet) else "similarity", "case:folded"
    return (
        "baskets",
        "hidden:last|repeats:dropped|"
        f"rank:{'prediction' if settings.context else 'word'}|case:kept",
    )


def _sense_scores(
    test: SenseSet, chosen: Doubles, seed: int
) -> tuple[list[float], Doubles, dict[str, float], list[Section]]:
    """Each word counts alike, however many uses it has."""
    members: dict[str, list[int]] = {}
    for number in np.flatnonzero(~np.isnan(chosen)).tolist():
        members.setdefault(test.items[number].word.lower(), []).append(number)
    tables = [
        partitions.joint_counts([test.items[use].sense for use in uses], chosen[uses])
        for uses in members.values()
    ]
    indices, random = (
        [float(partitions.adjusted_rand(table)) for table in tables],
        np.random.default_rng(seed),
    )
    resampled = [partitions.adjusted_rand(partitions.resampled(table, random)) for table in tables]
    return (
        [float(np.mean(indices))],
        np.mean(resampled, axis=0, keepdims=True),
        {"v-measure": float(np.mean(list(map(partitions.v_measure, tables))))},
        [
            Section(word, index, len(uses), len(uses))
            for (word, uses), index in zip(members.items(), indices, strict=True)
        ],
    )


def _sections(test: TestSet, hits: Doubles) -> list[Section]:
    if not isinstance(test, AnalogySet):
        return []
    members: dict[str, list[int]] = {}
    for number, item in enumerate(test.items):
        members.setdefault(item.section, []).append(number)
    if list(members) == [""]:
        return []
    # Google's set marks its syntactic sections by their names, and results quote the two halves.
    syntactic = [name for name in members if name.startswith("gram")]
    if 0 < len(syntactic) < len(members):
        members |= {
            half: [n for name in members if (name in syntactic) == wanted for n in members[name]]
            for half, wanted in (("semantic", False), ("syntactic", True))
        }
    sections = []
    for name, numbers in members.items():
        answered = hits[numbers][~np.isnan(hits[numbers])]
        score = float(answered.mean()) if len(answered) else None
        sections.append(Section(name, score, len(answered), len(numbers)))
    return sections
