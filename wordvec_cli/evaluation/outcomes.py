"""What a model makes of each item of a test set. NaN marks an item that it does not cover."""

import numpy as np

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.core.search import Cosine, nearest
from wordvec_cli.core.vectors import Vectors, unit
from wordvec_cli.core.vocabulary import decode_word
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.rules import Rules
from wordvec_cli.evaluation.sets import AnalogySet, BasketSet, SimilaritySet, TestSet
from wordvec_cli.text.spelling import Spelling

_AS_TYPED = Spelling(keep_case=True)
_GIVEN_WORDS = 3
_LEAST_KNOWN_SHARE = 0.5


class Subject:
    """A model under test. Case is folded, and a word's earliest variant stands for all of them."""

    def __init__(self, vectors: Vectors, rules: Rules, threads: int | None) -> None:
        self._vectors, self._rules, self._threads = vectors, rules, threads
        self._folded = [decode_word(word).upper() for word in vectors.words.encoded(rules.top)]
        self._ids = dict(
            zip(reversed(self._folded), reversed(range(len(self._folded))), strict=True)
        )

    def outcomes(self, test_set: TestSet) -> Doubles:
        if isinstance(test_set, AnalogySet):
            return self._analogies(test_set)
        if isinstance(test_set, SimilaritySet):
            return self._cosines(test_set)
        return self._baskets(test_set)

    def _id(self, word: str) -> int:
        found = self._ids.get(word.upper())
        return self._ids.get(_AS_TYPED.normalize(word).upper(), -1) if found is None else found

    def _cosines(self, test_set: SimilaritySet) -> Doubles:
        ids = np.array([(self._id(first), self._id(second)) for first, second, _ in test_set.items])
        covered = (ids >= 0).all(axis=1)
        first, second = (unit(self._vectors.rows(side)) for side in ids[covered].T)
        cosines = np.full(len(ids), np.nan)
        cosines[covered] = np.sum(first * second, axis=1)
        return cosines

    def _analogies(self, test_set: AnalogySet) -> Doubles:
        from wordvec_cli.evaluation.analogy_search import SharedTerms

        given = np.array([[self._id(word) for word in (b, a, c)] for a, b, c, *_ in test_set.items])
        answers = [set(map(self._id, item.answers)) - {-1} for item in test_set.items]
        pending = np.flatnonzero((given >= 0).all(axis=1) & np.array(list(map(bool, answers))))
        hits = np.full(len(given), np.nan)
        hits[pending] = 0
        # The given words and their case variants are no answers. Few questions need a second look.
        k = _GIVEN_WORDS + 1
        while len(pending):
            queries = SharedTerms(self._vectors, given[pending], self._rules.method)
            ranked, _ = nearest(self._vectors, queries, k, self._rules.top, self._threads)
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

    def _baskets(self, test_set: BasketSet) -> Doubles:
        """Hide each basket's last item, and look for it near the mean of the others."""
        vectors, rules = self._vectors, self._rules
        pool = vectors.contexts() if rules.context else vectors
        items = {item for basket in test_set.items for item in basket}
        rows = {item: vectors.words.find(item) for item in items}
        pooled = {item: pool.words.find(item) for item in items}
        known = [rows[item] is not None for basket in test_set.items for item in basket]
        if test_set.is_guess and np.mean(known) < _LEAST_KNOWN_SHARE:
            raise WvError(
                f"{test_set.name}: no test set is recognised; expected lines of four words, of two "
                "words and a score, or of the vectors' items; --kind says what a file is"
            )
        hits = np.full(len(test_set.items), np.nan)
        asked, directions = [], []
        for number, (*shown, hidden) in enumerate(map(dict.fromkeys, test_set.items)):
            ids = [row for item in shown if (row := rows[item]) is not None]
            if ids and (wanted := pooled[hidden]) is not None and wanted < rules.top:
                asked.append((number, wanted, {pooled[item] for item in shown}))
                directions.append(unit(vectors.rows(np.array(ids))).sum(axis=0))
        if asked:
            spare = max(len(shown) for _, _, shown in asked)
            queries = Cosine(unit(np.array(directions)))
            ranked, _ = nearest(pool, queries, rules.k + spare, rules.top, self._threads)
            for (number, wanted, excluded), row in zip(asked, ranked, strict=True):
                hits[number] = wanted in [i for i in row.tolist() if i not in excluded][: rules.k]
        return hits
