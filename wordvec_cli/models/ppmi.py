"""The SVD of positive pointwise mutual information (Levy and Goldberg 2014)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.parameters import Window
from wordvec_cli.counting.settings import CountSettings, Weighting
from wordvec_cli.models.base import ContextScoring
from wordvec_cli.models.counted import CountModel, MatrixRun, Sides
from wordvec_cli.options.option import AUTO


@dataclass(frozen=True, kw_only=True)
class Ppmi(CountModel):
    name = "ppmi"
    counting_fields = (*CountModel.counting_fields, "window", "weighting")

    window: Window = CountSettings.window
    weighting: Weighting = AUTO
    shift: float = 1.0
    smoothing: float = 0.75
    singular_exponent: float = 0.5

    def factorize(self, matrix: Matrix, run: MatrixRun) -> Sides:
        from wordvec_cli.training.svd import scaled_factors
        from wordvec_cli.training.weighting import ppmi

        weights = ppmi(matrix.cells, self.shift, self.smoothing, run.workers)
        return scaled_factors(weights, self.dim, self.singular_exponent, run.random, run.workers)

    @classmethod
    def context_scoring(cls, trained: Mapping[str, Any]) -> ContextScoring:
        exponent = trained.get("singular_exponent", cls.singular_exponent)
        # Without its singular values it has no probability.
        return ContextScoring(
            exponent == 0, trained.get("smoothing", 1), singular_exponent=exponent
        )
