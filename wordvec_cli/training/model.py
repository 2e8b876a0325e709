"""The matrices of a predictive model, laid out as the kernels want them."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs, aligned_zeros, check_memory
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.kernels import predict
from wordvec_cli.kernels.noise import NoiseTables, build_tables
from wordvec_cli.kernels.predict import Predictor
from wordvec_cli.kernels.simd import padded
from wordvec_cli.training.job import EpochPlan
from wordvec_cli.training.losses.base import Loss
from wordvec_cli.training.rounds import collision_rate, power_of_two_under

_REPEATS_IN_BATCH = 0.5


def check_model_fits(words: int, contexts: int, dim: int) -> None:
    check_memory(
        4 * (words + contexts) * padded(dim),
        f"a model of {words:,} words and {dim:,} dimensions",
        "lower --dim or raise --min-count",
    )


def initial_rows(rows: int, dim: int, random: np.random.Generator) -> Floats:
    """Padded random rows, whose length is about 0.3 at any dimension.

    That is several times word2vec's, which lingers near the saddle point at zero.
    """
    matrix: Floats = aligned_zeros((rows, padded(dim)), np.float32)
    for span, piece in _initial_pieces(rows, dim, random):
        matrix[span, :dim] = piece
    return matrix


def _initial_pieces(
    rows: int, dim: int, random: np.random.Generator
) -> Iterator[tuple[slice, Floats]]:
    for span in row_tiles(rows, dim):
        drawn = random.random((span.stop - span.start, dim), np.float32)
        yield span, (drawn - np.float32(0.5)) * np.float32(1 / math.sqrt(dim))


def deal(words: int, parts: int, random: np.random.Generator) -> Ids:
    """Give each word a part. The draws are independent, which the noise's weights rely on."""
    return random.integers(parts, size=words, dtype=np.int32)


class PredictiveModel:
    """Input rows for the words, output rows for their contexts, and the noise distribution."""

    def __init__(
        self,
        words: int,
        context_counts: Longs,
        dim: int,
        plan: EpochPlan,
        loss: Loss,
        negatives: int,
        noise_exponent: float,
    ) -> None:
        contexts = len(context_counts)
        check_model_fits(words, contexts, dim)
        self.dim, self.first_rate, self._seed, self.loss = dim, plan.lr, plan.seed, loss
        self.inputs = initial_rows(words, dim, self._starting_random())
        self.outputs: Floats = aligned_zeros((contexts, padded(dim)), np.float32)
        self.candidates = negatives if loss.draws_noise else contexts
        weights = context_counts.astype(np.float64) ** (noise_exponent * loss.draws_noise)
        self.noise: Doubles = weights / weights.sum()
        self.logit_shifts = np.log(self.candidates * self.noise).astype(np.float32)

    def state(self) -> dict[str, Floats]:
        return {"inputs": self.inputs[:, : self.dim], "outputs": self.outputs[:, : self.dim]}

    def _starting_random(self) -> np.random.Generator:
        return np.random.default_rng([self._seed, 0])

    def moved(self, rows_of: Callable[[slice], Floats]) -> Longs:
        """The words whose own rows, which `rows_of` gives, are no longer their random start."""
        starts = _initial_pieces(len(self.inputs), self.dim, self._starting_random())
        differ = [(rows_of(span)[:, : self.dim] != start).any(axis=1) for span, start in starts]
        return np.flatnonzero(np.concatenate(differ))

    def batch_size(self, collisions: float) -> int:
        """How many examples can share their noise words without overshooting."""
        if self.loss.draws_noise:
            groups = self.candidates / predict.GROUP
            collisions = max(collisions, groups * collision_rate(self.noise))
        return power_of_two_under(_REPEATS_IN_BATCH / collisions, predict.BATCH)

    def predictor(self, part_of: Ids, parts: int, batch: int) -> Predictor:
        """The output side, with noise tables for one deal of the contexts."""
        size = len(part_of)
        tables = NoiseTables(
            aligned_zeros((size, 4), np.uint32), np.empty(parts + 1, np.int64), np.empty(parts)
        )
        build_tables(self.noise, part_of, tables, np.empty(size), np.empty(size, np.int32))
        return Predictor(
            self.outputs, self.loss.code, self.candidates, batch, self.logit_shifts, tables
        )
