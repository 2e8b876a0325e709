"""What CSLS must know of every target word."""

import numpy as np

from wordvec_cli import progress
from wordvec_cli.alignment.settings import NEIGHBORS
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.frequency import frequent_ids
from wordvec_cli.core.maps import TargetIndex, Transform
from wordvec_cli.core.storage import row_norms
from wordvec_cli.core.tiles import by_tiles, tiles
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.parallel import Workers
from wordvec_cli.topk.nearest import nearest

REFERENCE_WORDS = 30_000
_WORDS_AT_ONCE = 1 << 14


def index_target(
    source: VectorSet,
    target: VectorSet,
    source_side: Transform,
    target_side: Transform,
    workers: Workers,
    references: Longs | None = None,
    among: Longs | None = None,
) -> TargetIndex:
    """A word's hubness is measured against `references`, by default the frequent source words.

    With `among`, only those target words get their entries.
    """

    rows = source.rows(frequent_ids(source, REFERENCE_WORDS) if references is None else references)
    keys = by_tiles(lambda tile: unit(source_side(tile)), rows, workers)
    hubness, scales = np.zeros((2, len(target.words)), np.float32)

    def centred(rows: Floats) -> Floats:
        rows = unit(rows) if target_side.normalizes else rows
        return (rows if target_side.mean is None else rows - target_side.mean) @ matrix

    matrix, ids = target_side.layers[0].matrix, np.arange(len(hubness)) if among is None else among
    spans = tiles(len(ids), _WORDS_AT_ONCE)
    for chosen in progress.counted((ids[span] for span in spans), "indexing", spans, "words"):
        mapped = by_tiles(centred, target.rows(chosen), workers)
        scales[chosen] = 1 / np.maximum(row_norms(mapped), 1e-20)
        mapped *= scales[chosen, None]
        hubness[chosen] = nearest(keys, mapped, NEIGHBORS, workers)[1].mean(axis=1)
    return TargetIndex(target.fingerprint(), hubness, scales)
