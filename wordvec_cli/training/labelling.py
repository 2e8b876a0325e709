"""What the schedules of a classifier are given, and what they find."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.runs import run_totals, take_runs
from wordvec_cli.kernels.bags import Bags
from wordvec_cli.training.calibration import Calibration
from wordvec_cli.training.job import EpochPlan
from wordvec_cli.training.rounds import Schedule

_MOST_HELD_LINES, _MOST_HELD_SCORES = 4096, 1 << 23


@dataclass(frozen=True)
class LabellingTask:
    bags: Bags
    """Each line as a bag of the table's rows."""
    squares: Floats
    """The bags' squared lengths."""
    rows: int
    meanings: Bags
    """The same for each feature. The result has a row for each of those that are `kept`."""
    kept: Longs
    labels: Bags
    """Each line's labels, which need no weights."""
    counts: Longs
    """For each label, how many lines have it."""
    lines: Longs
    """Those that can be trained on."""
    is_multi_label: bool

    def holdable(self, random: np.random.Generator) -> Longs:
        """In random order. A line with a label that no other has could only be got wrong."""
        rare = run_totals(self.counts[self.labels.ids] == 1, self.labels.starts)
        return random.permutation(self.lines[rare[self.lines] == 0])

    @property
    def most_held(self) -> int:
        return min(_MOST_HELD_LINES, max(1, _MOST_HELD_SCORES // len(self.counts)))

    def truth(self, lines: Longs) -> NDArray[np.bool_]:
        """A row for each line, with a column for each label."""
        places, labels = self.examples(lines)
        truth = np.zeros((len(lines), len(self.counts)), np.bool_)
        truth[places, labels] = True
        return truth

    def examples(self, lines: Longs) -> tuple[Longs, NDArray[np.int32]]:
        """For each label of each of these lines, the line's place among them, and the label."""
        starts, labels = take_runs(self.labels.ids, self.labels.starts, lines)
        return np.repeat(np.arange(len(lines)), np.diff(starts)), labels


class Labeller(NamedTuple):
    """Before calibration, a line's scores are its pooled rows, times `outputs`, plus `biases`."""

    rows: Callable[[slice], Floats]
    """Gives those of some of the kept features."""
    outputs: Floats | None
    biases: Floats
    calibration: Calibration
    held_out: int
    found: float
    """The share of those held-out lines whose first label was right."""
    chosen: str
    """The settings that it came to, for a note."""


class LabellingSchedule(Schedule, Protocol):
    plan: EpochPlan

    def result(self) -> Labeller: ...


def share_found(scores: Floats, truth: NDArray[np.bool_]) -> float:
    return float(truth[np.arange(len(scores)), scores.argmax(axis=1)].sum() / max(1, len(scores)))
