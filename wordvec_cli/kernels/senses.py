"""Fuzzy clustering of one word's contexts: FCSE-1 and FCSE-2. docs/senses.md has the formulas."""

import math
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs, aligned_zeros
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import helper, inline, kernel
from wordvec_cli.kernels.random import U, random_bits
from wordvec_cli.kernels.simd import LANES, load, store
from wordvec_cli.kernels.words import LINE_END

_SKIPPED_PER_USED = 4


class ContextRows(NamedTuple):
    """What the words around an occurrence say of its sense."""

    rows: Floats
    """A unit vector for each word, whole vectors wide."""
    weights: Floats
    """For each word. One with no weight is passed over."""
    by_distance: Floats
    affinity: float
    """How much more a word counts for each unit of cosine to the occurrence's own word."""


class Rule(NamedTuple):
    is_urn: bool
    """FCSE-2, rather than FCSE-1."""
    eps_under: float
    eps_upper: float
    gamma: float
    eps_derived: float


class Clusters(NamedTuple):
    """Room for the most senses that a word may have."""

    sums: Floats
    """Of each sense's contexts, weighted by its shares in them."""
    directions: Floats
    """The centroids at length one."""
    masses: Doubles
    derived: Doubles
    """How much of sense l's mass came from occurrences whose first sense was o, at [o, l]."""
    scratch: Doubles


def new_clusters(most: int, width: int) -> Clusters:
    sums, directions = aligned_zeros((2, most, width), np.float32)
    return Clusters(sums, directions, np.zeros(most), np.zeros((most, most)), np.zeros((3, most)))


@inline
def _dot(first: Floats, row: int, second: Floats, other: int) -> float:
    width, total = first.shape[1], simd.splat(0.0)
    for column in range(0, width, LANES):
        total += load(first, row * width, column) * load(second, other * width, column)
    product: float = simd.lane_sum(total)
    return product


@inline
def _add(target: Floats, row: int, source: Floats, other: int, factor: float) -> None:
    width = target.shape[1]
    for column in range(0, width, LANES):
        simd.add_to(target, row * width, column, load(source, other * width, column) * factor)


@inline
def _normalize(source: Floats, row: int, target: Floats) -> None:
    width, scale = source.shape[1], 1 / math.sqrt(max(_dot(source, row, source, row), 1e-30))
    for column in range(0, width, LANES):
        store(target, row * width, column, load(source, row * width, column) * scale)


@kernel
def gather_contexts(ids: Ids, places: Longs, context_rows: ContextRows, contexts: Floats) -> None:
    """Add to each row of zeros the direction of the weighted mean around one place."""
    window = len(context_rows.by_distance)
    for row in range(len(places)):
        centre = places[row]
        simd.prefetch(ids, places[min(row + 2, len(places) - 1)], 0)
        for step in (-1, 1):
            place, used = centre + step, 0
            while used < window and 0 <= place < len(ids) and ids[U(place)] != LINE_END:
                word = ids[U(place)]
                if context_rows.weights[U(word)] > 0 and word != ids[U(centre)]:
                    weight = context_rows.weights[U(word)] * context_rows.by_distance[U(used)]
                    if context_rows.affinity:
                        cosine = _dot(context_rows.rows, word, context_rows.rows, ids[U(centre)])
                        weight *= 1 + context_rows.affinity * max(cosine, 0)
                    _add(contexts, row, context_rows.rows, word, weight)
                    used += 1
                elif abs(place - centre) > _SKIPPED_PER_USED * window:
                    break
                place += step
        _normalize(contexts, row, contexts)


@helper
def _above_gap(weights: Doubles, gap: float, shares: Doubles) -> float:
    """Normalise `weights`, and copy to `shares` those above the first gap. Returns their sum."""
    total, kept, previous = 0.0, 0.0, -1.0
    for sense in range(len(weights)):
        total += weights[sense]
    for _ in range(len(weights)):
        best = 0
        for sense in range(len(weights)):
            best = sense if weights[sense] > weights[best] else best
        if weights[best] <= 0:
            break
        chance = weights[best] / total
        if previous >= 0 and (previous - chance > gap or gap == 0):
            break
        shares[best], weights[best], previous, kept = chance, 0.0, chance, kept + chance
    return kept


@helper
def _draw_original(cosines: Doubles, masses: Doubles, gamma: float, chance: float) -> int:
    """`len(cosines)` stands for a new sense. The common factor 1 / (m + gamma) is left out."""
    total = gamma
    for sense in range(len(cosines)):
        total += masses[sense] * max(cosines[sense], 0)
    rest = chance * total
    for sense in range(len(cosines)):
        rest -= masses[sense] * max(cosines[sense], 0)
        if rest < 0:
            return sense
    return len(cosines)


@kernel
def cluster_contexts(
    contexts: Floats, rule: Rule, seed: int, clusters: Clusters, size: int, is_online: bool
) -> int:
    """Add each context to the senses that the rule gives it. Returns the new number of senses.

    Online, the centroids move at once and senses are born. Otherwise both stay as they are, and an
    occurrence's first sense is its nearest.
    """
    sums, directions, masses, derived, scratch = clusters
    cosines, weights, shares = scratch[0], scratch[1], scratch[2]
    for row in range(len(contexts)):
        nearest = 0
        for sense in range(size):
            cosines[sense] = _dot(directions, sense, contexts, row)
            nearest = sense if cosines[sense] > cosines[nearest] else nearest
        first, has_room = nearest, is_online and size < len(masses)
        if rule.is_urn and is_online:
            chance = np.float64(random_bits(seed, row) >> U(11)) / 2.0**53
            first = _draw_original(cosines[:size], masses, rule.gamma * has_room, chance)
            first = nearest if first == size and not has_room else first
        elif has_room and (size == 0 or cosines[nearest] < rule.eps_under):
            first = size

        shares[:] = 0
        for sense in range(size):
            weights[sense] = max(cosines[sense], 0)
            if not rule.is_urn:
                weights[sense] *= cosines[sense] >= rule.eps_under
            elif sense == first or rule.eps_derived == 0:
                weights[sense] = 0
            elif first == size:
                weights[sense] *= weights[sense]
            elif weights[sense]:
                weights[sense] *= max(_dot(directions, sense, directions, first), 0)
        total = _above_gap(weights[:size], rule.eps_upper, shares)
        if rule.is_urn or total == 0:
            for sense in range(size):
                shares[sense] *= rule.eps_derived
            shares[first], total = 1, 1 + total * rule.eps_derived

        size = max(size, first + 1)
        for sense in range(size):
            share = shares[sense] / total
            if share > 0:
                _add(sums, sense, contexts, row, share)
                masses[sense] += share
                derived[first, sense] += share
                if is_online:
                    _normalize(sums, sense, directions)
    return size
