"""What the test sets of translation share."""

from abc import abstractmethod

import numpy as np

from wordvec_cli.alignment.translation import Translator
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.scores import Score, set_digest
from wordvec_cli.evaluation.sets import TestSet
from wordvec_cli.evaluation.settings import EvalSettings

type Pairs = list[tuple[str, str]]


class TranslationSet(TestSet[tuple[str, str]]):
    @abstractmethod
    def translation_score(self, translator: Translator, model: EvaluatedModel) -> Score: ...

    def score(self, model: EvaluatedModel, other: EvaluatedModel | None) -> Score:
        assert model.translator is not None
        return self.translation_score(model.translator, model)


def signature(
    metric: str, pairs: Pairs, translator: Translator, settings: EvalSettings, *more: str
) -> str:
    fields = f"set:{set_digest(pairs)}", f"retrieval:{translator.retrieval}"
    return "|".join(
        [metric, *fields, f"among:{_among(translator)}", *more, f"seed:{settings.seed}"]
    )


def _among(translator: Translator) -> str:
    among = translator.among
    if isinstance(among, np.ndarray):
        return f"list-{set_digest(sorted(translator.target.words.take(among)))}"
    return "all" if among is None else str(among)
