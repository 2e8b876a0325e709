"""The options of aligning two spaces."""

from dataclasses import dataclass
from typing import Literal

from wordvec_cli.core.parameters import DEFAULT_SEED, check_choices
from wordvec_cli.errors import UsageError
from wordvec_cli.streams.inputs import PathLike

Method = Literal["procrustes", "vecmap", "contrastive"]
Normalize = Literal["center", "none"]
Retrieval = Literal["csls", "nn", "reranked"]

NEIGHBORS = 10
"""CSLS discounts a word by its mean cosine to this many of the other side."""


@dataclass(frozen=True)
class AlignSettings:
    """Where the seeds come from, and what to fit to them. None takes a default."""

    dictionary: PathLike | None = None
    identical: bool = False
    parallel: tuple[PathLike, PathLike] | None = None
    rows: bool = False
    unsupervised: bool = False
    refine: bool = False
    method: Method | None = None
    normalize: Normalize | None = None
    encoding: str = "utf-8"
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        names = ("dictionary", "identical", "parallel", "rows", "unsupervised")
        given = [f"--{name}" for name in names if getattr(self, name)]
        if not given:
            raise UsageError(
                "say where the seeds come from: --dictionary, --identical, --parallel, --rows "
                "or --unsupervised"
            )
        if len(given) > 1 and (self.rows or self.unsupervised):
            raise UsageError(f"{given[-1]} cannot be combined with {given[0]}")
        check_choices(self, {"method": Method, "normalize": Normalize})

    @property
    def normalizes(self) -> bool:
        return self.normalize == "center" or (self.normalize is None and not self.rows)

    @property
    def chosen_method(self) -> Method:
        return self.method or ("contrastive" if self.normalizes else "procrustes")
