"""What every kind of test set has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.scores import Comparison, Score, Section, set_digest
from wordvec_cli.streams.tables import Dialect, Expected, Table, find_table


class SetFile(NamedTuple):
    name: str
    lines: list[str]
    is_certain: bool = False
    """Whether the user named its kind."""
    is_in_folder: bool = False
    score_column: str | None = None
    dialect: Dialect | None = None

    def table(self, expected: Expected) -> Table | None:
        return find_table(self.lines, self.name, expected._replace(has_comments=True), self.dialect)


@dataclass(frozen=True)
class TestSet[Item](ABC):
    kind: ClassVar[str]
    is_part: ClassVar[bool] = False
    """Whether a folder's sets of this class are scored as one."""

    name: str
    items: list[Item]

    @abstractmethod
    def score(self, model: EvaluatedModel, other: EvaluatedModel | None) -> Score:
        """With another model, both are scored on the items that both cover."""


class Summary(NamedTuple):
    scores: list[float]
    """One for each model."""
    resampled: Doubles
    """A row of bootstrap scores for each model."""
    others: dict[str, float]
    sections: list[Section]


class ItemSet[Item](TestSet[Item]):
    """A set whose score follows from a number for each item: by default, from their mean."""

    fewest_covered = 1
    folds_case = True
    """Whether sets that differ only in their letter case are the same."""

    @abstractmethod
    def outcomes(self, model: EvaluatedModel) -> dict[str, Doubles]:
        """By metric, the chief one first. NaN marks an item that the model does not cover."""

    @abstractmethod
    def conditions(self, model: EvaluatedModel, has_other_metrics: bool) -> str:
        """The fields of the signature that belong to this kind."""

    def summary(
        self, chief: list[Doubles], others: dict[str, Doubles], covered: Longs, seed: int
    ) -> Summary:
        """From the outcomes of the covered items: each model's chief ones, and our others."""
        means = [float(values.mean()) for values in chief]
        further = {name: float(values.mean()) for name, values in others.items()}
        return Summary(means, statistics.resampled_means(chief, seed), further, [])

    def score(self, model: EvaluatedModel, other: EvaluatedModel | None) -> Score:
        (metric, ours), *rest = self.outcomes(model).items()
        chief = [ours] if other is None else [ours, next(iter(self.outcomes(other).values()))]
        covered, settings = np.flatnonzero(~np.isnan(chief).any(axis=0)), model.settings
        if len(covered) < self.fewest_covered:
            raise WvError(
                f"{self.name}: the vectors cover {len(covered)} of its {len(self.items):,} items, "
                "too few for a score; check the language, the tokenisation and --top"
            )
        scores, resampled, others, sections = self.summary(
            [values[covered] for values in chief],
            {name: values[covered] for name, values in rest},
            covered,
            settings.seed,
        )
        fields = [metric, f"set:{set_digest(self.items, self.folds_case)}", f"top:{settings.top}"]
        fields += [self.conditions(model, bool(rest)), f"seed:{settings.seed}"]
        comparison = None
        if other is not None:
            gaps = resampled[0] - resampled[1]
            own, theirs = (int(np.count_nonzero(~np.isnan(values))) for values in chief)
            spread = statistics.interval(gaps), statistics.p_value(gaps)
            comparison = Comparison(scores[1], scores[0] - scores[1], *spread, own, theirs)
            # The other model decides which items count.
            fields.append(f"against:{other.vectors.fingerprint()[:8]}")
            fields += [f"other-{other.unknown}"] * (other.composes != model.composes)
        return Score(
            set=self.name,
            kind=self.kind,
            metric=metric,
            score=scores[0],
            covered=len(covered),
            total=len(self.items),
            interval=statistics.interval(resampled[0]),
            signature="|".join(fields),
            others=others,
            sections=sections,
            against=comparison,
        )
