"""From outcomes to scores that can be published: with coverage, an interval and a signature."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.core.vectors import Vectors
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.outcomes import Subject
from wordvec_cli.evaluation.rules import Rules
from wordvec_cli.evaluation.sets import AnalogySet, Kind, SimilaritySet, TestSet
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
    sections: list[Section]
    against: Comparison | None


def evaluate(
    vectors: Vectors,
    sets: Iterable[TestSet],
    rules: Rules,
    against: Vectors | None = None,
    threads: int | None = None,
) -> list[Score]:
    """With `against`, both models are scored on the items that both cover."""
    subjects = [Subject(model, rules, threads) for model in (vectors, against) if model is not None]
    return [_score(test, [one.outcomes(test) for one in subjects], rules) for test in sets]


def _score(test: TestSet, outcomes: list[Doubles], rules: Rules) -> Score:
    covered = ~np.isnan(outcomes).any(axis=0)
    count, total = int(covered.sum()), len(test.items)
    if count < (2 if isinstance(test, SimilaritySet) else 1):
        raise WvError(
            f"{test.name}: the vectors cover {count} of its {total:,} items, too few for a score; "
            "check the language, the tokenisation and --top"
        )
    values = [model[covered] for model in outcomes]
    if isinstance(test, SimilaritySet):
        ratings = np.array([rating for _, _, rating in test.items])[covered]
        if ratings.min() == ratings.max():
            raise WvError(
                f"{test.name}: all the covered pairs have one rating, so none can be ranked"
            )
        scores = [statistics.spearman(model, ratings) for model in values]
        resampled = statistics.resampled_spearman(values, ratings, rules.seed)
    else:
        scores = [float(model.mean()) for model in values]
        resampled = statistics.resampled_means(values, rules.seed)
    comparison = None
    if len(outcomes) > 1:
        gaps = resampled[0] - resampled[1]
        comparison = Comparison(
            scores[1], scores[0] - scores[1], statistics.interval(gaps), statistics.p_value(gaps)
        )
    kind, metric, settings = _describe(test, rules)
    digest = hashlib.sha256(canonical_json(test.items).lower()).hexdigest()[:8]
    return Score(
        set=test.name,
        kind=kind,
        metric=metric,
        score=scores[0],
        covered=count,
        total=total,
        interval=statistics.interval(resampled[0]),
        signature=f"{metric}|set:{digest}|top:{rules.top}|{settings}|unknown:skip|seed:{rules.seed}",
        sections=_sections(test, np.where(covered, outcomes[0], np.nan)),
        against=comparison,
    )


def _describe(test: TestSet, rules: Rules) -> tuple[Kind, str, str]:
    if isinstance(test, AnalogySet):
        return "analogy", "accuracy", f"method:{rules.method}|case:folded"
    if isinstance(test, SimilaritySet):
        return "similarity", "spearman", "case:folded"
    side = "context" if rules.context else "word"
    return "baskets", f"recall@{rules.k}", f"hidden:last|rank:{side}|case:kept"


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
