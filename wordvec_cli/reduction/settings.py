"""The options of reducing vectors."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, TypedDict

from wordvec_cli.errors import UsageError
from wordvec_cli.options.common import DEFAULT_SEED, Seed
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import BaseSettings

Method = Literal["pca", "autoencoder", "lle", "tsne"]
Variant = Literal["plain", "sparse", "denoising", "variational"]

_OWN_FIELDS = {
    "pca": ("variance", "whiten", "remove_top"),
    "autoencoder": ("variant", "strength", "hidden", "steps"),
    "lle": ("neighbors",),
    "tsne": ("perplexity",),
}


@dataclass(frozen=True)
class ReduceSettings(BaseSettings):
    """None leaves a field to the method, or to the sizes."""

    method: Method = "pca"
    dim: int | None = None
    variance: float | None = None
    whiten: bool = False
    remove_top: int = 0
    variant: Variant = "plain"
    strength: float | None = None
    hidden: int | None = None
    steps: int = 2000
    neighbors: int | None = None
    perplexity: float = 30
    seed: int = DEFAULT_SEED

    def unused(self) -> dict[str, str]:
        others = (names for method, names in _OWN_FIELDS.items() if method != self.method)
        return {name: f"--method {self.method}" for names in others for name in names}

    def check(self) -> None:
        if self.dim and self.variance:
            raise UsageError("--dim and --variance each say how much to keep; give one of them")
        if self.strength is not None and self.variant == "plain":
            raise UsageError("--strength needs a --variant: sparse, denoising or variational")
        if self.has_map and not (self.dim or self.variance or self.whiten or self.remove_top):
            raise UsageError("say how many dimensions to keep, with --dim")

    @property
    def has_map(self) -> bool:
        """Whether it learns a function that other rows can pass through."""
        return self.method in ("pca", "autoencoder")

    def recorded(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in sorted({"method", "seed", *self.given})}


_option = partial(Option, of={"": ReduceSettings})


class ReduceOptions(TypedDict, total=False):
    method: Annotated[Method, _option("How to reduce.")]
    dim: Annotated[int, _option("Dimensions to keep.", 1, default="2 for lle and tsne")]
    variance: Annotated[
        float, _option("pca: keep this share instead, such as 0.9.", 1e-9, 1, metavar="SHARE")
    ]
    whiten: Annotated[bool, _option("pca: give every dimension a variance of one.")]
    remove_top: Annotated[int, _option("pca: drop the N strongest directions first.", 0)]
    variant: Annotated[Variant, _option("autoencoder: which kind.")]
    strength: Annotated[
        float, _option("autoencoder: the variant's.", 0, 1e6, default="0.1; denoising 0.3")
    ]
    hidden: Annotated[
        int, _option("autoencoder: hidden units.", 1, 100_000, default="by the sizes")
    ]
    steps: Annotated[int, _option("autoencoder: batches to train on.", 1, 1e9)]
    neighbors: Annotated[
        int, _option("lle: neighbours a word.", 2, 1000, default="12, or twice --dim")
    ]
    perplexity: Annotated[float, _option("tsne: about how many neighbours count.", 1, 300)]
    seed: Seed
