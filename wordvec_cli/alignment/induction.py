"""Inducing a dictionary from two sets of unit vectors that share a space."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.alignment.settings import NEIGHBORS
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.parallel import Workers
from wordvec_cli.topk.nearest import nearest


class Matching(NamedTuple):
    """Each source row's partner and each target row's, by CSLS."""

    forward: Longs
    backward: Longs
    cosine: float
    """The mean, over all rows, of the cosine to the nearest row of the other side."""

    def pairs(self) -> Longs:
        """A source row and a target row for each choice. A mutual one counts twice."""
        sources, targets = np.arange(len(self.forward)), np.arange(len(self.backward))
        return np.hstack([[sources, self.forward], [self.backward, targets]])

    def mutual_pairs(self) -> Longs:
        sources = np.flatnonzero(self.backward[self.forward] == np.arange(len(self.forward)))
        return np.stack([sources, self.forward[sources]])


def match(
    source: Floats, target: Floats, workers: Workers, offered: tuple[Longs, Longs] | None = None
) -> Matching:
    """`offered` limits the rows of each side that can be chosen.

    A partner is sought among a row's nearest few, which gives CSLS for two products, not four.
    """
    sources, targets = offered or (np.arange(len(source)), np.arange(len(target)))
    ahead, ahead_cosines = nearest(target[targets], source, NEIGHBORS, workers)
    back, back_cosines = nearest(source[sources], target, NEIGHBORS, workers)

    def choose(candidates: Longs, cosines: Floats, others: Floats) -> Longs:
        best = np.argmax(2 * cosines - others.mean(axis=1)[candidates], axis=1)
        return candidates[np.arange(len(candidates)), best]

    return Matching(
        choose(targets[ahead], ahead_cosines, back_cosines),
        choose(sources[back], back_cosines, ahead_cosines),
        float(ahead_cosines[:, 0].mean() + back_cosines[:, 0].mean()) / 2,
    )
