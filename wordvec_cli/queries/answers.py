"""Neighbours, analogies and similarities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.search import Cosine, CosMul, Queries, nearest
from wordvec_cli.core.vectors import Vectors, unit
from wordvec_cli.errors import WvError
from wordvec_cli.queries.lookup import word_id
from wordvec_cli.queries.questions import Method, Question


class Neighbor(NamedTuple):
    word: str
    score: float


class Resolved(NamedTuple):
    """A question whose words were all found."""

    ids: list[int]
    """The added words, then the subtracted ones."""
    direction: Floats


def resolve(vectors: Vectors, question: Question) -> Resolved:
    ids = [word_id(vectors, word) for word in (*question.plus, *question.minus)]
    rows, added = unit(vectors.rows(np.array(ids))), len(question.plus)
    direction = unit(rows[:added].sum(axis=0) - rows[added:].sum(axis=0))
    if not direction.any():
        raise WvError(f"the vector of {question} is zero, so it has no neighbours")
    return Resolved(ids, direction)


def analogy_queries(vectors: Vectors, terms: Longs, method: Method) -> Queries:
    """The queries a - b + c, for rows of ids (a, b, c)."""
    used, places = np.unique(terms, return_inverse=True)
    words, places = unit(vectors.rows(used)), places.reshape(-1, 3)
    if method == "mul":
        return CosMul(words, places)
    return Cosine(unit(words[places[:, 0]] - words[places[:, 1]] + words[places[:, 2]]))


def answer(
    vectors: Vectors,
    questions: Sequence[Resolved],
    k: int,
    method: Method = "add",
    among: Longs | int | None = None,
    context: bool = False,
    threads: int | None = None,
) -> list[list[Neighbor]]:
    """The k nearest words for each question. A question's own words are never answers.

    With `context`, the context vectors are ranked, and `among` refers to their rows.
    """
    if not questions:
        return []
    if method == "mul":
        terms = np.array([question.ids for question in questions])[:, [0, 2, 1]]
        queries = analogy_queries(vectors, terms, method)
    else:
        queries = Cosine(np.stack([question.direction for question in questions]))
    pool = vectors.contexts() if context else vectors
    spare = max(len(question.ids) for question in questions)
    ids, scores = nearest(pool, queries, k + spare, among, threads)
    spelled = {found: pool.words[found] for found in set(ids[ids >= 0].tolist())}
    answers = []
    for question, row_ids, row_scores in zip(questions, ids.tolist(), scores.tolist(), strict=True):
        own = {vectors.words[given] for given in question.ids}
        found = (
            Neighbor(spelled[i], s) for i, s in zip(row_ids, row_scores, strict=True) if i >= 0
        )
        answers.append([neighbor for neighbor in found if neighbor.word not in own][:k])
    return answers


def similarity(vectors: Vectors, first: str, second: str) -> float:
    """The cosine of two words."""
    a, b = (resolve(vectors, Question((word,))).direction for word in (first, second))
    return float(np.clip(np.sum(a * b), -1, 1))
