"""CBOW: the mean of a window predicts the word in its middle."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.models.predictive import WindowModel

if TYPE_CHECKING:
    from wordvec_cli.text.corpus import Corpus
    from wordvec_cli.training.model import PredictiveModel
    from wordvec_cli.training.rounds import Schedule

_EXAMPLES_PER_WORD_IN_SHORT_ROUND = 12
_SHARD_PAIRS_PER_EXAMPLE = 20


@dataclass(frozen=True, kw_only=True)
class Cbow(WindowModel):
    name = "cbow"
    presets: ClassVar = {
        "fast": {"negatives": 5, "lr": 0.06},
        "balanced": {"position_weights": True, "window": 10, "negatives": 10, "lr": 0.06},
        "best": {"position_weights": True, "window": 15, "negatives": 10, "lr": 0.015, "dim": 300},
    }

    negatives: int = 15
    lr: float = 0.04
    position_weights: bool = False

    def unused(self) -> dict[str, str]:
        reasons = super().unused() | {"pairs": "--model cbow, which needs whole windows"}
        if self.window == "line":
            reasons["position_weights"] = "--window line, in which order does not matter"
        return reasons

    def for_corpus(self, counts: Longs, is_warm: bool = False) -> Self:
        # Position weights leave the dimensions uneven, which the blend evens out.
        model = self.resolved(emit="blend") if self.position_weights else self
        return super(Cbow, model).for_corpus(counts, is_warm)

    def schedule(
        self, rows: "PredictiveModel", corpus: "Corpus", has_short_rounds: bool
    ) -> tuple["Schedule", Doubles]:
        from wordvec_cli.counting.windows import Windowing
        from wordvec_cli.training.cbow import CbowSchedule
        from wordvec_cli.training.pair_sources import SHARD_PAIRS

        most = (
            _EXAMPLES_PER_WORD_IN_SHORT_ROUND * len(corpus.words) if has_short_rounds else math.inf
        )
        # A round is at least one shard, so short rounds over few words need small shards.
        shard_pairs = int(min(SHARD_PAIRS, _SHARD_PAIRS_PER_EXAMPLE * most))
        windowing = Windowing(corpus, self.window, self.sample, True, shard_pairs)
        return CbowSchedule(rows, windowing, self.position_weights, most), windowing.kept_counts
