"""Character n-grams for any predictive schedule.

A word's vector is the mean of its own row and its n-grams' rows, and each of those takes the word's
whole step, as in fastText. Doing that for every example would touch some 25 rows. Instead the
schedule trains the composed vectors for a short round; then each word's summed step goes to its
n-grams, and the vectors are composed again.

The step of an n-gram that many words share must be damped, or it would overshoot. Undamped, its row
would be the sum of those words' own rows, which take every step whole. It can be drawn slowly
towards that sum, so that endings such as -ing count as much as they do in fastText.
"""

import numpy as np
from scipy.sparse import csr_array

from wordvec_cli.core.arrays import Doubles, Floats, Longs, aligned_zeros, check_memory
from wordvec_cli.core.matrix import cut_rows
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.subwords import hand_out
from wordvec_cli.parallel import Workers
from wordvec_cli.text.subwords import ngram_buckets
from wordvec_cli.training.rounds import Round, Schedule, ScheduleWrapper
from wordvec_cli.training.sparse_product import TILE_CELLS, SparseProduct

_MOST_BUCKETS = 2_000_000
_BUCKETS_PER_LETTER = 64
_WORDS_AT_ONCE = 4096
# A common error shrinks as long as no row corrects more than twice its size.
_LARGEST_GAIN = 2.0
_LARGEST_MEASURED_GAIN = 1.5
_MEASURED = slice(10_000), slice(8)
"""A few columns of the frequent words, which take most of the steps."""
_IMITATING_PASSES = 5


def bucket_count(words: Vocabulary) -> int:
    return min(_MOST_BUCKETS, _BUCKETS_PER_LETTER * len(words.utf8))


