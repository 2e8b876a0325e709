"""What the models share that learn by predicting the words of a window."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from wordvec_cli.core.arrays import Doubles, Longs
from wordvec_cli.core.parameters import DEFAULT_WINDOW, Window, ngram_lengths
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError
from wordvec_cli.models.base import ContextScoring, Model
from wordvec_cli.models.corpus_defaults import (
    FEWEST_EPOCHS,
    WARM_START_GAIN,
    epochs_for,
    is_natural,
    sample_for,
    thinning_for,
)
from wordvec_cli.options.option import AUTO
from wordvec_cli.training.fitted import Emit
from wordvec_cli.training.job import EpochPlan, TrainingJob
from wordvec_cli.training.losses import LOSSES

if TYPE_CHECKING:
    from wordvec_cli.text.corpus import Corpus
    from wordvec_cli.training.model import PredictiveModel
    from wordvec_cli.training.rounds import Schedule

Preset = Literal["fast", "balanced", "best"]

_EPOCH_FACTORS = {"fast": Fraction(1, 3), "balanced": Fraction(5, 6), "best": Fraction(5, 2)}
# Beyond this, most words are frequent enough to learn by themselves, and n-grams triple the memory.
_MOST_TOKENS_FOR_NGRAMS = 100_000_000


@dataclass(frozen=True, kw_only=True)
class WindowModel(Model):
    job_options = ("log", "checkpoint", "init")
    presets: ClassVar[dict[str, dict[str, Any]]]
    """What each changes, beside the epochs and the subsampling."""

    catching_up: ClassVar[float] = 0.0
    """How fast damped n-grams catch up. That helps analogies of form, and costs some similarity."""

    preset: Preset | None = None
    loss: str = "negative"
    window: Window = DEFAULT_WINDOW
    negatives: int
    epochs: int = AUTO
    lr: float
    sample: float = AUTO
    noise_exponent: float = 0.75
    subwords: str = "none"
    word_weight: float = 1
    emit: Emit = AUTO
    freeze: bool = False

    @classmethod
    def of(cls, options: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> Self:
        preset = cls.presets.get(options.get("preset", ""), {})
        if options.get("preset") in ("balanced", "best") and options.get("emit") in (
            None,
            "word",
            "blend",
        ):
            preset = preset | {"subwords": "3-6", "word_weight": 6.0}
        return super().of(options, {**preset, **(defaults or {})})

    def unused(self) -> dict[str, str]:
        reasons: dict[str, str] = {}
        if not LOSSES[self.loss].draws_noise:
            reasons |= dict.fromkeys(("negatives", "noise_exponent"), f"--loss {self.loss}")
        if self.subwords == "none":
            reasons["word_weight"] = "a model without --subwords"
        return reasons

    def check(self) -> None:
        if self.ngram_lengths() and self.emit in ("context", "sum"):
            raise UsageError(
                f"--emit {self.emit} does not apply to --subwords, which compose words"
            )

    def ngram_lengths(self) -> tuple[int, int] | None:
        return ngram_lengths(self.subwords)

    @property
    def stores_ngrams(self) -> bool:
        """Unasked, they would double the file and give every misspelt query a vector."""
        return "subwords" in self.given or self.preset == "best"

    def for_words(self, words: Vocabulary) -> Self:
        """With a preset that suits them, if that was left open."""
        model = self.resolved(preset=None)
        if self.preset is AUTO and is_natural(words):
            given = {name: getattr(self, name) for name in self.given}
            model = replace(self.of(given | {"preset": "balanced"}), min_count=self.min_count)
        is_large = words.counts.sum() > _MOST_TOKENS_FOR_NGRAMS
        if model.preset == "balanced" and is_large and not model.stores_ngrams:
            return replace(model, subwords="none", word_weight=1)
        return model

    def for_corpus(self, counts: Longs, is_warm: bool = False) -> Self:
        tokens = int(counts.sum())
        epochs, sample = epochs_for(tokens), sample_for(counts)
        if is_warm:
            epochs = max(FEWEST_EPOCHS, epochs // WARM_START_GAIN)
        elif self.preset in _EPOCH_FACTORS:
            epochs = math.ceil(epochs * _EPOCH_FACTORS[self.preset])
        if self.preset in ("balanced", "best"):
            sample = float(f"{sample / thinning_for(tokens):.0e}")
        return self.resolved(epochs=epochs, sample=sample, emit="blend" if self.preset else "word")

    @property
    def plan(self) -> EpochPlan:
        return EpochPlan(self.epochs, self.lr, self.seed)

    def new_rows(self, corpus: "Corpus") -> "PredictiveModel":
        from wordvec_cli.training.model import PredictiveModel

        sides = len(corpus.words), corpus.contexts.counts
        noise = self.negatives, self.noise_exponent
        return PredictiveModel(*sides, self.dim, self.plan, LOSSES[self.loss], *noise)

    @abstractmethod
    def schedule(
        self, rows: "PredictiveModel", corpus: "Corpus", has_short_rounds: bool
    ) -> tuple["Schedule", Doubles]:
        """With how often each word is trained, up to a factor.

        N-grams are updated, and frozen rows put back, between two rounds, which must then be short.
        """

    def fit(self, job: TrainingJob) -> VectorSet:
        from wordvec_cli.models.predictive_fit import fit_windows

        return fit_windows(self, job)

    @classmethod
    def context_scoring(cls, trained: Mapping[str, Any]) -> ContextScoring:
        loss = LOSSES.get(str(trained.get("loss")))
        is_relative = loss is not None and loss.is_relative_to_noise
        exponent = trained.get("noise_exponent", 0) * is_relative
        return ContextScoring(prior_exponent=exponent, sample=trained.get("sample", 0))
