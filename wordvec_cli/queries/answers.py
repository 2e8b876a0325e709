"""Neighbours, analogies and similarities."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.core.vocabulary import decode_word
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.queries.lookup import Entry, look_up
from wordvec_cli.queries.questions import Method, Question
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.topk.scoring import Cosine, CosMul, Queries

if TYPE_CHECKING:
    from wordvec_cli.queries.prediction import Prediction


class Neighbor(NamedTuple):
    word: str
    score: float


class Resolved(NamedTuple):
    """A question whose words were all found."""

    words: list[str]
    """The added words, then the subtracted ones. A bare vector has an empty one."""
    added: int
    rows: Floats
    """Their vectors."""
    direction: Floats


def resolve(vectors: VectorSet, question: Question) -> Resolved:
    return combine(vectors, question.plus, question.minus)


def combine(
    vectors: VectorSet, plus: Sequence[str | Floats], minus: Sequence[str | Floats]
) -> Resolved:
    """Each term is a word or a vector."""
    terms = [*plus, *minus]
    if not terms:
        raise UsageError("a question needs at least one word")
    entries = [look_up(vectors, one) if isinstance(one, str) else Entry("", one) for one in terms]
    rows = np.array([entry.row for entry in entries])
    direction = unit(_signed_sum(unit(rows), len(plus)))
    if not direction.any():
        names = [one if isinstance(one, str) else "[...]" for one in terms]
        question = Question(tuple(names[: len(plus)]), tuple(names[len(plus) :]))
        raise WvError(f"the vector of {question} is zero, so it has no neighbours")
    return Resolved([entry.word for entry in entries], len(plus), rows, direction)


def answer(
    vectors: VectorSet,
    questions: Sequence[Resolved],
    k: int,
    method: Method = "add",
    among: Longs | int | None = None,
    context: bool = False,
    threads: int | None = None,
) -> list[list[Neighbor]]:
    """The k nearest words for each question. A question's own words are never answers.

    With `context`, the contexts are ranked by their probability, and `among` refers to their rows.
    """
    if not questions:
        return []
    queries: Queries
    pool = vectors
    if context:
        from wordvec_cli.queries.prediction import Prediction

        prediction = Prediction(vectors)
        inputs = np.stack([_mean_input(vectors, prediction, question) for question in questions])
        pool, queries = prediction.pool, prediction.queries(inputs)
    elif method == "mul":
        queries = CosMul(unit(np.stack([question.rows[[0, 2, 1]] for question in questions])))
    else:
        queries = Cosine(np.stack([question.direction for question in questions]))
    own = ((pool.words.find(word) for word in question.words if word) for question in questions)
    excluded = [[row for row in rows if row is not None] for rows in own]
    return neighbors_of(pool, *nearest(pool, queries, k, threads, among, excluded))


def neighbors_of(vectors: VectorSet, ids: Longs, scores: Floats) -> list[list[Neighbor]]:
    """What a search found, in words."""
    spelled = {
        found: decode_word(vectors.words.bytes_of(found)) for found in set(ids[ids >= 0].tolist())
    }
    return [
        [Neighbor(spelled[found], score) for found, score in zip(*row, strict=True) if found >= 0]
        for row in zip(ids.tolist(), scores.tolist(), strict=True)
    ]


def _mean_input(vectors: VectorSet, prediction: "Prediction", question: Resolved) -> Floats:
    rows = question.rows.copy()
    for place, word in enumerate(question.words):
        # A word that was composed from its parts has no id.
        if word and (found := vectors.words.find(word)) is not None:
            rows[place] = prediction.inputs(np.array([found]))[0]
    subtracted = len(rows) - question.added
    return _signed_sum(rows, question.added) / np.float32(max(1, question.added - subtracted))


def _signed_sum(rows: Floats, added: int) -> Floats:
    total: Floats = rows[:added].sum(axis=0) - rows[added:].sum(axis=0)
    return total


def words_near(
    vectors: VectorSet,
    units: Floats,
    own: list[int],
    k: int,
    among: int | None,
    threads: int | None,
) -> list[list[str]]:
    """The k words nearest each unit vector, other than its own."""
    found, _ = nearest(vectors, Cosine(units), k, threads, among, [[word] for word in own])
    return [[vectors.words[other] for other in row if other >= 0] for row in found.tolist()]


def similarity(vectors: VectorSet, first: str | Floats, second: str | Floats) -> float:
    """The cosine of two words or vectors."""
    a, b = (combine(vectors, [term], []).direction for term in (first, second))
    return float(np.clip(np.sum(a * b), -1, 1))
