"""A model under test, and how the words of a test set are found in it."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.frequency import frequency_ranks, note_unless_frequent
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.core.vocabulary import decode_word
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.queries.lookup import can_compose, composed, find_words
from wordvec_cli.text.lines import source_of_lines
from wordvec_cli.text.tokenizers.words import WordTokenizer

if TYPE_CHECKING:
    from wordvec_cli.alignment.translation import Translator

# Upper case would merge words that differ, such as maße and masse.
_fold = WordTokenizer(rules=1).normalize


class EvaluatedModel:
    """Case is folded, and a word's commonest variant stands for all of them."""

    def __init__(
        self,
        vectors: VectorSet,
        settings: EvalSettings,
        threads: int | None = None,
        translator: "Translator | None" = None,
    ) -> None:
        self.vectors, self.settings, self.threads = vectors, settings, threads
        self.translator = translator
        self.composes = can_compose(vectors) and not settings.skip_unknown
        self.unknown = f"unknown:{'compose' if self.composes else 'skip'}"
        """The same, as a signature says it."""
        # Senses are no answers, and no words of a question.
        self.top = min(settings.top, vectors.word_count)
        if translator is None:
            note_unless_frequent(vectors, self.top)

    @cached_property
    def _ids(self) -> dict[str, int]:
        words = list(map(decode_word, self.vectors.words.encoded(self.top)))
        ids, ranks = np.flatnonzero(self.vectors.norms[: self.top]), frequency_ranks(self.vectors)
        if ranks is None:
            # Capitals sort first, though the variant with the fewest is likely the commonest.
            ranks = np.array([sum(map(str.isupper, word)) for word in words])
        ids = ids[np.argsort(ranks[ids], kind="stable")]
        return {_fold(words[row]): row for row in reversed(ids.tolist())}

    def commonest_variant(self, row: int) -> int:
        return self._ids[_fold(self.vectors.words[row])]

    def id_of(self, word: str) -> int:
        for key in self.vectors.tokenizer.keys_for(word):
            if (found := self._ids.get(_fold(key))) is not None:
                return found
        return -1

    @property
    def pooling(self) -> str:
        """How `lines` works, as a signature says it."""
        return f"pooling:{'weights' if self.vectors.pooling else 'mean'}|{self.unknown}"

    def lines(self, texts: list[str]) -> Floats:
        """A unit vector for each raw text, or zeros if none of its words is known."""
        from wordvec_cli.queries.embedding import Embedding

        vectors = self.vectors if self.composes else replace(self.vectors, subwords=None)
        if "top" in self.settings.given:
            vectors = vectors.take(np.arange(self.top))
        # Vectors without a tokeniser get a word as it is written, or else in lower case.
        source = source_of_lines(texts, WordTokenizer(keep_case=True))
        return unit(Embedding(vectors, source, "mean", self.threads, False).whole().rows())

    def table(self, items: list[tuple[str, ...]]) -> tuple[Longs, Floats, Longs]:
        """For each word of the items its id, and its place among some unit vectors; or -1.

        An unseen word has no id, but it has a place if its parts give it a vector.
        """
        words = list(dict.fromkeys(word for item in items for word in item))
        ids = np.array(list(map(self.id_of, words)))
        rows = np.zeros((len(words), self.vectors.dim), np.float32)
        rows[ids >= 0] = self.vectors.rows(ids[ids >= 0])
        if self.composes:
            # A word that --top leaves out is not unseen.
            absent = np.flatnonzero(ids < 0)
            found = find_words(self.vectors, [words[i] for i in absent])
            unseen = absent[found < 0]
            rows[unseen] = composed(self.vectors, [words[i].lower() for i in unseen])
        numbers = dict(zip(words, range(len(words)), strict=True))
        places = np.array([[numbers[word] for word in item] for item in items])
        has_vector = (ids >= 0) | rows.any(axis=1)
        return ids[places], unit(rows), np.where(has_vector[places], places, -1)
