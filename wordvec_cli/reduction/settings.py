"""The options of reducing vectors."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal

from wordvec_cli.core.parameters import DEFAULT_SEED, check_choices, check_ranges, option_name
from wordvec_cli.errors import UsageError

Method = Literal["pca", "autoencoder", "lle", "tsne"]
Variant = Literal["plain", "sparse", "denoising", "variational"]

_METHODS_THAT_TAKE = {
    **dict.fromkeys(("variance", "whiten", "remove_top"), ("pca",)),
    **dict.fromkeys(("variant", "strength", "hidden", "steps"), ("autoencoder",)),
    "neighbors": ("lle",),
    "perplexity": ("tsne",),
}
_RANGES = {
    "dim": (1, math.inf),
    "variance": (1e-9, 1),
    "remove_top": (0, math.inf),
    "strength": (0, 1e6),
    "hidden": (1, 100_000),
    "steps": (1, 1e9),
    "neighbors": (2, 1000),
    "perplexity": (1, 300),
}


@dataclass(frozen=True)
class ReduceSettings:
    """None takes a default."""

    method: Method = "pca"
    dim: int | None = None
    variance: float | None = None
    whiten: bool | None = None
    remove_top: int | None = None
    variant: Variant | None = None
    strength: float | None = None
    hidden: int | None = None
    steps: int | None = None
    neighbors: int | None = None
    perplexity: float | None = None
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        check_choices(self, {"method": Method, "variant": Variant})
        check_ranges(self, _RANGES)
        for name, methods in _METHODS_THAT_TAKE.items():
            if getattr(self, name) is not None and self.method not in methods:
                raise UsageError(f"{option_name(name)} does not apply to --method {self.method}")
        if self.dim and self.variance:
            raise UsageError("--dim and --variance each say how much to keep; give one of them")
        if self.strength is not None and self.variant in (None, "plain"):
            raise UsageError("--strength needs a --variant: sparse, denoising or variational")
        if self.has_map and not (self.dim or self.variance or self.whiten or self.remove_top):
            raise UsageError("say how many dimensions to keep, with --dim")

    @property
    def has_map(self) -> bool:
        """Whether it learns a function that other rows can pass through."""
        return self.method in ("pca", "autoencoder")

    def recorded(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}
