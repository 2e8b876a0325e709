"""Scores that can be published: with coverage, an interval and a signature."""

import hashlib
from dataclasses import dataclass, field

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
    kind: str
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


@dataclass(frozen=True)
class LabelScore:
    label: str
    precision: float
    recall: float
    f1: float
    interval: tuple[float, float]
    """Of the F1."""
    lines: int
    """How many have the label."""


@dataclass(frozen=True)
class Confusion:
    label: str
    predicted: str
    lines: int


@dataclass(frozen=True, kw_only=True)
class ClassifierScore(Score):
    intervals: dict[str, tuple[float, float]]
    """Of the further metrics."""
    labels: list[LabelScore]
    confusions: list[Confusion]
    """The commonest."""
    unseen_labels: list[str]
    """Those of the set that the classifier was not trained on."""


def set_digest(items: object, is_folded: bool = False) -> str:
    """What names a set in a signature."""
    text = canonical_json(items)
    return hashlib.sha256(text.lower() if is_folded else text).hexdigest()[:8]
