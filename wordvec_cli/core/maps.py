"""Maps between vector spaces: what `align` and `reduce` learn, and `apply` carries out."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.errors import WvError
from wordvec_cli.provenance import Step

Side = Literal["source", "target"]


class Layer(NamedTuple):
    matrix: Floats
    bias: Floats | None = None


@dataclass(frozen=True)
class Transform:
    """Rows are centred and then pass through the layers, with tanh between two."""

    layers: list[Layer]
    mean: Floats | None = None
    normalizes: bool = False
    """Scale rows to length one, before and after the centring."""
    space: str | None = None
    """The space that it takes."""
    fingerprint: str | None = None
    """Of the vectors that it was learned from. It tells apart files that have no space."""

    @property
    def dim(self) -> int:
        return len(self.layers[0].matrix)

    @property
    def is_affine(self) -> bool:
        return len(self.layers) == 1 and not self.normalizes

    def prepared(self, rows: Floats) -> Floats:
        """What the first layer sees."""
        if not self.normalizes:
            return rows if self.mean is None else rows - self.mean
        # A row of zeros stands for no vector, and must not become the opposite of the mean.
        rows = unit(rows)
        return (
            rows if self.mean is None else unit(rows - self.mean * rows.any(axis=1, keepdims=True))
        )

    def __call__(self, rows: Floats) -> Floats:
        rows = self.prepared(rows)
        for depth, (matrix, bias) in enumerate(self.layers):
            rows = (np.tanh(rows) if depth else rows) @ matrix
            if bias is not None:
                rows += bias
        return rows


class TargetIndex(NamedTuple):
    """For each word of one target file, what a translation would otherwise have to work out."""

    fingerprint: str
    hubness: Floats
    """CSLS's r: the mean cosine to the nearest source words."""
    scales: Floats
    """One over the length of the centred row times the matrix."""


@dataclass(frozen=True, eq=False, repr=False)
class Map:
    """What `align` learns between two spaces, or `reduce` from one. `apply` carries it out."""

    source: Transform
    target: Transform | None
    """None for a reduction, which has one side."""
    space: str | None
    """The space into which both sides lead."""
    provenance: list[Step] = field(default_factory=list)
    quality: dict[str, Any] = field(default_factory=dict)
    index: TargetIndex | None = None
    reranking: tuple[float, float] | None = None
    """What a like frequency and a like spelling add to CSLS."""
    name: str = "the map"

    def __repr__(self) -> str:
        return f"<Map: {self.source.dim} to {self.source.layers[-1].matrix.shape[1]} dimensions>"

    def transform_for(self, vectors: VectorSet, side: Side) -> Transform:
        """One side, checked against the vectors that it is about to take."""
        own, other = (self.source, self.target)[:: 1 if side == "source" else -1]
        if own is None:
            raise WvError(f"{self.name} is a reduction, which has no target; `wv align` joins two")
        if own.space and vectors.space:
            is_wrong = own.space != vectors.space
            is_swapped = other is not None and other.space == vectors.space
        else:
            is_wrong = is_swapped = (
                other is not None and own.fingerprint != vectors.fingerprint() == other.fingerprint
            )
        if is_wrong:
            remedy = "; make the map again"
            if is_swapped or vectors.space == self.space:
                remedy = (
                    ", but in that of its other side" if is_swapped else ": it is mapped already"
                )
            raise WvError(f"{vectors.name} is not in the {side} space of {self.name}{remedy}")
        if own.dim != vectors.dim:
            raise WvError(
                f"{vectors.name} has {vectors.dim} dimensions, but the {side} side of {self.name} "
                f"takes {own.dim}"
            )
        return own
