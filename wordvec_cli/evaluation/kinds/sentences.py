"""Pairs of texts with ratings of their similarity, as in the STS benchmark."""

import re

import numpy as np

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.kinds.similarity import SimilaritySet, rated_pairs, score_column_of
from wordvec_cli.evaluation.sets import SetFile
from wordvec_cli.streams.tables import Expected, is_number

# Three words, or as many characters as make some words of a script without spaces.
_SENTENCE = re.compile(r"\S\s+\S+\s+\S|[\u0e00-\u0eff\u3040-\u9fff]{6}")
_TEXT_HEADING = re.compile(r"(sentence|sent|text|question|s)[ _]?[12ab]", re.IGNORECASE)


class SentenceSet(SimilaritySet):
    kind = "sentences"
    folds_case = False

    def outcomes(self, model: EvaluatedModel) -> dict[str, Doubles]:
        rows = model.lines([text for item in self.items for text in item[:2]])
        first, second = rows[0::2], rows[1::2]
        is_covered = first.any(axis=1) & second.any(axis=1)
        return {"spearman": np.where(is_covered, np.sum(first * second, axis=1), np.nan)}

    def conditions(self, model: EvaluatedModel, has_other_metrics: bool) -> str:
        return model.pooling


def is_sentence(cell: str) -> bool:
    return bool(_SENTENCE.search(cell))


def read(file: SetFile) -> SentenceSet | None:
    def is_record(row: list[str]) -> bool:
        texts = [cell for cell in row if cell and not is_number(cell)]
        is_prose = file.is_certain or any(map(is_sentence, texts))
        return 2 <= len(texts) < len(row) and is_prose

    table = file.table(Expected(is_record, separators="\t;,|", is_ragged=True))
    if table is None or not (rows := list(table.rows(file.lines, file.name))):
        return None
    width = min(table.width, *map(len, table.records or [[]]))
    columns = [[row[n] for row in table.records] for n in range(width)]
    numeric = [n for n, cells in enumerate(columns) if 2 * sum(map(is_number, cells)) > len(cells)]
    texts = [n for n, name in enumerate(table.header or ()) if _TEXT_HEADING.fullmatch(name)]
    if len(texts) != 2:
        others = [n for n in range(width) if n not in numeric]
        texts = sorted(sorted(others, key=lambda n: -sum(map(len, map(str.split, columns[n]))))[:2])
    cells = [cell for n in texts if n < width for cell in columns[n]]
    is_prose = 2 * sum(map(is_sentence, cells)) > len(cells) and "<b>" not in "".join(cells[:1])
    if len(texts) < 2 or not numeric or not (is_prose or file.is_certain):
        return None
    # Beside a column of ratings, whole numbers are ids.
    fractional = [n for n in numeric if not all(map(str.isdecimal, columns[n]))]
    candidates = fractional if fractional and not table.header else numeric
    score = score_column_of(file.name, table.header, candidates, file.score_column)
    items = rated_pairs(file.name, rows, texts, score, "two texts, and a score")
    return SentenceSet(file.name, items)
