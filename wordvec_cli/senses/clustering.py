"""One word's senses, from its contexts."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats
from wordvec_cli.core.vectors import unit
from wordvec_cli.kernels.senses import Clusters, Rule, cluster_contexts, new_clusters
from wordvec_cli.senses.settings import SenseSettings

_FEWEST_CANDIDATES = 16
_FEWEST_OCCURRENCES = 10
_SETTLING_PASSES = 3


class WordSenses(NamedTuple):
    """By falling share."""

    centroids: Floats
    shares: Doubles
    derived: Doubles
    """At [o, l], the part of sense l that came from occurrences whose first sense was o."""


def find_senses(contexts: Floats, settings: SenseSettings, seed: int) -> WordSenses:
    used = settings.in_effect()
    numbers = (used.get(name, 0) for name in ("eps_under", "eps_upper", "gamma", "eps_derived"))
    rule = Rule(settings.method == "fcse2", *map(float, numbers))
    most = settings.max_senses if settings.plain else max(_FEWEST_CANDIDATES, settings.max_senses)
    clusters = new_clusters(most, contexts.shape[1])
    size = cluster_contexts(contexts, rule, seed, clusters, 0, True)
    least = max(settings.min_share * len(contexts), _FEWEST_OCCURRENCES)

    # Shared occurrences draw centroids together, which would end in one sense for all.
    hard = rule._replace(eps_upper=0.0, eps_derived=0.0)

    def reassigned(sums: Floats, by: Rule = hard) -> Clusters:
        fresh = new_clusters(len(sums), contexts.shape[1])
        fresh.directions[:] = unit(sums)
        cluster_contexts(contexts, by, seed, fresh, len(sums), False)
        return fresh

    if not settings.plain:
        # The first occurrences met poor centroids, so all are assigned again.
        for _ in range(_SETTLING_PASSES):
            clusters = reassigned(clusters.sums[:size])
        while len(sums := _merged(clusters, settings.merge, settings.max_senses, least)) < size:
            size = len(sums)
            clusters = reassigned(reassigned(sums).sums)
        clusters = reassigned(clusters.sums[:size], rule)
    kept = np.argsort(-clusters.masses[:size], kind="stable")
    kept = kept[: max(1, np.count_nonzero(clusters.masses >= least))]
    masses = np.maximum(clusters.masses[kept], 1e-9)
    derived = clusters.derived[np.ix_(kept, kept)] / masses
    return WordSenses(unit(clusters.sums[kept]), masses / masses.sum(), derived)


def _merged(clusters: Clusters, threshold: float, most: int, least: float) -> Floats:
    """The sums that remain after joining senses that are alike, or else dropping small ones."""
    sums, masses = clusters.sums.copy(), clusters.masses.copy()
    while len(sums) > 1:
        units = unit(sums)
        cosines = np.triu(units @ units.T + 2, 1) - 2
        first, second = divmod(int(cosines.argmax()), len(sums))
        if cosines[first, second] <= threshold and len(sums) <= most:
            break
        sums[first], masses[first] = sums[first] + sums[second], masses[first] + masses[second]
        sums, masses = np.delete(sums, second, 0), np.delete(masses, second)
    if len(sums) < len(clusters.sums):
        return sums
    return sums[masses >= min(least, masses.max())]
