"""Skip-gram: a word predicts each word of its window, or the context that it is listed with."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from wordvec_cli.core.arrays import Doubles
from wordvec_cli.models.predictive import WindowModel

if TYPE_CHECKING:
    from wordvec_cli.text.corpus import Corpus
    from wordvec_cli.training.model import PredictiveModel
    from wordvec_cli.training.rounds import Schedule

_EXAMPLES_PER_WORD_IN_SHORT_ROUND = 10
_SHARD_PAIRS_PER_EXAMPLE = 4


@dataclass(frozen=True, kw_only=True)
class SkipGram(WindowModel):
    name = "skipgram"
    presets: ClassVar = {"fast": {"lr": 0.04}, "balanced": {}, "best": {"negatives": 15}}
    catching_up = 1 / 16

    negatives: int = 5
    lr: float = 0.03

    def unused(self) -> dict[str, str]:
        listed = dict.fromkeys(("window", "sample"), "--pairs; give it to `wv pairs`")
        return super().unused() | (listed | {"preset": "--pairs"} if self.pairs else {})

    def schedule(
        self, rows: "PredictiveModel", corpus: "Corpus", has_short_rounds: bool
    ) -> tuple["Schedule", Doubles]:
        from wordvec_cli.counting.windows import Windowing
        from wordvec_cli.training.pair_sources import SHARD_PAIRS, ListedPairs, WindowPairs
        from wordvec_cli.training.skipgram import SkipGramSchedule

        most = (
            _EXAMPLES_PER_WORD_IN_SHORT_ROUND * len(corpus.words) if has_short_rounds else math.inf
        )
        if self.pairs:
            return SkipGramSchedule(rows, ListedPairs(corpus), most), corpus.words.counts.astype(
                float
            )
        # A round is at least one shard, so short rounds over few words need small shards.
        shard_pairs = int(min(SHARD_PAIRS, _SHARD_PAIRS_PER_EXAMPLE * most))
        windowing = Windowing(corpus, self.window, self.sample, True, shard_pairs)
        return SkipGramSchedule(rows, WindowPairs(windowing), most), windowing.kept_counts
