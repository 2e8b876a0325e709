"""Latent semantic analysis: the SVD of weighted counts of words by document."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.errors import WvError
from wordvec_cli.models.base import ContextScoring
from wordvec_cli.models.counted import CountModel, MatrixRun, Sides


@dataclass(frozen=True, kw_only=True)
class Lsa(CountModel):
    name = "lsa"
    job_options = ("id_column",)
    unit = "documents"

    weighting: Literal["log-entropy", "tfidf"] = "log-entropy"
    singular_exponent: float = 0.5

    def for_matrix(self, matrix: Matrix, is_warm: bool = False) -> Self:
        if matrix.unit == "windows":
            raise WvError(
                f"{matrix.name} counts windows, but LSA needs `wv cooc --documents`; "
                "or use --model ppmi"
            )
        return self

    def factorize(self, matrix: Matrix, run: MatrixRun) -> Sides:
        from wordvec_cli.training.svd import scaled_factors
        from wordvec_cli.training.weighting import log_entropy, tf_idf

        weights = (tf_idf if self.weighting == "tfidf" else log_entropy)(matrix.cells, run.workers)
        return scaled_factors(weights, self.dim, self.singular_exponent, run.random, run.workers)

    @classmethod
    def context_scoring(cls, trained: Mapping[str, Any]) -> ContextScoring:
        return ContextScoring(is_cosine=True)
