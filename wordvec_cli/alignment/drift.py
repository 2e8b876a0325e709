"""Which words changed their meaning between two periods or domains."""

from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.alignment.language import FREQUENT_WORDS, Language, prepare
from wordvec_cli.alignment.linear import procrustes
from wordvec_cli.alignment.noise import noise
from wordvec_cli.alignment.seeds import Seeds, shared_ids, word_seeds
from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.core.frequency import frequency_ranks
from wordvec_cli.core.storage import row_norms
from wordvec_cli.core.tiles import by_tiles, tile_workers
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.queries.answers import words_near
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.topk.neighborhoods import shared_share
from wordvec_cli.topk.scoring import Cosine

_NEIGHBORS = 5
# Each fit leaves out more of the words that moved, which would bend it towards themselves.
_STEADY_SHARES = (0.8, 0.5, 0.4)
_FEWEST_ANCHORS_PER_DIMENSION = 4
_COMPANY_AMONG, _COMPANY, _KEPT_SHARE = 10_000, 50, 0.2
# With fewer words for each neighbour, some would be kept by chance.
_WORDS_PER_NEIGHBOR = 50
_UNRELATED_DISTANCE = 1


class Change(NamedTuple):
    word: str
    score: float
    """The distance, less what noise can give such a word. Above zero, the word changed."""
    distance: float
    """One less the cosine between its two vectors."""
    old: list[str]
    new: list[str]


def drift(old: VectorSet, new: VectorSet, k: int, threads: int | None = None) -> list[Change]:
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
        sides = prepare(old, True, workers), prepare(new, True, workers)
        seeds = word_seeds(*sides, ids)
        distances = _distances(seeds, workers)
    usual, edges = noise(distances, _lengths(sides[0], ids[0]) * _lengths(sides[1], ids[1]))
    scores = distances - edges
    far = np.flatnonzero(scores > 0)
    steady = far[_keeps_company(seeds, far, threads)]
    scores[steady] = (usual - edges)[steady]
    scores = scores.round(6) + 0.0  # Adding zero drops the sign of -0.
    finding = f"{np.sum(scores > 0):,} of {len(scores):,} shared words moved beyond the noise"
    if np.quantile(edges, 0.1) >= _UNRELATED_DISTANCE:
        finding += "; the files differ so much throughout that it may hide any change"
    progress.note(finding)
    top = np.argsort(-scores, kind="stable")[:k]
    before, after = _neighbors(old, ids[0, top], threads), _neighbors(new, ids[1, top], threads)
    return [
        Change(old.words[ids[0, word]], float(scores[word]), float(distances[word]), *lists)
        for word, *lists in zip(top, before, after, strict=True)
    ]


def _evidence(old: VectorSet, new: VectorSet, ids: Longs) -> Doubles:
    """Rises with a word's frequency on its poorer side."""
    if old.words.counts.any() and new.words.counts.any():
        return np.minimum(old.words.counts[ids[0]], new.words.counts[ids[1]]).astype(float)
    sides = zip(map(frequency_ranks, (old, new)), ids, strict=True)
    if known := [ranks[own] for ranks, own in sides if ranks is not None]:
        evidence: Doubles = -np.max(known, axis=0).astype(float)
        return evidence
    progress.note("both files are in alphabetical order, so rare words may pass for changed ones")
    return np.zeros(ids.shape[1])


def _distances(seeds: Seeds, workers: Workers) -> Doubles:
    def under_rotation_of(anchors: Longs) -> Doubles:
        rotation, _ = procrustes(seeds.source[anchors], seeds.target[anchors], workers)
        mapped = by_tiles(lambda rows: unit(rows @ rotation), seeds.source, workers)
        distances: Doubles = 1 - np.einsum("ij,ij->i", mapped, seeds.target, dtype=float)
        return np.maximum(distances, 0)

    frequent = min(len(seeds), FREQUENT_WORDS)
    # A rotation can fit few words too well, which would make all the others seem to have moved.
    fewest = _FEWEST_ANCHORS_PER_DIMENSION * seeds.source.shape[1]
    distances = under_rotation_of(np.arange(frequent))
    for share in _STEADY_SHARES:
        nearest_first = np.argsort(distances[:frequent], kind="stable")
        distances = under_rotation_of(nearest_first[: max(fewest, round(share * frequent))])
    return distances


def _lengths(side: Language, ids: Longs) -> Doubles:
    """Without the direction that all words share, which tells none from another."""
    assert side.unmapped.mean is not None
    own = row_norms(unit(side.vectors.rows(ids)) - side.unmapped.mean)
    return side.vectors.norms[ids] * own.astype(float)


def _keeps_company(seeds: Seeds, words: Longs, threads: int | None) -> Longs:
    """The places of those words that have some of the same neighbours on both sides.

    A phrase such as Hong Kong, or a whole topic, can settle anywhere and mean the same.
    """
    size = min(len(seeds), _COMPANY_AMONG)
    k = min(_COMPANY, size // _WORDS_PER_NEIGHBOR)
    if not len(words) or k < 2:
        return words[:0]

    def company(rows: Floats) -> Longs:
        pool, own = VectorSet.numbered(rows[:size]), words[:, None].tolist()
        return nearest(pool, Cosine(rows[words]), k, threads, excluded=own)[0]

    kept = shared_share(company(seeds.source), company(seeds.target))
    return np.flatnonzero(kept >= max(_KEPT_SHARE, 2 / k))


def _neighbors(vectors: VectorSet, ids: Longs, threads: int | None) -> list[list[str]]:
    return words_near(vectors, unit(vectors.rows(ids)), ids.tolist(), _NEIGHBORS, None, threads)
