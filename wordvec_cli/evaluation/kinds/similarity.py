"""Word pairs with ratings, in the layouts of the published sets and of spreadsheets."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.occurrences import Occurrence, occurrence_in
from wordvec_cli.evaluation.scores import set_digest
from wordvec_cli.evaluation.sets import ItemSet, SetFile, Summary
from wordvec_cli.streams.cells import Row
from wordvec_cli.streams.tables import Expected, find_column, is_number

_WORD_HEADING = re.compile(r"(word|w|term|item|concept)[ _]?[12ab]", re.IGNORECASE)
_SCORE_HEADING = re.compile(
    r"simlex999|human \(mean\)|((mean|average|gold)[ _]?)?(score|rating|similarity)|mean|average"
    r"|label|(relatedness|similarity)_score",
    re.IGNORECASE,
)
_TAG = re.compile(r".-[nvjar]$")
# SCWS: id, word, part of speech, word, part of speech, two marked contexts, mean, ratings.
_SCWS_WORDS, _SCWS_CONTEXT, _SCWS_SCORE = [1, 3], 5, 7


@dataclass(frozen=True)
class SimilaritySet(ItemSet[tuple[str, str, float]]):
    kind = "similarity"
    fewest_covered = 2

    contexts: list[tuple[Occurrence, Occurrence]] | None = None

    def outcomes(self, model: EvaluatedModel) -> dict[str, Doubles]:
        ids, rows, places = model.table([item[:2] for item in self.items])
        products = np.sum(rows[places[:, 0]] * rows[places[:, 1]], axis=1).astype(float)
        cosines = np.where((places >= 0).all(axis=1), products, np.nan)
        known = np.flatnonzero((ids >= 0).all(axis=1))
        if self.contexts is None or model.vectors.senses is None or not len(known):
            return {"spearman": cosines}
        from wordvec_cli.evaluation.in_context import similarities

        contexts, outcomes = [self.contexts[item] for item in known], {}
        for name, values in similarities(
            model.vectors, ids[known], contexts, model.threads
        ).items():
            outcomes[name] = cosines.copy()
            outcomes[name][known] = values
        return outcomes | {"global": cosines}

    def conditions(self, model: EvaluatedModel, has_other_metrics: bool) -> str:
        contexts = f"|contexts:{set_digest(self.contexts)}" if has_other_metrics else ""
        return f"case:folded{contexts}|{model.unknown}"

    def summary(
        self, chief: list[Doubles], others: dict[str, Doubles], covered: Longs, seed: int
    ) -> Summary:
        ratings = np.array([rating for _, _, rating in self.items])[covered]
        if ratings.min() == ratings.max():
            raise WvError(
                f"{self.name}: all the covered pairs have one rating, so none can be ranked"
            )
        return Summary(
            [statistics.spearman(values, ratings) for values in chief],
            statistics.resampled_spearman(chief, ratings, seed),
            {name: statistics.spearman(values, ratings) for name, values in others.items()},
            [],
        )


def read(file: SetFile) -> SimilaritySet | None:
    """Only if the user named the kind may whole numbers be the ids of items."""
    name, lines, certain, score_column = file.name, file.lines, file.is_certain, file.score_column
    table = file.table(Expected(lambda row: len(row) >= 3 and any(map(is_number, row))))
    if table is None or not (rows := list(table.rows(lines, name))):
        return None
    header = table.header
    width = median_low(len(row) for _, row in rows)
    votes = Counter(i for _, row in rows for i, cell in enumerate(row[:width]) if is_number(cell))
    numeric = [i for i in range(width) if 2 * votes[i] > len(rows)]
    fractional = {
        i for _, row in rows for i in numeric if re.search("[.,]", "".join(row[i : i + 1]))
    }

    if width > _SCWS_SCORE and "<b>" in "".join(rows[0][1][_SCWS_CONTEXT:_SCWS_SCORE]):
        words, candidates = _SCWS_WORDS, [_SCWS_SCORE]
    else:
        words = _word_columns(header, [i for i in range(width) if i not in numeric])
        candidates = [i for i in numeric if i > words[1]] or [i for i in numeric if i not in words]
        is_plain = (
            (words[0] not in numeric and candidates[:1] > words[1:])
            or header is not None
            or fractional
        )
        if not candidates or not (is_plain or certain):
            return None
        # Rare Words gives the mean and then each rater's whole number, with no header.
        if header is None and fractional & set(candidates) == {candidates[0]}:
            candidates = candidates[:1]
    score = score_column_of(name, header, candidates, score_column)

    items = rated_pairs(name, rows, words, score, "two words, and a number")
    # MEN's lemmas each end in their part of speech.
    if all(_TAG.search(word) for item in items for word in item[:2]):
        items = [(first[:-2], second[:-2], rating) for first, second, rating in items]
    if words is not _SCWS_WORDS:
        return SimilaritySet(name, items)
    contexts = []
    for number, row in rows:
        first, second = map(occurrence_in, row[_SCWS_CONTEXT:_SCWS_SCORE])
        if first is None or second is None:
            raise WvError(f"{name}, line {number}: <b> and </b> must mark the word in each context")
        contexts.append((first, second))
    return SimilaritySet(name, items, contexts)


def rated_pairs(
    name: str, rows: list[Row], columns: list[int], score: int, expected: str
) -> list[tuple[str, str, float]]:
    items = []
    for number, row in rows:
        if len(row) <= max(score, *columns) or not is_number(row[score]):
            raise WvError(f"{name}, line {number}: expected {expected} in column {score + 1}")
        items.append((row[columns[0]], row[columns[1]], float(row[score].replace(",", "."))))
    return items


def _word_columns(header: list[str] | None, textual: list[int]) -> list[int]:
    named = [i for i, heading in enumerate(header or ()) if _WORD_HEADING.fullmatch(heading)]
    if len(named) == 2:
        return named
    return textual[:2] if len(textual) >= 2 else [0, 1]


def score_column_of(
    name: str, header: list[str] | None, candidates: list[int], wanted: str | None
) -> int:
    """`wanted` settles a doubt; sets that leave none can be scored beside the one that does."""
    if wanted is not None and (named := find_column(header or [], wanted)) is not None:
        return named
    if len(candidates) == 1:
        return candidates[0]
    headings = {i: header[i] if header and i < len(header) else str(i + 1) for i in candidates}
    if wanted is not None and wanted.isdecimal() and int(wanted) - 1 in candidates:
        return int(wanted) - 1
    likely = [i for i in candidates if _SCORE_HEADING.fullmatch(headings[i])]
    if len(likely) == 1:
        return likely[0]
    listed = ", ".join(map(quoted, headings.values()))
    raise WvError(
        f"{name}: several columns could be the score ({listed}); name one with --score-column"
    )
