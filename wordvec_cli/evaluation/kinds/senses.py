"""Contexts of words, each labelled with the sense that the word has in it."""

from typing import NamedTuple

import numpy as np

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.evaluation import partitions
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.occurrences import Occurrence, occurrence_in
from wordvec_cli.evaluation.scores import Section
from wordvec_cli.evaluation.sets import ItemSet, SetFile, Summary
from wordvec_cli.streams.tables import Expected


class LabelledUse(NamedTuple):
    word: str
    sense: str
    occurrence: Occurrence


class SenseSet(ItemSet[LabelledUse]):
    kind = "senses"
    folds_case = False

    def outcomes(self, model: EvaluatedModel) -> dict[str, Doubles]:
        """The number of each use's likeliest sense."""
        from wordvec_cli.evaluation.in_context import sense_chances

        model.vectors.sense_table()
        ids = np.array([model.id_of(use.word) for use in self.items])
        uses = [use.occurrence for use in self.items]
        _, chances = sense_chances(model.vectors, ids, uses, model.threads)
        return {"ari": np.where(ids >= 0, chances.argmax(axis=1), np.nan)}

    def conditions(self, model: EvaluatedModel, has_other_metrics: bool) -> str:
        return "case:folded|unknown:skip"

    def summary(
        self, chief: list[Doubles], others: dict[str, Doubles], covered: Longs, seed: int
    ) -> Summary:
        """Each word counts alike, however many uses it has."""
        if len(chief) > 1:
            raise UsageError(f"--against does not apply to {self.name}, a set of labelled senses")
        members: dict[str, list[tuple[str, float]]] = {}
        for number, chosen in zip(covered.tolist(), chief[0].tolist(), strict=True):
            use = self.items[number]
            members.setdefault(use.word.lower(), []).append((use.sense, chosen))
        tables = [
            partitions.joint_counts(
                [sense for sense, _ in uses], np.array([one for _, one in uses])
            )
            for uses in members.values()
        ]
        indices = [float(partitions.adjusted_rand(table)) for table in tables]
        random = np.random.default_rng(seed)
        resampled = [partitions.adjusted_rand(partitions.resampled(one, random)) for one in tables]
        return Summary(
            [float(np.mean(indices))],
            np.mean(resampled, axis=0, keepdims=True),
            {"v-measure": float(np.mean(list(map(partitions.v_measure, tables))))},
            [
                Section(word, index, len(uses), len(uses))
                for (word, uses), index in zip(members.items(), indices, strict=True)
            ],
        )


def read(file: SetFile) -> SenseSet | None:
    """Rows of a word and its sense, with one marked cell anywhere."""

    def marked(row: list[str]) -> list[Occurrence]:
        return list(filter(None, map(occurrence_in, row)))

    table = file.table(
        Expected(lambda row: len(row) > 1 and len(marked(row)) == 1, separators="\t;,")
    )
    if table is None:
        return None
    items = []
    for number, row in table.rows(file.lines, file.name):
        labels = [cell for cell in row if occurrence_in(cell) is None]
        if len(labels) < 2 or not labels[0] or len(found := marked(row)) != 1:
            raise WvError(
                f"{file.name}, line {number}: expected a word, its sense, and a context in which "
                "<b> and </b> mark it"
            )
        items.append(LabelledUse(labels[0], labels[1], found[0]))
    return SenseSet(file.name, items)
