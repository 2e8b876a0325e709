"""The ways in which queries score a tile of rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs

_COSMUL_FLOOR = 1e-6


class TileScores(NamedTuple):
    """How some queries score some rows. Higher is nearer."""

    best: Floats
    """Each query's highest score."""
    columns: Callable[[Longs], Floats]
    """Gives a new array: a line for each row, with a column for each of the chosen queries."""

    @classmethod
    def of(cls, scores: Floats) -> Self:
        return cls(scores.max(axis=0), lambda chosen: scores[:, chosen])


class Queries(Protocol):
    @property
    def tile_size(self) -> int:
        """How many are scored at a time."""

    def __len__(self) -> int: ...

    def score(
        self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs
    ) -> TileScores: ...


def cosmul_terms(cosines: Floats) -> Floats:
    """Cosines moved to lie above 0 and up to 1, as 3CosMul (Levy and Goldberg 2014) needs them."""
    return np.maximum(cosines * np.float32(0.5) + np.float32(0.5), np.float32(_COSMUL_FLOOR))


def scaled_products(directions: Floats, rows: Floats, inverse_norms: Floats) -> Floats:
    # Scale whichever is smaller, the rows or their scores.
    if len(directions) > rows.shape[1]:
        return (rows * inverse_norms[:, None]) @ directions.T
    scores: Floats = rows @ directions.T
    scores *= inverse_norms[:, None]
    return scores


@dataclass(frozen=True)
class Cosine:
    directions: Floats
    """A unit vector for each query."""
    tile_size: int = 512

    def __len__(self) -> int:
        return len(self.directions)

    def score(self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs) -> TileScores:
        return TileScores.of(scaled_products(self.directions[queries], rows, inverse_norms))


@dataclass(frozen=True)
class CosMul:
    terms: Floats
    """For each query a - b + c, those three unit vectors."""
    tile_size: int = 128

    def __len__(self) -> int:
        return len(self.terms)

    def score(self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs) -> TileScores:
        words = self.terms[queries].swapaxes(0, 1)
        a, b, c = (cosmul_terms(scaled_products(word, rows, inverse_norms)) for word in words)
        return TileScores.of(np.divide(a * c, b))


@dataclass(frozen=True)
class BiasedProducts:
    """Dot products, plus a term for each row."""

    directions: Floats
    biases: Floats
    tile_size: int = 512

    def __len__(self) -> int:
        return len(self.directions)

    def score(self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs) -> TileScores:
        scores = rows @ self.directions[queries].T
        scores += self.biases[ids, None]
        return TileScores.of(scores)
