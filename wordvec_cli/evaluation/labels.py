"""Scoring a classifier on labelled text."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.classification.scorer import Answers, Scorer
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.label_tally import LabelTally
from wordvec_cli.evaluation.scores import ClassifierScore, Comparison, Confusion
from wordvec_cli.provenance import canonical_json
from wordvec_cli.text.label_cells import Cell, LabelReader, LineLabels
from wordvec_cli.text.labelled import LabelledText, Piece

_USUAL_K = {False: 3, True: 5}
_CONFUSIONS = 10
_CALIBRATION_BINS = 15


class _Judged(NamedTuple):
    """One classifier's answers to the lines that have a label."""

    guesses: Longs
    """Numbered as the set's labels are, with the classifier's others after them; or -1."""
    hits: NDArray[np.bool_]
    chances: Floats


def score_labels(
    scorers: Sequence[Scorer], text: LabelledText, k: int | None, seed: int, threads: int | None
) -> ClassifierScore:
    """A second scorer is compared with the first. A line that gets no answer is a miss."""
    ours, name = scorers[0], text.source.name
    k = min(k or _USUAL_K[ours.is_multi_label], len(ours.labels))
    labels, answers, digest = _answer(scorers, text, k, threads)
    sizes, known = np.diff(labels.starts), set(ours.labels)
    lines = np.flatnonzero(sizes)
    _report(name, labels, known, int(np.sum(answers[0].ids[lines, 0] < 0)))
    names = [*labels.names, *sorted(known - set(labels.names))]
    line_of = np.repeat(np.arange(len(lines)), sizes[lines])
    truths = line_of * len(names) + labels.ids
    judged = [_judge(*pair, names, lines, truths) for pair in zip(scorers, answers, strict=True)]
    guesses, hits, chances = judged[0]

    tally = LabelTally(labels, line_of, guesses, hits, chances)
    others, intervals, by_label = tally.with_intervals(seed)
    score, interval = others.pop("P@1"), intervals.pop("P@1")
    if not ours.is_multi_label:
        confidences = np.where(guesses[:, 0] >= 0, chances[:, 0], 0)
        others["calibration error"] = _calibration_error(confidences, hits[:, 0])
    return ClassifierScore(
        set=name,
        kind="labels",
        metric="P@1",
        score=score,
        covered=len(lines),
        total=len(sizes),
        interval=interval,
        signature=f"P@1|set:{digest}|seed:{seed}",
        others=others,
        against=_compare(judged, seed) if len(judged) > 1 else None,
        intervals=intervals,
        labels=by_label,
        confusions=_confusions(names, labels.ids, guesses[line_of, 0], ~hits[line_of, 0]),
        unseen_labels=[one for one in labels.names if one not in known],
    )


def _compare(judged: list[_Judged], seed: int) -> Comparison:
    ours, theirs = (one.hits[:, 0].astype(float) for one in judged)
    gaps = np.subtract(*statistics.resampled_means([ours, theirs], seed))
    scores = float(theirs.mean()), float(ours.mean() - theirs.mean())
    return Comparison(
        *scores, statistics.interval(gaps), statistics.p_value(gaps), len(ours), len(ours)
    )


def _answer(
    scorers: Sequence[Scorer], text: LabelledText, k: int, threads: int | None
) -> tuple[LineLabels, list[Answers], str]:
    def work(piece: Piece) -> tuple[bytes, Sequence[Cell], list[Answers]]:
        lines, cells = piece.parted()
        return lines, cells, [scorer.best(scorer.terms(lines), k) for scorer in scorers]

    reader, found, digest = LabelReader(text.source.name, text.separator), [], hashlib.sha256()
    with tile_workers(threads) as workers:
        for lines, cells, answers in workers.map(work, text.pieces()):
            digest.update(b"".join(lines.split()))
            reader.add(cells)
            found.append(answers)
    if not found:
        raise text.source.empty()
    labels = reader.labels(set(scorers[0].labels))
    digest.update(canonical_json(labels.names) + labels.ids.tobytes())
    joined = [
        Answers(*map(np.vstack, zip(*some, strict=True))) for some in zip(*found, strict=True)
    ]
    return labels, joined, digest.hexdigest()[:8]


def _report(name: str, labels: LineLabels, known: set[str], unanswered: int) -> None:
    is_unseen = np.array([one not in known for one in labels.names])
    if is_unseen.all():
        raise WvError(
            f"{name}: the classifier knows none of its labels, such as {quoted(labels.names[0])}; "
            f"its own are like {quoted(min(known))}"
        )
    if is_unseen.any():
        progress.note(
            f"{name}: {is_unseen.sum():,} label(s) were never trained, such as "
            f"{quoted(labels.names[is_unseen.argmax()])}; their {is_unseen[labels.ids].sum():,} "
            "use(s) count as missed"
        )
    if unlabelled := int(np.sum(np.diff(labels.starts) == 0)):
        progress.note(f"{name}: {unlabelled:,} line(s) have no label, and are not scored")
    if unanswered:
        progress.note(f"{name}: {unanswered:,} line(s) hold no known word, and count as wrong")


def _judge(
    scorer: Scorer, answers: Answers, names: list[str], lines: Longs, truths: Longs
) -> _Judged:
    numbers = {name: number for number, name in enumerate(names)}
    renumbered = np.array([*(numbers.get(label, -1) for label in scorer.labels), -1])
    guesses = renumbered[answers.ids[lines]]
    hits = np.isin(np.arange(len(lines))[:, None] * len(names) + guesses, truths) & (guesses >= 0)
    return _Judged(guesses, hits, answers.chances[lines])


def _calibration_error(chances: Floats, hits: NDArray[np.bool_]) -> float:
    """The mean gap between the first answers' probability and how often they are right, by bins."""
    bins = np.minimum(chances * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.intp)
    return float(np.abs(np.bincount(bins, hits - chances)).sum() / len(hits))


def _confusions(
    names: list[str], wanted: NDArray[np.int32], given: Longs, is_wrong: NDArray[np.bool_]
) -> list[Confusion]:
    is_confused = is_wrong & (given >= 0)
    pairs, counts = np.unique(
        (wanted * np.int64(len(names)) + given)[is_confused], return_counts=True
    )
    order = np.argsort(-counts, kind="stable")[:_CONFUSIONS]
    commonest = zip(*np.divmod(pairs[order], len(names)), counts[order].tolist(), strict=True)
    return [Confusion(names[right], names[wrong], count) for right, wrong, count in commonest]
