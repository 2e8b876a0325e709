"""The options of training: which apply to which model, and what they default to."""

import math
import re
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

from wordvec_cli.core.parameters import (
    DEFAULT_SEED,
    LONGEST_NGRAM,
    WIDEST_WINDOW,
    Window,
    check_choices,
    check_ranges,
    option_name,
)
from wordvec_cli.counting.settings import DEFAULT_MEMORY, CountSettings
from wordvec_cli.errors import UsageError

Model = Literal["skipgram", "cbow", "glove", "ppmi", "lsa"]
Loss = Literal["negative", "softmax", "nce"]
Emit = Literal["word", "context", "sum", "blend"]
Preset = Literal["fast", "best"]
Weighting = Literal["harmonic", "flat", "log-entropy", "tfidf"]

COUNT_MODELS = ("glove", "ppmi", "lsa")
_PREDICTIVE = ("skipgram", "cbow")
_WINDOW_WEIGHTINGS = ("harmonic", "flat")
_MODELS_THAT_TAKE = {
    **dict.fromkeys(("loss", "negatives", "sample", "noise_exponent"), _PREDICTIVE),
    **dict.fromkeys(("subwords", "preset", "freeze"), _PREDICTIVE),
    "position_weights": ("cbow",),
    **dict.fromkeys(("epochs", "lr"), (*_PREDICTIVE, "glove")),
    **dict.fromkeys(("shift", "smoothing"), ("ppmi",)),
    **dict.fromkeys(("weighting", "memory"), COUNT_MODELS),
    "window": (*_PREDICTIVE, "glove", "ppmi"),
    "x_max": ("glove",),
    "singular_exponent": ("ppmi", "lsa"),
}
_NEUTRAL = {"subwords": "none", "word_weight": 1}

_RANGES: dict[str, tuple[float, float]] = {
    "dim": (1, 100_000),
    "window": (1, WIDEST_WINDOW),
    "negatives": (1, 10_000),
    "epochs": (1, 1_000_000),
    "lr": (1e-12, 1e12),
    "min_count": (1, math.inf),
    "sample": (0, 1),
    "noise_exponent": (-5, 5),
    "word_weight": (1, 1e6),
    "x_max": (1e-12, 1e18),
    "shift": (1e-12, 1e12),
    "smoothing": (0, 1),
    "singular_exponent": (0, 2),
    "seed": (0, 2**63 - 1),
}


@dataclass(frozen=True)
class Settings:
    """What to train. None takes a default, which may depend on the model and the corpus."""

    model: Model | None = None
    preset: Preset | None = None
    loss: Loss | None = None
    dim: int | None = None
    window: Window | None = None
    negatives: int | None = None
    epochs: int | None = None
    lr: float | None = None
    min_count: int | None = None
    sample: float | None = None
    noise_exponent: float | None = None
    subwords: str | None = None
    """The lengths of the character n-grams, such as "3-6"; or "none"."""
    word_weight: float | None = None
    """How many n-grams a word's own row counts as."""
    position_weights: bool | None = None
    x_max: float | None = None
    shift: float | None = None
    smoothing: float | None = None
    singular_exponent: float | None = None
    weighting: Weighting | None = None
    emit: Emit | None = None
    memory: int | None = None
    freeze: bool | None = None
    """Hold still the words of the vectors that training starts from."""
    pairs: bool = False
    """The input lists (word, context) pairs."""
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        choices = {"model": Model, "preset": Preset, "loss": Loss, "emit": Emit}
        check_choices(self, choices | {"weighting": Weighting})
        check_ranges(self, _RANGES)
        if self.ngram_lengths() and self.emit not in (None, "word", "blend"):
            raise UsageError(
                f"--emit {self.emit} does not apply to --subwords, which compose words"
            )
        if self.emit == "blend" and self.model in COUNT_MODELS:
            raise UsageError(f"--emit blend does not apply to --model {self.model}")
        if self.pairs and self.model == "cbow":
            raise UsageError("--pairs does not apply to --model cbow, which needs whole windows")
        if self.weighting and (self.weighting in _WINDOW_WEIGHTINGS) == (self.model == "lsa"):
            raise UsageError(
                f"--weighting {self.weighting} does not apply to --model {self.chosen_model}"
            )
        for name, reason in self._inapplicable().items():
            if getattr(self, name) is not None:
                raise UsageError(f"{option_name(name)} does not apply to {reason}")

    def _inapplicable(self) -> dict[str, str]:
        """The options that mean nothing beside the others, each with the reason."""
        model = self.chosen_model
        reasons = {
            name: f"--model {model}"
            for name, models in _MODELS_THAT_TAKE.items()
            if model not in models
        }
        if self.loss == "softmax":
            reasons |= dict.fromkeys(("negatives", "noise_exponent"), "--loss softmax")
        if self.pairs:
            reasons |= dict.fromkeys(("window", "sample"), "--pairs; give it to `wv pairs`")
            reasons |= dict.fromkeys(("preset", "position_weights"), "--pairs")
        if self.subwords == "none" or not (self.subwords or self.preset == "best"):
            reasons["word_weight"] = "a model without --subwords"
        if self.window == "line":
            reasons["position_weights"] = "--window line, in which order does not matter"
        return reasons

    @property
    def chosen_model(self) -> Model:
        return self.model or ("skipgram" if self.pairs else "cbow")

    def ngram_lengths(self) -> tuple[int, int] | None:
        if self.subwords in (None, "none"):
            return None
        match = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", str(self.subwords))
        if not (match and 1 <= int(match[1]) <= int(match[2] or match[1]) <= LONGEST_NGRAM):
            raise UsageError(
                f"--subwords must be `none`, or lengths from 1 to {LONGEST_NGRAM} such as 3-6"
            )
        return int(match[1]), int(match[2] or match[1])

    def with_defaults(self, **defaults: Any) -> Self:
        """Fill in those of `defaults` that apply and were not given."""
        unset = {name for name in defaults if getattr(self, name) is None}
        return replace(self, **{name: defaults[name] for name in unset - set(self._inapplicable())})

    def counting(self) -> CountSettings:
        """How a count model counts a text for itself."""
        common: dict[str, Any] = {
            "min_count": self.min_count,
            "memory": self.memory or DEFAULT_MEMORY,
        }
        if self.model == "lsa":
            return CountSettings("pairs" if self.pairs else "documents", **common)
        common |= {"window": self.window, "weighting": self.weighting}
        return CountSettings("pairs" if self.pairs else "windows", **common)

    def without_counting(self) -> Self:
        weighting = self.weighting if self.model == "lsa" else None
        return replace(
            self, window=None, min_count=None, memory=None, pairs=False, weighting=weighting
        )

    def counting_options(self) -> list[str]:
        """Those that were given."""
        rest = self.without_counting().recorded()
        return [option_name(name) for name in self.recorded() if name not in rest]

    def recorded(self) -> dict[str, Any]:
        """The options as provenance holds them."""
        return without_neutral(asdict(self))


def without_neutral(options: dict[str, Any]) -> dict[str, Any]:
    """An option at the value that switches it off must make the same file as no option."""
    return {
        name: value
        for name, value in options.items()
        if value is not None and value is not False and value != _NEUTRAL.get(name)
    }
