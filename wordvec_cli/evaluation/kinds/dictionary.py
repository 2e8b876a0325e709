"""Words and their translations."""

import numpy as np

from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.scores import Score
from wordvec_cli.evaluation.sets import SetFile
from wordvec_cli.evaluation.translation_sets import TranslationSet, signature
from wordvec_cli.formats.dictionary import parse_dictionary
from wordvec_cli.queries.lookup import find_entries, rows_of

_DEEPEST_RANK = 100


class DictionarySet(TranslationSet):
    kind = "dictionary"

    def translation_score(self, translator: Translator, model: EvaluatedModel) -> Score:
        """As MUSE and VecMap score: by distinct source word, where any listed answer counts."""
        name, pairs, settings = self.name, self.items, model.settings
        answers: dict[str, set[int]] = {}
        spelled: dict[str, str] = {}
        target = translator.target
        targets = target.present(_target_ids(target, [translation for _, translation in pairs]))
        for (word, _), ids in zip(pairs, targets.tolist(), strict=True):
            answers.setdefault(spelled.setdefault(word.lower(), word), set()).update(
                set(ids) - {-1}
            )
        words = list(answers)
        own = find_entries(translator.source, words)
        rows = rows_of(translator.source, words, own)
        is_asked = rows.any(axis=1) & ((own >= 0) | (not settings.skip_unknown))
        asked = [place for place in np.flatnonzero(is_asked).tolist() if answers[words[place]]]
        if not asked:
            raise WvError(
                f"{name}: the vectors cover none of its {len(words):,} words; its first column "
                f"must be in {translator.source.name}, and its second in {translator.target.name}"
            )
        words = [words[place] for place in asked]
        found, _ = translator.candidates(words, rows[asked], own[asked], _DEEPEST_RANK)
        ranks = np.array(
            [
                next((rank for rank, guess in enumerate(row, 1) if guess in answers[word]), np.inf)
                for word, row in zip(words, found.tolist(), strict=True)
            ]
        )
        hits = (ranks == 1).astype(float)
        others = {
            "p@5": np.mean(ranks <= 5),
            "p@10": np.mean(ranks <= 10),
            "mrr": np.mean(1 / ranks),
        }
        return Score(
            set=name,
            kind=self.kind,
            metric="p@1",
            score=float(hits.mean()),
            covered=len(asked),
            total=len(answers),
            interval=statistics.interval(statistics.resampled_means([hits], settings.seed)[0]),
            signature=signature("p@1", pairs, translator, settings, model.unknown),
            others={metric: float(value) for metric, value in others.items()},
        )


def read(file: SetFile) -> DictionarySet:
    return DictionarySet(file.name, parse_dictionary(file.lines, file.name, file.dialect))


def _target_ids(target: VectorSet, words: list[str]) -> Longs:
    """A row for each word. As a BPE piece, it may or may not be marked as a word's start."""
    ids = find_entries(target, words)
    if not target.tokenizer.has_pieces:
        return ids[:, None]
    from wordvec_cli.text.bpe import WORD_START

    forms = [[(mark + word.lower()).encode() for word in words] for mark in ("", WORD_START)]
    return np.column_stack([ids, *map(target.words.find_all, forms)])
