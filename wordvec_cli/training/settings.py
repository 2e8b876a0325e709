"""The options of training: which apply to which model, and what they default to."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self, get_args

from wordvec_cli.core.parameters import DEFAULT_SEED, WIDEST_WINDOW, Window
from wordvec_cli.counting.settings import DEFAULT_MEMORY, Counting
from wordvec_cli.errors import UsageError

Model = Literal["skipgram", "cbow", "glove", "ppmi", "lsa"]
Loss = Literal["negative", "softmax", "nce"]
Emit = Literal["word", "context", "sum"]
Weighting = Literal["harmonic", "flat", "log-entropy", "tfidf"]

COUNT_MODELS = ("glove", "ppmi", "lsa")
_PREDICTIVE = ("skipgram", "cbow")
_WINDOW_WEIGHTINGS = ("harmonic", "flat")
_MODELS_THAT_TAKE = {
    **dict.fromkeys(("loss", "negatives", "sample", "noise_exponent"), _PREDICTIVE),
    **dict.fromkeys(("epochs", "lr"), (*_PREDICTIVE, "glove")),
    **dict.fromkeys(("shift", "smoothing"), ("ppmi",)),
    **dict.fromkeys(("weighting", "memory"), COUNT_MODELS),
    "window": (*_PREDICTIVE, "glove", "ppmi"),
    "x_max": ("glove",),
    "singular_exponent": ("ppmi", "lsa"),
}

_RANGES: dict[str, tuple[float, float]] = {
    "dim": (1, 100_000),
    "window": (1, WIDEST_WINDOW),
    "negatives": (1, 10_000),
    "epochs": (1, 1_000_000),
    "lr": (1e-12, 1e12),
    "min_count": (1, math.inf),
    "sample": (0, 1),
    "noise_exponent": (-5, 5),
    "x_max": (1e-12, 1e18),
    "shift": (1e-12, 1e12),
    "smoothing": (0, 1),
    "singular_exponent": (0, 2),
    "seed": (0, 2**63 - 1),
}


def option_name(field: str) -> str:
    return "--" + field.replace("_", "-")


@dataclass(frozen=True)
class Settings:
    """What to train. None takes a default, which may depend on the model and the corpus."""

    model: Model | None = None
    loss: Loss | None = None
    dim: int = 128
    window: Window | None = None
    negatives: int | None = None
    epochs: int | None = None
    lr: float | None = None
    min_count: int | None = None
    sample: float | None = None
    noise_exponent: float | None = None
    x_max: float | None = None
    shift: float | None = None
    smoothing: float | None = None
    singular_exponent: float | None = None
    weighting: Weighting | None = None
    emit: Emit | None = None
    memory: int | None = None
    pairs: bool = False
    """The input lists (word, context) pairs."""
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        for name, kind in {
            "model": Model,
            "loss": Loss,
            "emit": Emit,
            "weighting": Weighting,
        }.items():
            if getattr(self, name) not in (*get_args(kind), None):
                raise UsageError(f"{option_name(name)} cannot be {getattr(self, name)}")
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value not in (None, "line") and not least <= value <= most:
                raise UsageError(f"{option_name(name)} must be from {least:g} to {most:g}")
        if self.pairs and self.model == "cbow":
            raise UsageError("--pairs does not apply to --model cbow, which needs whole windows")
        if self.weighting and (self.weighting in _WINDOW_WEIGHTINGS) == (self.model == "lsa"):
            raise UsageError(
                f"--weighting {self.weighting} does not apply to --model {self.model or 'skipgram'}"
            )
        for name, reason in self._inapplicable().items():
            if getattr(self, name) is not None:
                raise UsageError(f"{option_name(name)} does not apply to {reason}")

    def _inapplicable(self) -> dict[str, str]:
        """The options that mean nothing beside the others, each with the reason."""
        model = self.model or "skipgram"
        reasons = {
            name: f"--model {model}"
            for name, models in _MODELS_THAT_TAKE.items()
            if model not in models
        }
        if self.loss == "softmax":
            reasons |= dict.fromkeys(("negatives", "noise_exponent"), "--loss softmax")
        if self.pairs:
            reasons |= dict.fromkeys(("window", "sample"), "--pairs; give it to `wv pairs`")
        return reasons

    def with_defaults(self, **defaults: Any) -> Self:
        """Fill in those of `defaults` that apply and were not given."""
        unset = {name for name in defaults if getattr(self, name) is None}
        return replace(self, **{name: defaults[name] for name in unset - set(self._inapplicable())})

    def counting(self) -> Counting:
        """How a count model counts a text for itself."""
        common: dict[str, Any] = {
            "min_count": self.min_count,
            "memory": self.memory or DEFAULT_MEMORY,
        }
        if self.model == "lsa":
            return Counting("pairs" if self.pairs else "documents", **common)
        common |= {"window": self.window, "weighting": self.weighting}
        return Counting("pairs" if self.pairs else "windows", **common)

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
        given = asdict(self).items()
        return {name: value for name, value in given if value is not None and value is not False}
