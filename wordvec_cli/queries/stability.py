"""How far several sets of vectors agree on each word's neighbours."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.core.frequency import note_unless_frequent
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.topk.neighborhoods import closest_directions, shared_share


def agreement(
    runs: Sequence[VectorSet], k: int, top: int, listed: Longs | None, threads: int | None = None
) -> tuple[Vocabulary, Doubles]:
    """For each word, the share of its k neighbours that two runs have in common, over all pairs.

    Neighbours are sought among the first `top` words that every run has, and the `listed` ones of
    the first run. If some are listed, only they are reported.
    """
    keys = runs[0].words.encoded(runs[0].word_count)
    ids = np.array([run.words.find_all(keys) for run in runs])
    has_vector = [(own >= 0) & (run.norms[own] > 0) for run, own in zip(runs, ids, strict=True)]
    shared = np.flatnonzero(np.all(has_vector, axis=0))
    if top < len(shared):
        note_unless_frequent(runs[0], top)
    asked = shared[:top] if listed is None else np.intersect1d(listed, shared)
    pool = np.union1d(shared[:top], asked)
    if len(pool) <= k + 1 or not len(asked):
        raise WvError(f"the files share too few words to compare {k} neighbours; lower -k")
    places = np.searchsorted(pool, asked)
    with tile_workers(threads) as workers:
        lists = [
            closest_directions(unit(run.rows(own[pool])), k, workers)[0][places]
            for run, own in zip(runs, ids, strict=True)
        ]
    shares = [shared_share(first, second) for first, second in combinations(lists, 2)]
    return runs[0].words.take(asked), np.mean(shares, axis=0)
