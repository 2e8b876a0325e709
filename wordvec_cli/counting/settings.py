"""The options of counting a matrix."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from wordvec_cli.core.parameters import Window
from wordvec_cli.errors import UsageError

Weighting = Literal["harmonic", "flat"]
Direction = Literal["symmetric", "left", "right"]

DEFAULT_MEMORY = 1 << 30
_EXACT_WINDOW = 16


@dataclass(frozen=True)
class CountSettings:
    """None takes a default."""

    unit: Literal["windows", "pairs", "documents"] = "windows"
    window: Window | None = None
    weighting: Weighting | None = None
    direction: Direction | None = None
    min_count: int | None = None
    memory: int = DEFAULT_MEMORY

    def __post_init__(self) -> None:
        for name in ("window", "weighting", "direction"):
            if self.unit != "windows" and getattr(self, name) is not None:
                raise UsageError(f"--{name} does not apply to --{self.unit}")

    def recorded(self) -> dict[str, Any]:
        """The settings that decide what a cell means."""
        if self.unit != "windows":
            return {"unit": self.unit}
        window = self.window or 10
        weighting = self.weighting or ("flat" if window == "line" else "harmonic")
        direction = self.direction or "symmetric"
        return {"unit": self.unit, "window": window, "weighting": weighting, "direction": direction}


def denominator(counting: dict[str, Any]) -> int:
    """Harmonic weights are summed as whole multiples of one over this.

    Whole numbers add up exactly, so no way of cutting the corpus changes a bit of the result.
    """
    if counting.get("weighting") != "harmonic":
        return 1
    if counting["window"] in range(1, _EXACT_WINDOW + 1):
        return math.lcm(*range(1, counting["window"] + 1))
    return math.lcm(*range(1, _EXACT_WINDOW + 1)) * 1024
