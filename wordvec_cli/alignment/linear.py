"""The maps that have a closed form. Each takes paired rows, and gives a matrix for each side."""

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats
from wordvec_cli.core.tiles import cross, gram
from wordvec_cli.core.whitening import whitening
from wordvec_cli.parallel import Workers

type Matrices = tuple[Floats, Floats]


def procrustes(source: Floats, target: Floats, workers: Workers) -> Matrices:
    """The rotation W that brings `source @ W` closest to `target`, which stays as it is."""
    return rotation_for(cross(source, target, workers)), np.eye(target.shape[1], dtype=np.float32)


def rotation_for(products: Doubles) -> Floats:
    left, _, right = np.linalg.svd(products, full_matrices=False)
    return (left @ right).astype(np.float32)


def vecmap(source: Floats, target: Floats, workers: Workers) -> Matrices:
    """Whiten, rotate, weigh each direction by its correlation, and colour again.

    The method is Artetxe, Labaka and Agirre's (2018).
    """
    (whiten_source, colour_source), (whiten_target, colour_target) = (
        _inverse_root(rows, workers) for rows in (source, target)
    )
    correlations = whiten_source @ cross(source, target, workers) @ whiten_target
    left, values, right = np.linalg.svd(correlations, full_matrices=False)

    def side(whiten: Doubles, turn: Doubles, colour: Doubles) -> Floats:
        return ((whiten @ turn * np.sqrt(values)) @ turn.T @ colour @ turn).astype(np.float32)

    return side(whiten_source, left, colour_source), side(whiten_target, right.T, colour_target)


def _inverse_root(rows: Floats, workers: Workers) -> tuple[Doubles, Doubles]:
    """(XᵀX)^-½ and its inverse, with a ridge that matters only where the pairs are few."""
    values, directions = np.linalg.eigh(gram(rows, workers))
    forward, backward = whitening(values, directions, ridge=rows.shape[1] / len(rows))
    return forward @ directions.T, backward @ directions.T
