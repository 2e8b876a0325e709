"""What a model makes of each item of a test set. NaN marks an item that it does not cover."""

from functools import cache

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Longs
from wordvec_cli.core.frequency import frequency_ranks, note_unless_frequent
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.core.vocabulary import decode_word
from wordvec_cli.evaluation.baskets import recalled
from wordvec_cli.evaluation.sets import AnalogySet, SenseSet, SimilaritySet, TestSet
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.queries.lookup import can_compose, composed, find_words
from wordvec_cli.text.tokenizers.words import WordTokenizer
from wordvec_cli.topk.nearest import nearest

_GIVEN_WORDS = 3
# Upper case would merge words that differ, such as maße and masse.
_fold = WordTokenizer().normalize


class EvaluatedModel:
    """A model under test. Case is folded, and a word's commonest variant stands for all of them."""

    def __init__(self, vectors: VectorSet, settings: EvalSettings, threads: int | None) -> None:
        self._vectors, self._settings, self._threads = vectors, settings, threads
        self.composes = can_compose(vectors) and not settings.skip_unknown
        # Senses are no answers, and no words of a question.
        self._top = min(settings.top, vectors.word_count)
        words = list(map(decode_word, vectors.words.encoded(self._top)))
        self._folded = list(map(_fold, words))
        note_unless_frequent(vectors, self._top)
        ids, ranks = np.flatnonzero(vectors.norms[: self._top]), frequency_ranks(vectors)
        if ranks is None:
            # Capitals sort first, though the variant with the fewest is likely the commonest.
            ranks = np.array([sum(map(str.isupper, word)) for word in words])
        ids = ids[np.argsort(ranks[ids], kind="stable")]
        self._ids = {self._folded[row]: row for row in reversed(ids.tolist())}

    def outcomes(self, test_set: TestSet) -> dict[str, Doubles]:
        """By metric, the chief one first."""
        if isinstance(test_set, AnalogySet):
            return {"accuracy": self._analogies(test_set)}
        if isinstance(test_set, SenseSet):
            return {"ari": self._senses(test_set)}
        if isinstance(test_set, SimilaritySet):
            return self._similarities(test_set)
        hits = recalled(self._vectors, test_set, self._settings, self._threads)
        return {f"recall@{self._settings.k}": hits}

    def _id(self, word: str) -> int:
        for key in self._vectors.tokenizer.keys_for(word):
            if (found := self._ids.get(_fold(key))) is not None:
                return found
        return -1

    def _table(self, items: list[tuple[str, ...]]) -> tuple[Longs, Floats, Longs]:
        """For each word of the items its id, and its place among some unit vectors; or -1.

        An unseen word has no id, but it has a place if its parts give it a vector.
        """
        words = list(dict.fromkeys(word for item in items for word in item))
        ids = np.array(list(map(self._id, words)))
        rows = np.zeros((len(words), self._vectors.dim), np.float32)
        rows[ids >= 0] = self._vectors.rows(ids[ids >= 0])
        if self.composes:
            # A word that --top leaves out is not unseen.
            absent = np.flatnonzero(ids < 0)
            found = find_words(self._vectors, [words[i] for i in absent])
            unseen = absent[found < 0]
            rows[unseen] = composed(self._vectors, [words[i].lower() for i in unseen])
        numbers = dict(zip(words, range(len(words)), strict=True))
        places = np.array([[numbers[word] for word in item] for item in items])
        has_vector = (ids >= 0) | rows.any(axis=1)
        return ids[places], unit(rows), np.where(has_vector[places], places, -1)

    def _similarities(self, test_set: SimilaritySet) -> dict[str, Doubles]:
        ids, rows, places = self._table([item[:2] for item in test_set.items])
        products = np.sum(rows[places[:, 0]] * rows[places[:, 1]], axis=1).astype(float)
        cosines = np.where((places >= 0).all(axis=1), products, np.nan)
        known = np.flatnonzero((ids >= 0).all(axis=1))
        if test_set.contexts is None or self._vectors.senses is None or not len(known):
            return {"spearman": cosines}
        from wordvec_cli.evaluation.in_context import similarities

        contexts, outcomes = [test_set.contexts[item] for item in known], {}
        for name, values in similarities(
            self._vectors, ids[known], contexts, self._threads
        ).items():
            outcomes[name] = cosines.copy()
            outcomes[name][known] = values
        return outcomes | {"global": cosines}

    def _senses(self, test_set: SenseSet) -> Doubles:
        """The number of each use's likeliest sense."""
        from wordvec_cli.evaluation.in_context import sense_chances

        self._vectors.sense_table()
        ids = np.array([self._id(use.word) for use in test_set.items])
        uses = [use.occurrence for use in test_set.items]
        _, chances = sense_chances(self._vectors, ids, uses, self._threads)
        return np.where(ids >= 0, chances.argmax(axis=1), np.nan)

    def _analogies(self, test_set: AnalogySet) -> Doubles:
        from wordvec_cli.evaluation.analogy_search import SharedTerms

        given, rows, places = self._table([(b, a, c) for a, b, c, *_ in test_set.items])
        answer_id = cache(self._id)
        answers = [set(map(answer_id, item.answers)) - {-1} for item in test_set.items]
        pending = np.flatnonzero((places >= 0).all(axis=1) & np.array(list(map(bool, answers))))
        hits = np.full(len(given), np.nan)
        hits[pending] = 0
        # The given words and their case variants are no answers. Few questions need a second look.
        k = _GIVEN_WORDS + 1
        while len(pending):
            queries = SharedTerms(rows, places[pending], self._settings.method)
            ranked, _ = nearest(self._vectors, queries, k, self._threads, self._top)
            unanswered = []
            for item, excluded, row in zip(
                pending, given[pending].tolist(), ranked.tolist(), strict=True
            ):
                words = (self._ids[self._folded[found]] for found in row if found >= 0)
                guess = next((word for word in words if word not in excluded), None)
                hits[item] = guess in answers[item]
                if guess is None and len(row) == k and row[-1] >= 0:
                    unanswered.append(item)
            pending, k = np.array(unanswered, np.int64), 4 * k
        return hits
