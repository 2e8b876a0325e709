"""Texts and their partners, such as translations. Each must find its own among all of them."""

import numpy as np

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.sets import ItemSet, SetFile
from wordvec_cli.formats.dictionary import parse_dictionary
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.topk.scoring import Cosine


class MatchingSet(ItemSet[tuple[str, str]]):
    kind = "matching"
    folds_case = False

    def outcomes(self, model: EvaluatedModel) -> dict[str, Doubles]:
        """A text that is listed with several partners may find any of them."""
        sides = [list(dict.fromkeys(side)) for side in zip(*self.items, strict=True)]
        rows, pairs, found = list(map(model.lines, sides)), set(self.items), []
        for own in (0, 1):
            best = nearest(VectorSet.numbered(rows[1 - own]), Cosine(rows[own]), 1, model.threads)
            answers = zip(sides[own], rows[own].any(axis=1), best[0][:, 0].tolist(), strict=True)
            found.append(
                {text: sides[1 - own][row] for text, known, row in answers if known and row >= 0}
            )
        ahead = [(first, found[0].get(first)) in pairs for first, _ in self.items]
        back = [(found[1].get(second), second) in pairs for _, second in self.items]
        return {"P@1": np.array(ahead, float), "P@1 backwards": np.array(back, float)}

    def conditions(self, model: EvaluatedModel, has_other_metrics: bool) -> str:
        return model.pooling


def read(file: SetFile) -> MatchingSet | None:
    """Only when it is asked for: the same file may be meant for translation."""
    if not file.is_certain:
        return None
    pairs = [pair for pair in parse_dictionary(file.lines, file.name, file.dialect) if pair[1]]
    return MatchingSet(file.name, pairs) if pairs else None
