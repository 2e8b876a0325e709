"""What the labels are like, and what a user should know of them before training."""

import re
from typing import NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.classification.examples import Examples
from wordvec_cli.core.arrays import Longs
from wordvec_cli.errors import WvError, quoted

MOST_LABELS = 1_000_000
_LEAST_MULTI_LABEL_SHARE = 0.01
_MOST_REPEATED_SHARE = 0.2
_ODD_ENDS = re.compile(r"[\s,;.:]+$")


class Survey(NamedTuple):
    lines: Longs
    """Those that have a label."""
    counts: Longs
    is_multi_label: bool


def survey(examples: Examples) -> Survey:
    names, starts, ids = examples.labels
    sizes, counts = np.diff(starts), np.bincount(ids)
    lines, several = np.flatnonzero(sizes), int(np.sum(sizes > 1))
    if not 2 <= len(names) <= MOST_LABELS:
        raise WvError(
            f"{examples.name}: a classifier needs from 2 to {MOST_LABELS:,} labels, and this has "
            f"{len(names):,}, such as {quoted(names[0])}"
        )
    is_multi_label = several >= _LEAST_MULTI_LABEL_SHARE * len(lines)
    progress.note(f"{len(lines):,} lines, {len(names):,} labels, {len(examples.words):,} words")
    if several:
        effect = "each label gets its own" if is_multi_label else "the labels still share one"
        progress.note(f"{several:,} line(s) have several labels; {effect} probability")
    if examples.unlabelled:
        progress.note(
            f"{examples.unlabelled:,} line(s) have no label and teach nothing, "
            f"such as {quoted(examples.first_unlabelled)}"
        )
    if len(single := np.flatnonzero(counts == 1)):
        progress.note(
            f"{len(single):,} label(s) occur only once, such as {quoted(names[single[0]])}; "
            "they are kept, but one line teaches little"
        )
    _note_look_alikes(names)
    if (repeated := 1 - examples.distinct_lines / len(sizes)) > _MOST_REPEATED_SHARE:
        progress.note(
            f"{repeated:.0%} of the lines repeat an earlier one, so the held-out score and the "
            "probabilities hold only for text that repeats as often"
        )
    return Survey(lines, counts, is_multi_label)


def _note_look_alikes(names: list[str]) -> None:
    firsts: dict[str, str] = {}
    for name in names:
        if (first := firsts.setdefault(_ODD_ENDS.sub("", name.casefold()), name)) != name:
            progress.note(f"{quoted(first)} and {quoted(name)} are taken as different labels")
            return
