"""How well two ways of grouping the same items agree, from their table of joint counts."""

import numpy as np

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.evaluation.statistics import RESAMPLES


def joint_counts(labels: list[str], groups: Doubles) -> Longs:
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (np.array(labels), groups))
    table = np.zeros((rows.max() + 1, columns.max() + 1), np.int64)
    np.add.at(table, (rows, columns), 1)
    return table


def resampled(table: Longs, random: np.random.Generator) -> Longs:
    draws = random.multinomial(table.sum(), table.ravel() / table.sum(), RESAMPLES)
    return draws.reshape(-1, *table.shape)


def adjusted_rand(tables: Longs) -> Doubles:
    """Of one table, or of each of a stack of them."""

    def pairs(counts: Longs) -> Doubles:
        return counts * (counts - 1) / 2

    both = pairs(tables).sum(axis=(-2, -1))
    first, second = (pairs(tables.sum(axis=axis)).sum(axis=-1) for axis in (-1, -2))
    expected = first * second / np.maximum(pairs(tables.sum(axis=(-2, -1))), 1)
    room = (first + second) / 2 - expected
    return np.where(room > 0, (both - expected) / np.where(room > 0, room, 1), 1.0)


def v_measure(table: Longs) -> float:
    def entropy(counts: Longs) -> float:
        chances = counts[counts > 0] / table.sum()
        return float(-np.sum(chances * np.log(chances)))

    apart = entropy(table.sum(axis=0)) + entropy(table.sum(axis=1))
    return 2 * (apart - entropy(table)) / apart if apart else 1.0
