"""From lines of text to the probabilities of labels, for any kind of classifier."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Floats, Ids
from wordvec_cli.core.classifiers import ClassifierParts
from wordvec_cli.core.tiles import tiles
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.bags import Bags
from wordvec_cli.kernels.ranking import keep_best
from wordvec_cli.kernels.simd import LANES

_NUMBERS_AT_ONCE = 1 << 17
_FEWEST_LINES_AT_ONCE = 64
_LOWEST_LOGIT = np.float32(-60)
_DECIDING_WORDS = 5
_SHORT_AXIS = 32


class Terms(NamedTuple):
    """What the lines of one block are made of."""

    bags: Bags
    pooled: Callable[[slice], Floats]
    """Gives some lines' hidden rows."""
    rows: Callable[[Ids], Floats]
    """Gives the rows that the bags name."""
    words: Callable[[slice], list[list[bytes]]]
    """Gives, for some entries of the bags, the words that each comes from."""

    @property
    def lines(self) -> int:
        return len(self.bags.starts) - 1


class Answers(NamedTuple):
    """For each line its best labels, and then -1."""

    ids: Ids
    chances: Floats


class Scorer(ABC):
    """Threads may share one."""

    later_label_wins = False
    """Where two are equally likely."""

    def __init__(self, classifier: ClassifierParts, width: int) -> None:
        self.labels, self.name = classifier.labels, classifier.name
        self.is_multi_label = classifier.is_multi_label
        self._step = max(_FEWEST_LINES_AT_ONCE, _NUMBERS_AT_ONCE // max(width, len(self.labels)))

    @abstractmethod
    def terms(self, lines: bytes) -> Terms: ...

    @abstractmethod
    def _chances(self, hidden: Floats) -> Floats:
        """A column for each label."""

    @abstractmethod
    def _direction(self, label: int) -> Floats:
        """The hidden row that speaks most for a label."""

    def chances(self, terms: Terms) -> Iterator[tuple[slice, Floats]]:
        """Some lines at a time."""
        for span in tiles(terms.lines, self._step):
            with np.errstate(all="ignore"):
                chances = self._chances(terms.pooled(span))
            if not np.isfinite(chances.sum()):
                raise WvError(f"{self.name}: the file is corrupt: some numbers are not finite")
            yield span, chances

    def best(self, terms: Terms, k: int, threshold: float = 0) -> Answers:
        """A line of which nothing is known gets no label."""
        shape = terms.lines, min(k, len(self.labels))
        ids, best = np.zeros(shape, np.int32), np.full(shape, -1, np.float32)
        room = np.empty(self._step * len(self.labels) + LANES, np.float32)
        order = -1 if self.later_label_wins else 1
        for span, chances in self.chances(terms):
            (scores := room[: chances.size].reshape(chances.shape))[:] = chances[:, ::order]
            keep_best(scores, 0, ids[span], best[span])
        ids = len(self.labels) - 1 - ids if self.later_label_wins else ids
        ids[best < threshold] = ids[np.diff(terms.bags.starts) == 0] = -1
        return Answers(ids, best)

    def deciding_words(self, terms: Terms, line: int, label: int) -> list[bytes]:
        """Those that add most to a label's score. A pair of words shares what it adds."""
        entries = slice(*terms.bags.starts[line : line + 2].tolist())
        rows, totals = terms.rows(terms.bags.ids[entries]), Counter[bytes]()
        shares = np.einsum("ij,j->i", rows, self._direction(label)) * terms.bags.weights[entries]
        for words, share in zip(terms.words(entries), shares.tolist(), strict=True):
            for word in words:
                totals[word] += share / len(words)
        return [word for word, total in totals.most_common(_DECIDING_WORDS) if total > 0]


def softmax(logits: Floats) -> Floats:
    # numpy is slow along a short axis.
    axis = int(logits.shape[1] > _SHORT_AXIS)
    logits = logits if axis else np.ascontiguousarray(logits.T)
    powers = logits - logits.max(axis=axis, keepdims=True)
    np.exp(np.maximum(powers, _LOWEST_LOGIT, out=powers), out=powers)
    powers /= powers.sum(axis=axis, keepdims=True)
    return powers if axis else powers.T


def sigmoid(logits: Floats) -> Floats:
    powers = np.exp(np.minimum(-logits, -_LOWEST_LOGIT))
    powers += 1
    return np.reciprocal(powers, out=powers)
