"""What every model has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from wordvec_cli.core.parameters import DEFAULT_MIN_COUNT
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.options.common import DEFAULT_SEED
from wordvec_cli.options.settings import BaseSettings
from wordvec_cli.provenance import without_neutral
from wordvec_cli.training.job import TrainingJob


class ContextScoring(NamedTuple):
    """How a model's products w·c become log probabilities, for the queries that rank contexts."""

    is_cosine: bool = False
    """The model has no probability."""
    prior_exponent: float | None = None
    """The products lack each context's share of the counts to this power. None if that is lost."""
    sample: float = 0
    """The probabilities are those of a corpus that was thinned out so."""
    singular_exponent: float = 0.5
    sum_predicts: bool = False
    """Whether a word and its context vector together predict better than the word's alone."""


@dataclass(frozen=True, kw_only=True)
class Model(BaseSettings, ABC):
    """An option applies to a model if the model has that field."""

    name: ClassVar[str]
    job_options: ClassVar[tuple[str, ...]] = ()
    """Which it takes of `log`, `checkpoint`, `init` and `id_column`."""

    dim: int = 128
    min_count: int = DEFAULT_MIN_COUNT
    pairs: bool = False
    seed: int = DEFAULT_SEED

    @abstractmethod
    def fit(self, job: TrainingJob) -> VectorSet: ...

    @classmethod
    def context_scoring(cls, trained: Mapping[str, Any]) -> ContextScoring:
        """From the options that a file's provenance holds."""
        return ContextScoring()

    def recorded(self) -> dict[str, Any]:
        """The options as provenance holds them."""
        return {"model": self.name} | without_neutral(self.in_effect())
