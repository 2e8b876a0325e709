"""Fine-tuning both sides of a map by InfoNCE against hard negatives (after Li et al. 2022)."""

import numpy as np
from scipy.sparse import csr_array

from wordvec_cli import progress
from wordvec_cli.alignment.linear import Matrices
from wordvec_cli.core.adam import Adam
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.tiles import by_tiles, cross, tiles
from wordvec_cli.kernels.ranking import score_lists
from wordvec_cli.kernels.simd import padded_rows
from wordvec_cli.parallel import Workers
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.training.sparse_product import SparseProduct

NEGATIVES = 32
TEMPERATURE = 0.1
RATE = 0.0007
MININGS, STEPS_PER_MINING = 2, 8
_PAIRS_IN_TILE = 512


class Contrast:
    """One direction of the loss: each query should prefer its partner to its nearest others."""

    def __init__(
        self, queries: Floats, keys: Floats, pairs: tuple[Longs, Longs], workers: Workers
    ) -> None:
        self._asked, partners = pairs
        distinct, places = np.unique(self._asked, return_inverse=True)
        rivals = nearest(keys, queries[distinct], NEGATIVES, workers)[0][places]
        self._lists = np.column_stack([partners, rivals]).astype(np.int32)
        # A word's other translations are no negatives.
        cells = self._asked[:, None] * len(keys) + self._lists
        self._is_barred = np.isin(cells, cells[:, 0])
        self._is_barred[:, 0] = False
        # Numbered cells, so that each product knows where its values come from.
        count, size = self._lists.shape
        numbered = csr_array(
            (np.arange(count * size), self._lists.ravel(), size * np.arange(count + 1)),
            (count, len(keys)),
        )
        transposed = numbered.T.tocsr()
        self._order = transposed.data
        self._to_queries, self._to_keys = SparseProduct(numbered), SparseProduct(transposed)

    def add_gradients(
        self, queries: Floats, keys: Floats, by_queries: Floats, by_keys: Floats, workers: Workers
    ) -> float:
        """Returns the mean loss."""
        asked, errors = queries[self._asked], np.empty(self._lists.shape, np.float32)

        def weigh(span: slice) -> float:
            scores = errors[span]
            score_lists(asked[span], keys, self._lists[span], scores)
            chances = np.exp((scores - 1) / TEMPERATURE) * ~self._is_barred[span]
            chances /= chances.sum(axis=1, keepdims=True)
            loss = -np.log(chances[:, 0]).sum()
            chances[:, 0] -= 1
            scores[:] = chances / (TEMPERATURE * len(asked))
            return float(loss)

        loss = sum(workers.map(weigh, tiles(len(asked), _PAIRS_IN_TILE)))
        self._to_queries.values, self._to_keys.values = errors.ravel(), errors.ravel()[self._order]
        self._to_keys.multiply(asked, by_keys, workers, adds=True)
        self._to_queries.multiply(keys, asked, workers)
        gather = csr_array(
            (np.ones(len(asked), np.float32), (self._asked, np.arange(len(asked)))),
            (len(queries), len(asked)),
        )
        SparseProduct(gather).multiply(asked, by_queries, workers, adds=True)
        return loss / len(asked)


def project(rows: Floats, matrix: Floats, workers: Workers) -> tuple[Floats, Floats]:
    """Mapped unit vectors, padded for the kernels, and one over their former lengths."""
    wide = padded_rows(matrix)
    mapped = by_tiles(lambda tile: tile @ wide, rows, workers)
    scales = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", mapped, mapped), 1e-30))[:, None]
    mapped *= scales
    return mapped, scales


def loss_and_gradients(
    sides: tuple[Floats, Floats],
    matrices: Matrices,
    contrasts: tuple[Contrast, Contrast],
    workers: Workers,
) -> tuple[float, list[Floats]]:
    projected = [project(*side, workers) for side in zip(sides, matrices, strict=True)]
    (source, _), (target, _) = projected
    by_source, by_target = np.zeros_like(source), np.zeros_like(target)
    loss = contrasts[0].add_gradients(source, target, by_source, by_target, workers)
    loss += contrasts[1].add_gradients(target, source, by_target, by_source, workers)
    gradients = []
    for rows, (units, scales), by_units in zip(
        sides, projected, (by_source, by_target), strict=True
    ):
        by_units -= units * np.einsum("ij,ij->i", by_units, units)[:, None]
        by_units *= scales
        gradients.append(
            cross(rows, by_units, workers)[:, : matrices[0].shape[1]].astype(np.float32)
        )
    return loss, gradients


def contrastive(
    sides: tuple[Floats, Floats], pairs: Longs, start: Matrices, workers: Workers
) -> Matrices:
    """`pairs` names rows of the two sides, all of whose rows can serve as negatives."""
    first, second = (matrix / np.sqrt(np.square(matrix).sum(axis=0).mean()) for matrix in start)
    matrices, steps = (first, second), MININGS * STEPS_PER_MINING
    optimizer = Adam(matrices)
    with progress.task("contrasting", steps, "steps") as task:
        for step in range(steps):
            if step % STEPS_PER_MINING == 0:
                source, target = (
                    project(*side, workers)[0] for side in zip(sides, matrices, strict=True)
                )
                contrasts = (
                    Contrast(source, target, (pairs[0], pairs[1]), workers),
                    Contrast(target, source, (pairs[1], pairs[0]), workers),
                )
            _, gradients = loss_and_gradients(sides, matrices, contrasts, workers)
            optimizer.step(gradients, RATE * (1 - step / steps))
            task.advance(1)
    return matrices
