"""Which words changed their meaning between two periods or domains."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.alignment.language import FREQUENT_WORDS, prepare
from wordvec_cli.alignment.linear import procrustes
from wordvec_cli.alignment.seeds import shared_ids, word_seeds
from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.core.tiles import by_tiles, tile_workers
from wordvec_cli.core.vectors import Vectors, unit
from wordvec_cli.errors import WvError
from wordvec_cli.queries.answers import words_near

_NEIGHBORS = 5
_STEADY_SHARE = 0.8
_PEERS = 500
_NOISE_SPREADS = 4
# A normal distribution's deviation, in median absolute deviations.
_SPREAD_PER_DEVIATION = 1.4826


class Change(NamedTuple):
    word: str
    score: float
    """The distance, less what noise can give a word of this frequency."""
    distance: float
    """One less the cosine between its two vectors."""
    old: list[str]
    new: list[str]


def drift(old: Vectors, new: Vectors, k: int, threads: int | None = None) -> list[Change]:
    ids = shared_ids(old, new)
    ids = ids[:, (old.norms[ids[0]] > 0) & (new.norms[ids[1]] > 0)]
    needed = 2 * max(old.dim, new.dim)
    if ids.shape[1] < needed:
        raise WvError(
            f"{old.name} and {new.name} share {ids.shape[1]:,} words that have vectors, and "
            f"aligning them needs {needed}; train with a lower --dim, or on more text"
        )
    ids = ids[:, np.argsort(-_evidence(old, new, ids), kind="stable")]
    with tile_workers(threads) as workers:
        seeds = word_seeds(prepare(old, True, workers), prepare(new, True, workers), ids)
        # The second fit leaves out the words that moved, which would bend it towards themselves.
        anchors = np.arange(min(len(seeds), FREQUENT_WORDS))
        for _ in range(2):
            rotation, _ = procrustes(seeds.source[anchors], seeds.target[anchors], workers)
            mapped = by_tiles(lambda rows, turn=rotation: unit(rows @ turn), seeds.source, workers)  # type: ignore[misc]
            distances = 1 - np.einsum("ij,ij->i", mapped, seeds.target, dtype=float)
            anchors = anchors[distances[anchors] <= np.quantile(distances[anchors], _STEADY_SHARE)]
    distances = np.maximum(distances, 0)
    scores = (distances - _noise(distances)).round(6) + 0.0  # Adding zero drops the sign of -0.
    top = np.argsort(-scores, kind="stable")[:k]
    before, after = _neighbors(old, ids[0, top], threads), _neighbors(new, ids[1, top], threads)
    return [
        Change(old.words[ids[0, word]], float(scores[word]), float(distances[word]), *lists)
        for word, *lists in zip(top, before, after, strict=True)
    ]


def _evidence(old: Vectors, new: Vectors, ids: Longs) -> Doubles:
    """Rises with a word's count on its poorer side. Files without counts are in order of count."""
    if old.words.counts.any() and new.words.counts.any():
        return np.minimum(old.words.counts[ids[0]], new.words.counts[ids[1]]).astype(float)
    return -ids.max(axis=0).astype(float)


def _noise(distances: Doubles) -> Doubles:
    """The far edge of each word's peers: the words next to it in order of evidence."""
    groups = np.array_split(np.arange(len(distances)), max(1, len(distances) // _PEERS))
    medians = np.array([np.median(distances[group]) for group in groups])
    deviations = [np.median(np.abs(distances[g] - m)) for g, m in zip(groups, medians, strict=True)]
    edges = medians + _NOISE_SPREADS * _SPREAD_PER_DEVIATION * np.array(deviations)
    return np.interp(np.arange(len(distances)), [group.mean() for group in groups], edges)


def _neighbors(vectors: Vectors, ids: Longs, threads: int | None) -> list[list[str]]:
    return words_near(vectors, unit(vectors.rows(ids)), ids.tolist(), _NEIGHBORS, None, threads)
