"""What to ask the teacher, whose time is nearly all of a run's.

Short questions tell more about each of their tokens than long ones do. Made-up ones tell apart
the tokens that a text always uses together.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Ids, Longs
from wordvec_cli.core.runs import Runs
from wordvec_cli.kernels.words import LINE_END

PROBE_TOKENS, _PROBES_OF_TOKEN = 6, 3
_LONGEST_WHOLE_LINE, _LONGEST_CLAUSE, _SHORTEST_CLAUSE = 32, 24, 4
_SPAN_SIZES, _PHRASE_SIZES = (3, 9), (2, 8)
# The shares of the budget. The two lesser kinds also get at most twice what the clauses have.
_CLAUSES, _SPANS, _PHRASES = 0.5, 0.3, 0.2
_SPAN_EXPONENT, _LEAST_COUNT, _PHRASE_EXPONENT = -0.5, 10, 0.6
_MOST_HELD_OUT, _HELD_SHARE = 2000, 0.1


class Tokens(NamedTuple):
    """Facts about each of the teacher's tokens."""

    counts: Longs
    is_inner: NDArray[np.bool_]
    ends_clause: NDArray[np.bool_]


def held_out_count(total: int) -> int:
    return min(_MOST_HELD_OUT, int(_HELD_SHARE * total))


def probes(tokens: int, random: np.random.Generator) -> Runs:
    """Each token among random others, which shows how much the teacher heeds it."""
    ids = np.concatenate([random.permutation(tokens) for _ in range(_PROBES_OF_TOKEN)])
    ids = np.resize(ids, len(ids) + -len(ids) % PROBE_TOKENS)
    return Runs.of(np.full(len(ids) // PROBE_TOKENS, PROBE_TOKENS), ids)


def phrases(chances: NDArray[np.float64], count: int, random: np.random.Generator) -> Runs:
    sizes = random.integers(*_PHRASE_SIZES, count)
    return Runs.of(sizes, random.choice(len(chances), sizes.sum(), p=chances / chances.sum()))


def about_text(
    text: Ids, tokens: Tokens, budget: int, overhead: int, random: np.random.Generator
) -> tuple[Runs, Runs, Runs]:
    """Clauses to learn from, questions derived from the text, and clauses that are held out."""
    clauses = _clauses(text, tokens, random)
    count = int(np.searchsorted(np.cumsum(clauses.sizes + overhead), _CLAUSES * budget)) + 1
    order = np.arange(len(clauses.sizes))
    held, rest = np.split(order, [held_out_count(min(count, len(order)))])
    others = clauses.take(rest)

    def affordable(share: float, sizes: tuple[int, int]) -> int:
        return int(min(share * budget, 2 * len(others.ids)) / (np.mean(sizes) + overhead))

    chances = tokens.counts**_PHRASE_EXPONENT * np.where(tokens.is_inner, 1e-9, 1)
    derived = [
        _spans(others, tokens, affordable(_SPANS, _SPAN_SIZES), random),
        phrases(chances, affordable(_PHRASES, _PHRASE_SIZES), random),
    ]
    return clauses.take(rest[: count - len(held)]), Runs.joined(derived), clauses.take(held)


def _clauses(text: Ids, tokens: Tokens, random: np.random.Generator) -> Runs:
    """The distinct ones, in random order. A short line is one, as it stands."""
    is_token = text != LINE_END
    ids, lines = text[is_token], np.cumsum(~is_token, dtype=np.int32)[is_token]
    is_long = (np.bincount(lines) > _LONGEST_WHOLE_LINE)[lines]
    is_first = np.diff(lines, prepend=-1) > 0
    is_first[1:] |= (tokens.ends_clause[ids] & is_long)[:-1]
    places = np.arange(len(ids), dtype=np.int32)
    is_first |= is_long & (
        (places - np.maximum.accumulate(places * is_first)) % _LONGEST_CLAUSE == 0
    )
    starts = np.flatnonzero(is_first)
    clauses = Runs(np.append(starts, len(ids)), ids)
    is_kept = (clauses.sizes >= _SHORTEST_CLAUSE) | ~is_long[starts]
    # A table cannot tell apart clauses that differ only in their order.
    marks = clauses.marks(len(tokens.counts), random)
    kept = np.flatnonzero(is_kept) if is_kept.any() else np.arange(len(starts))
    return clauses.take(random.permutation(kept[np.unique(marks[kept], return_index=True)[1]]))


def _spans(clauses: Runs, tokens: Tokens, count: int, random: np.random.Generator) -> Runs:
    """A few words around places that are chosen to cover the vocabulary."""
    starts, ids = clauses
    chances = np.maximum(tokens.counts, _LEAST_COUNT) ** _SPAN_EXPONENT
    # The smallest of these keys are a weighted draw without repeats.
    keys = random.exponential(size=len(ids)) / chances[ids]
    count = min(count, len(ids) - 1)
    places = np.sort(np.argpartition(keys, count)[:count])
    own = np.searchsorted(starts, places, "right")
    low, high, sizes = starts[own - 1], starts[own], random.integers(*_SPAN_SIZES, count)
    first = np.maximum(low, np.minimum(places - random.integers(sizes), high - sizes))
    end = np.minimum(high, first + sizes)
    for _ in range(3):
        first -= (first > low) & tokens.is_inner[ids[first]]
        end += (end < high) & tokens.is_inner[ids[np.minimum(end, len(ids) - 1)]]
    bounds = np.stack([first, end], axis=1).ravel()
    return Runs(bounds, ids).take(np.arange(0, len(bounds), 2))
