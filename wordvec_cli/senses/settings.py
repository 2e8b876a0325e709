"""The options of inducing senses."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

from wordvec_cli.core.parameters import (
    DEFAULT_SEED,
    WIDEST_WINDOW,
    check_choices,
    check_ranges,
    option_name,
)
from wordvec_cli.core.senses import MOST_SENSES
from wordvec_cli.errors import UsageError

Method = Literal["fcse1", "fcse2"]

_OWN_DEFAULTS: dict[str, dict[str, Any]] = {
    "fcse1": {"eps_under": 0.1},
    "fcse2": {"gamma": 1.0, "eps_derived": 0.1},
}
_RANGES = {
    "eps_under": (-1, 1),
    "eps_upper": (0, 1),
    "gamma": (1e-9, 1e9),
    "eps_derived": (0, 1),
    "merge": (-1, 1),
    "min_share": (0, 0.5),
    "max_words": (1, math.inf),
    "max_senses": (2, MOST_SENSES),
    "min_count": (2, math.inf),
    "window": (1, WIDEST_WINDOW),
    "epochs": (1, 1_000_000),
}


@dataclass(frozen=True)
class SenseSettings:
    """None takes a default."""

    method: Method = "fcse1"
    eps_under: float | None = None
    eps_upper: float = 0.05
    gamma: float | None = None
    eps_derived: float | None = None
    plain: bool = False
    """One online pass over unweighted contexts, with no merging."""
    merge: float | None = None
    min_share: float = 0.03
    max_words: int = 10_000
    max_senses: int = 8
    min_count: int = 100
    window: int = 10
    epochs: int = 3
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        check_choices(self, {"method": Method})
        check_ranges(self, _RANGES)
        for method, names in _OWN_DEFAULTS.items():
            for name in names:
                if method != self.method and getattr(self, name) is not None:
                    raise UsageError(
                        f"{option_name(name)} does not apply to --method {self.method}"
                    )
        if self.plain and self.merge is not None:
            raise UsageError("--merge does not apply to --plain")

    def with_defaults(self) -> Self:
        defaults: dict[str, Any] = _OWN_DEFAULTS[self.method] | (
            {} if self.plain else {"merge": 0.42}
        )
        return replace(self, **{k: v for k, v in defaults.items() if getattr(self, k) is None})

    def recorded(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}
