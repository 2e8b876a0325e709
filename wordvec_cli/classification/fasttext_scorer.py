"""Predicting what fastText predicts, down to its table of the sigmoid."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from wordvec_cli.classification.scorer import Scorer, Terms, sigmoid, softmax
from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.core.classifiers import FastTextClassifier
from wordvec_cli.core.runs import run_totals
from wordvec_cli.core.subwords import bucket_rows
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.kernels.bags import Bags
from wordvec_cli.kernels.subwords import hash_words
from wordvec_cli.text.subwords import END_OF_LINE, ngram_buckets
from wordvec_cli.text.word_table import WordTable

_WORD_NGRAM_FACTOR = np.uint64(116049371)
_TABLE_STEPS, _TABLE_REACH = 512, 8
# fastText adds this under every logarithm, which on a deep path of its tree adds up.
_FLOOR = np.float32(1e-5)
_UNBUILT_COUNT = 1e15


class FastTextScorer(Scorer):
    """A line is the mean of its words' rows, their n-grams' and its word n-grams'."""

    later_label_wins = True

    def __init__(self, classifier: FastTextClassifier) -> None:
        super().__init__(classifier, classifier.outputs.shape[1])
        self._model = classifier
        self._ids = dict(zip(classifier.words.encoded(), range(len(classifier.words)), strict=True))

    def terms(self, lines: bytes) -> Terms:
        table = WordTable()
        tokens = table.number(lines.replace(b"\n", b" " + END_OF_LINE + b"\n"))
        line_of = np.cumsum(tokens < 0)[tokens >= 0]
        tokens, words = tokens[tokens >= 0], table.vocabulary()
        spelled = words.encoded()
        # A term is a word of the block, or else a word n-gram, which has one row.
        places, lengths, terms = [np.arange(len(tokens))], [np.ones(len(tokens), int)], [tokens]
        members = [self._members(spelled)]
        for length, (starts, rows) in enumerate(self._word_ngrams(words, tokens, line_of), 2):
            rows, numbers = np.unique(rows, return_inverse=True)
            terms.append(numbers.astype(np.int32) + sum(len(sizes) for sizes, _ in members))
            members.append((np.ones(len(rows), int), rows))
            places.append(starts)
            lengths.append(np.full(len(starts), length))
        sizes, rows = map(np.concatenate, zip(*members, strict=True))
        place, length_of, ids = map(np.concatenate, (places, lengths, terms))
        order = np.flatnonzero(sizes[ids])
        order = order[np.argsort(place[order], kind="stable")]
        place, length_of, ids = place[order], length_of[order], ids[order]
        starts = np.searchsorted(line_of[place], np.arange(lines.count(b"\n") + 1))
        totals = run_totals(sizes[ids], starts)
        bags = Bags(starts, ids.astype(np.int32), (1 / totals[line_of[place]]).astype(np.float32))

        used, columns = np.unique(rows, return_inverse=True)
        cells = np.ones(len(rows), np.float32), columns, np.insert(np.cumsum(sizes), 0, 0)
        sums = csr_array(cells, (len(sizes), len(used))) @ self._model.input_rows(used)
        means = csr_array(bags[::-1], (len(totals), len(sizes)))

        def words_of(entries: slice) -> list[list[bytes]]:
            spans = zip(place[entries].tolist(), length_of[entries].tolist(), strict=True)
            named = ([spelled[n] for n in tokens[at : at + size].tolist()] for at, size in spans)
            return [[word for word in one if word != END_OF_LINE] for one in named]

        return Terms(bags, lambda span: means[span] @ sums, sums.__getitem__, words_of)

    def _members(self, words: list[bytes]) -> tuple[Longs, Longs]:
        """How many rows each word has, and those rows."""
        rows = np.array([self._ids.get(word, -1) for word in words], np.int64)
        owners = np.arange(len(words))
        if self._model.ngram_lengths:
            starts, buckets = ngram_buckets(words, *self._model.ngram_lengths, self._model.buckets)
            owners = np.append(owners, np.repeat(owners, np.diff(starts)))
            rows = np.append(rows, self._bucket_rows(buckets))
        owners, rows = owners[rows >= 0], rows[rows >= 0]
        return np.bincount(owners, minlength=len(words)), rows[np.argsort(owners, kind="stable")]

    def _word_ngrams(
        self, words: Vocabulary, tokens: Ids, line_of: Longs
    ) -> Iterator[tuple[Longs, Longs]]:
        """For each length from 2 on, where they start and their rows."""
        hash_words(words.utf8, words.offsets, hashes := np.empty(len(words), np.int32))
        joined = own = hashes[tokens].astype(np.int64).view(np.uint64)
        for more in range(1, min(self._model.word_ngrams, len(tokens))):
            joined = joined[:-1] * _WORD_NGRAM_FACTOR + own[more:]
            rows = self._bucket_rows((joined % np.uint64(self._model.buckets)).astype(np.int64))
            starts = np.flatnonzero((line_of[more:] == line_of[:-more]) & (rows >= 0))
            yield starts, rows[starts]

    def _bucket_rows(self, buckets: Ids | Longs) -> Longs:
        """-1 for those that were pruned."""
        rows = bucket_rows(self._model.kept_buckets, buckets)
        return np.where(rows < 0, -1, np.int64(len(self._model.words)) + rows)

    def _chances(self, hidden: Floats) -> Floats:
        logits = hidden @ self._model.outputs.T
        if self._model.loss == "softmax":
            return softmax(logits)
        if self._model.loss == "hs":
            right = sigmoid(logits)
            logs = np.log(np.hstack([1 - right, right]) + _FLOOR)
            return np.minimum(1, np.exp(self._paths @ logs.T).T)
        step = 2 * _TABLE_REACH / _TABLE_STEPS
        tabled: Floats = np.floor((logits + _TABLE_REACH) / np.float32(step))
        chances = sigmoid(tabled * np.float32(step) - _TABLE_REACH)
        return np.where(np.abs(logits) > _TABLE_REACH, logits > 0, chances)

    @cached_property
    def _paths(self) -> csr_array:
        """Each label's turns in Huffman's tree. Left at node n is column n, right n + labels."""
        labels = len(self.labels)
        counts = [*self.labels.counts.tolist(), *[_UNBUILT_COUNT] * (labels - 1)]
        parents, leaf, node = {}, labels - 1, labels
        for parent in range(labels, 2 * labels - 1):
            total = 0.0
            for side in range(2):
                is_leaf = leaf >= 0 and (node >= parent or counts[leaf] < counts[node])
                child = leaf if is_leaf else node
                leaf, node = leaf - is_leaf, node + (not is_leaf)
                parents[child], total = (parent, side), total + counts[child]
            counts[parent] = total
        owners, turns = [], []
        for label in range(labels):
            child = label
            while child in parents:
                child, side = parents[child]
                owners.append(label)
                turns.append(child - labels + side * labels)
        return csr_array((np.ones(len(turns), np.float32), (owners, turns)), (labels, 2 * labels))

    def _direction(self, label: int) -> Floats:
        outputs = self._model.outputs
        if self._model.loss != "hs":
            return outputs[label] - self._mean_output
        sides, nodes = np.divmod(self._paths[[label]].indices, len(outputs))
        return (2 * sides - 1).astype(np.float32) @ outputs[nodes]

    @cached_property
    def _mean_output(self) -> Floats:
        """A softmax ignores what all labels share."""
        return self._model.outputs.mean(axis=0) * (self._model.loss == "softmax")
