"""Held-out baskets: each one's last item is hidden, and sought from the others."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.core.vocabulary import encode_word
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.sets import ItemSet, SetFile
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.queries.prediction import Prediction
from wordvec_cli.streams.tables import Expected, is_number
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.topk.scoring import Cosine

_TOKEN = re.compile(r"[^ \t\v\f]+")
_LEAST_KNOWN_SHARE = 0.5


@dataclass(frozen=True)
class BasketSet(ItemSet[list[str]]):
    kind = "baskets"
    folds_case = False

    is_guess: bool = False
    """Any text could be baskets, so a guess holds only if the vectors know most of its items."""

    def outcomes(self, model: EvaluatedModel) -> dict[str, Doubles]:
        hits = _recalled(model.vectors, self, model.settings, model.threads)
        return {f"recall@{model.settings.k}": hits}

    def conditions(self, model: EvaluatedModel, has_other_metrics: bool) -> str:
        rank = "prediction" if model.settings.context else "word"
        return f"hidden:last|repeats:dropped|rank:{rank}|case:kept|unknown:skip"


def _is_table(file: SetFile) -> bool:
    """Rows of one length that have a score, or other separators than spaces."""
    table = file.table(Expected(lambda row: len(row) > 1, least_share=0.9))
    if table is None or len(table.records) < 2:
        return False
    columns = zip(*table.records, strict=False)
    has_score = any(
        all(map(is_number, one)) and not all(map(str.isdecimal, one)) for one in columns
    )
    return has_score or table.cutting.separator != " "


def read(file: SetFile) -> BasketSet | None:
    if not file.is_certain and (file.is_in_folder or _is_table(file)):
        return None
    baskets = [tokens for line in file.lines if (tokens := _TOKEN.findall(line))]
    return BasketSet(file.name, baskets, is_guess=not file.is_certain) if baskets else None


class _Asked(NamedTuple):
    number: int
    shown: Longs
    """The rows of the other items."""
    excluded: list[int]
    """The same items among the answers."""
    wanted: int


def _recalled(
    vectors: VectorSet, test_set: BasketSet, settings: EvalSettings, threads: int | None
) -> Doubles:
    """For each basket, whether its last item is among k answers; NaN if it is not covered."""
    prediction = Prediction(vectors) if settings.context else None
    pool = prediction.pool if prediction else vectors
    items = list(dict.fromkeys(item for basket in test_set.items for item in basket))
    if test_set.is_guess:
        _check_guess(test_set, _ids(vectors, items, len(vectors.words)))
    top = min(settings.top, pool.word_count)
    rows, answers = _ids(vectors, items, settings.top), _ids(pool, items, top)
    asked = []
    for number, (*others, hidden) in enumerate(test_set.items):
        # An item that was shown is no answer, so the hidden one's repeats are hidden with it.
        others = [item for item in dict.fromkeys(others) if item != hidden]
        shown = [rows[item] for item in others if item in rows]
        if shown and hidden in answers:
            excluded = [answers[item] for item in others if item in answers]
            asked.append(_Asked(number, np.array(shown), excluded, answers[hidden]))
    hits = np.full(len(test_set.items), np.nan)
    if asked:
        inputs = prediction.inputs if prediction else lambda ids: unit(vectors.rows(ids))
        means = np.array([_mean(inputs, one.shown, vectors.dim) for one in asked])
        queries = prediction.queries(means) if prediction else Cosine(unit(means))
        barred = [one.excluded for one in asked]
        ranked, _ = nearest(pool, queries, settings.k, threads, top, barred)
        wanted = np.array([[one.wanted] for one in asked])
        hits[[one.number for one in asked]] = (ranked == wanted).any(axis=1)
    return hits


def _ids(vectors: VectorSet, items: list[str], top: int) -> dict[str, int]:
    """Of the items that have a vector among the first rows."""
    ids = vectors.present(vectors.words.find_all(list(map(encode_word, items))))
    return {item: row for item, row in zip(items, ids.tolist(), strict=True) if 0 <= row < top}


def _check_guess(test_set: BasketSet, known: dict[str, int]) -> None:
    if (
        np.mean([item in known for basket in test_set.items for item in basket])
        < _LEAST_KNOWN_SHARE
    ):
        raise WvError(
            f"{test_set.name}: no test set is recognised; expected lines of four words, of two "
            "words and a score, or of the vectors' items; --kind says what a file is, and "
            "a dictionary needs --target"
        )


def _mean(inputs: Callable[[Longs], Floats], ids: Longs, dim: int) -> Floats:
    sums = [inputs(ids[span]).sum(axis=0) for span in row_tiles(len(ids), dim)]
    return np.sum(sums, axis=0) / np.float32(len(ids))
