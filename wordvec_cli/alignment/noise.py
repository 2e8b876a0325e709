"""How far apart two trainings put a word that did not change."""

import numpy as np

from wordvec_cli.core.arrays import Doubles

_PEERS = 500
_FIRST_SHARE, _FEWEST_FITTED = 0.3, 20
_ROUNDS = 12
_FITTED_SPREADS, _NOISE_SPREADS = 3, 5.5
# A normal distribution's deviation, in median absolute deviations.
_SPREAD_PER_DEVIATION = 1.4826
_LEAST_SPREAD = 1e-3
# Where all vectors have one length, their rounding must not pass for a trend.
_RIDGE = 1e-3


def noise(distances: Doubles, lengths: Doubles) -> tuple[Doubles, Doubles]:
    """The usual distance of words like each one, and the far edge of those distances.

    The words come in order of frequency. Among peers in that, a short vector is the noisier.
    """
    # Their roots are distances in space, whose noise is nearly normal.
    roots, logs = np.sqrt(distances), np.log(np.maximum(lengths, 1e-30))
    usual, spreads = np.empty((2, len(roots)))
    for peers in np.array_split(np.arange(len(roots)), max(1, len(roots) // _PEERS)):
        usual[peers], spreads[peers] = _steady_line(logs[peers], roots[peers])
    return usual**2, (usual + _NOISE_SPREADS * spreads) ** 2


def _steady_line(logs: Doubles, roots: Doubles) -> tuple[Doubles, float]:
    """A line through the words that stayed, and their spread about it.

    It grows from the nearest words, so it holds where most words moved, as a median would not.
    """
    count = max(_FEWEST_FITTED, round(_FIRST_SHARE * len(roots)))
    is_steady = roots <= np.sort(roots)[:count][-1]
    for _ in range(_ROUNDS):
        offsets = logs - logs[is_steady].mean()
        slope = np.mean((offsets * roots)[is_steady]) / (offsets[is_steady].var() + _RIDGE)
        line = slope * offsets + np.median((roots - slope * offsets)[is_steady])
        deviation = float(np.median(np.abs(roots - line)[is_steady]))
        spread = max(_SPREAD_PER_DEVIATION * deviation, _LEAST_SPREAD)
        is_steady = roots <= line + _FITTED_SPREADS * spread
    return np.maximum(line, 0), spread
