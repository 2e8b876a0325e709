"""Growing a dictionary from a poor one, or from none, by mapping and matching in turn."""

import math
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.alignment.induction import match
from wordvec_cli.alignment.linear import rotation_for
from wordvec_cli.alignment.settings import NEIGHBORS
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.tiles import by_tiles, cross, gram
from wordvec_cli.core.vectors import unit
from wordvec_cli.core.whitening import whitening
from wordvec_cli.parallel import Workers

_PROFILED_WORDS = 4000
_QUANTILES = 250


class Stage(NamedTuple):
    words: int
    offered_share: float
    """Each round offers a random share of the words as partners, which shakes off poor optima."""
    patience: int
    """How many rounds without a gain end the stage."""
    most_rounds: int


SEARCH = (Stage(4000, 0.1, 30, 400), Stage(4000, 0.3, 10, 60), Stage(8000, 0.3, 4, 20))
POLISH = (Stage(20_000, 0.3, 2, 6), Stage(20_000, 1, 1, 2))


def first_guess(source: Floats, target: Floats, workers: Workers) -> Longs:
    """Pair the words whose similarities to their own language are distributed alike."""
    size = min(len(source), len(target), _PROFILED_WORDS)

    def profiles(rows: Floats) -> Floats:
        values, directions = np.linalg.eigh(gram(rows, workers))
        # With rows = U S Vᵀ, this gives U √S, whose products are the square root of the cosines.
        roots = rows @ whitening(values, directions, 0.5, floor=1e-10).forward.astype(np.float32)
        ordered = by_tiles(lambda tile: np.sort(tile @ roots.T), roots, workers)
        # The few highest similarities say most, so only the bulk below them is thinned.
        places = size - np.unique(np.geomspace(1, size, _QUANTILES).astype(int))
        weights = np.sqrt(-np.gradient(places) if len(places) > 1 else 1).astype(np.float32)
        sampled = unit(ordered[:, places] * weights)
        return unit(sampled - sampled.mean(axis=0))

    return match(profiles(source[:size]), profiles(target[:size]), workers).pairs()


def self_learn(
    source: Floats,
    target: Floats,
    seeds: tuple[Floats, Floats],
    stages: tuple[Stage, ...],
    random: np.random.Generator,
    workers: Workers,
    keeps_seeds: bool = False,
) -> Longs:
    """A dictionary of the frequent words. The rows are unit vectors, by falling frequency."""
    anchor = cross(*seeds, workers)
    rotation = rotation_for(anchor)
    with progress.task("self-learning", len(stages), "stages") as task:
        for stage in stages:
            sides = source[: stage.words], target[: stage.words]
            best, stalled = -math.inf, 0
            for _ in range(stage.most_rounds):
                first, second = (_offer(len(side), stage.offered_share, random) for side in sides)
                matching = match(sides[0] @ rotation, sides[1], workers, (first, second))
                pairs = matching.pairs()
                induced = cross(source[pairs[0]], target[pairs[1]], workers) / pairs.shape[1]
                rotation = rotation_for(induced + keeps_seeds * anchor / len(seeds[0]))
                stalled = 0 if matching.cosine > best else stalled + 1
                best = max(best, matching.cosine)
                if stalled >= stage.patience:
                    break
            task.advance(1)
    return pairs


def _offer(words: int, share: float, random: np.random.Generator) -> Longs:
    size = min(words, max(round(share * words), 4 * NEIGHBORS))
    return np.sort(random.permutation(words)[:size])