class WithSubwords(ScheduleWrapper):
    """Wraps a schedule that trains `composed`."""

    def __init__(
        self,
        inner: Schedule,
        composed: Floats,
        words: Vocabulary,
        frequencies: Doubles,
        lengths: tuple[int, int],
        word_weight: float,
        buckets: int | None = None,
        catching_up: float = 0.0,
    ) -> None:
        """`catching_up` is zero or a power of two, so that a word with no step stays as it is."""
        super().__init__(inner)
        self._catching_up = catching_up
        self._composed, self._lengths = composed, lengths
        self._shares = (frequencies / frequencies.sum()).astype(np.float32)
        self._buckets = buckets or bucket_count(words)
        members, self._own_rows = self._group(words, word_weight)
        check_memory(
            4 * (members.shape[1] + 3 * len(words)) * composed.shape[1],
            f"a model of {len(words):,} words with their n-grams",
            "lower --dim, raise --min-count or narrow --subwords",
        )
        self._rows: Floats = aligned_zeros((members.shape[1], composed.shape[1]), np.float32)
        self._rows[self._own_rows] = composed
        holders = members.T.tocsr()
        self._holder_starts = holders.indptr.astype(np.int64)
        self._row_tiles = cut_rows(self._holder_starts, TILE_CELLS)
        self._holders = holders.indices.astype(np.int32, copy=False)
        members.data /= np.repeat(members.sum(axis=1), np.diff(members.indptr))
        self._compose = SparseProduct(members)
        self._before: Floats = aligned_zeros(composed.shape, np.float32)
        # The n-grams start at zero.
        composed *= members[np.arange(len(words)), self._own_rows][:, None]

    def _group(self, words: Vocabulary, word_weight: float) -> tuple[csr_array, Longs]:
        """How often each word holds each row, and each word's own row.

        N-grams that occur in exactly the same words take the same steps, so they share a row. Most
        occur in one word only, and share its own.
        """
        starts, buckets = ngram_buckets(words.encoded(), *self._lengths, self._buckets)
        if not len(buckets):
            raise WvError(f"no word is long enough for {self._lengths[0]}-grams; lower --subwords")
        holders = np.repeat(np.arange(len(words)), np.diff(starts))
        marks = np.random.default_rng(0).integers(1, 2**64, len(words), np.uint64)
        signatures = np.zeros(self._buckets, np.uint64)
        np.add.at(signatures, buckets, marks[holders])
        self._trained = np.flatnonzero(signatures).astype(np.int32)
        everything = np.concatenate([marks, signatures[self._trained]])
        _, groups = np.unique(everything, return_inverse=True)
        own_rows, row_of = groups[: len(words)], np.zeros(self._buckets, np.int64)
        row_of[self._trained] = groups[len(words) :]
        cells = np.append(np.arange(len(words)), holders), np.append(own_rows, row_of[buckets])
        # Rows that one word uses lie together, and those of frequent words first.
        first_holders = np.full(groups.max() + 1, len(words))
        np.minimum.at(first_holders, cells[1], cells[0])
        places = np.argsort(np.argsort(first_holders, kind="stable"))
        self._trained_rows = places[row_of[self._trained]]
        ones = np.ones(len(cells[0]), np.float32)
        ones[: len(words)] = word_weight
        return csr_array((ones, (cells[0], places[cells[1]]))), places[own_rows]

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        composed, before = self._composed, self._before
        spans = tiles(len(composed), _WORDS_AT_ONCE)
        workers.each(lambda span: np.copyto(before[span], composed[span]), spans)
        start = composed[_MEASURED].copy()
        loss, examples = self.inner.train(this_round, workers)
        wanted = composed[_MEASURED] - start

        def find_steps(span: slice) -> None:
            np.subtract(composed[span], before[span], before[span])
            if self._catching_up:
                own = self.own_rows(span)
                before[span] += np.multiply(own, np.float32(self._catching_up), own)

        workers.each(find_steps, spans)
        # An estimate of how much of an error each word corrects in a round.
        corrected = np.minimum(1, np.float32(this_round.first_rate * examples) * self._shares)
        self._pass_on(corrected, (_LARGEST_GAIN, self._catching_up, 1.0), workers)
        # The estimate is too low where all words are frequent and spelled alike.
        moved = composed[_MEASURED] - start
        gain = float(np.sum(wanted * moved)) / max(float(np.sum(wanted * wanted)), 1e-30)
        if gain > _LARGEST_MEASURED_GAIN:
            taken_back = _LARGEST_MEASURED_GAIN / gain - 1
            self._pass_on(corrected, (_LARGEST_GAIN, self._catching_up, taken_back), workers)
        return loss, examples

    def _pass_on(
        self, corrected: Floats, rule: tuple[float, float, float], workers: Workers
    ) -> None:
        """Give each row its share of its words' steps, and compose the words again."""

        def work(rows: slice) -> None:
            starts = self._holder_starts[rows.start : rows.stop + 1]
            total = aligned_zeros(self._rows.shape[1:], np.float32)
            hand_out(starts, self._holders, corrected, self._before, self._rows[rows], rule, total)

        workers.each(work, self._row_tiles)
        self._compose.multiply(self._rows, self._composed, workers)

    def imitate(self, targets: Floats, workers: Workers) -> None:
        """Train towards given vectors, with no text. A row takes the mean of its words' errors."""
        dim = targets.shape[1]
        for _ in range(_IMITATING_PASSES):
            np.subtract(targets, self._composed[:, :dim], self._before[:, :dim])
            self._pass_on(np.ones(len(targets), np.float32), (1.0, 0.0, 1.0), workers)

    def state(self) -> dict[str, Floats]:
        state = self.inner.state()
        return state | {"ngrams": self._rows[:, : state["inputs"].shape[1]]}

    def own_rows(self, words: slice) -> Floats:
        return self._rows[self._own_rows[words]]

    def subwords(self, dim: int) -> Subwords:
        used, rows = np.unique(self._trained_rows, return_inverse=True)
        index = np.stack([self._trained, rows]).astype(np.int32)
        matrix = np.zeros((len(used) + 1, dim), np.float32)
        np.take(self._rows[:, :dim], used, axis=0, out=matrix[:-1], mode="clip")
        return Subwords(*self._lengths, matrix, self._buckets, index)
