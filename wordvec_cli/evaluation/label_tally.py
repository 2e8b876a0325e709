"""Precision, recall and F1, overall and for each label, with their bootstrap intervals."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.scores import LabelScore
from wordvec_cli.text.label_cells import LineLabels

# A large set has narrow intervals, which fewer resamples find well enough.
_FEWEST_RESAMPLES, _WEIGHTS_IN_ALL = 100, 20_000_000


class _Scores(NamedTuple):
    overall: dict[str, float]
    precisions: Doubles
    recalls: Doubles
    f1s: Doubles
    """NaN for a label that no counted line has."""


class LabelTally:
    def __init__(
        self,
        labels: LineLabels,
        line_of: Longs,
        guesses: Longs,
        hits: NDArray[np.bool_],
        chances: Floats,
    ) -> None:
        """The last three have a row for each line with a label. `line_of` gives each label's."""
        self._labels, self._sizes = labels, np.bincount(line_of)
        self._found = {k: hits[:, :k].sum(axis=1) for k in (1, hits.shape[1])}
        # Beside its first answer, a line is given every label that is likelier than not.
        is_given = (guesses >= 0) & ((np.arange(hits.shape[1]) == 0) | (chances >= 0.5))
        given = ((np.nonzero(one)[0], guesses[one]) for one in (is_given, is_given & hits))
        self._events: list[tuple[Longs, NDArray[Any]]] = [(line_of, labels.ids), *given]

    def with_intervals(
        self, seed: int
    ) -> tuple[dict[str, float], dict[str, tuple[float, float]], list[LabelScore]]:
        random, lines = np.random.default_rng(seed), len(self._sizes)
        whole = self._scores(np.ones(lines, np.int64))
        count = max(_FEWEST_RESAMPLES, _WEIGHTS_IN_ALL // len(self._labels.ids))
        overalls, f1s = [], []
        for _ in range(min(count, statistics.RESAMPLES)):
            drawn = self._scores(np.bincount(random.integers(lines, size=lines), minlength=lines))
            overalls.append(drawn.overall)
            f1s.append(np.where(np.isnan(drawn.f1s), whole.f1s, drawn.f1s).astype(np.float32))
        intervals = {
            name: statistics.interval(np.array([one[name] for one in overalls]))
            for name in whole.overall
        }
        lows, highs = np.quantile(f1s, [0.025, 0.975], axis=0).tolist()
        columns = (one.tolist() for one in (whole.precisions, whole.recalls, whole.f1s))
        spreads, supports = zip(lows, highs, strict=True), np.bincount(self._labels.ids).tolist()
        rows = zip(self._labels.names, *columns, spreads, supports, strict=True)
        return whole.overall, intervals, [LabelScore(*row) for row in rows]

    def _scores(self, weights: Longs) -> _Scores:
        """When each line counts some number of times."""
        size = len(self._labels.names)
        wanted, given, right = (
            np.bincount(ids, weights[lines], size)[:size] for lines, ids in self._events
        )
        f1s = np.where(wanted > 0, 2 * right / np.maximum(1, wanted + given), np.nan)
        overall: dict[str, float] = {}
        for k, found in self._found.items():
            total = int(weights @ found)
            overall[f"P@{k}"] = total / k / len(weights)
            overall[f"R@{k}"] = total / int(weights @ self._sizes)
        overall["macro F1"] = float(np.nanmean(f1s))
        return _Scores(overall, right / np.maximum(1, given), right / np.maximum(1, wanted), f1s)
