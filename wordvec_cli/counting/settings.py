"""The options of counting a matrix."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from wordvec_cli.core.parameters import WINDOW, Window
from wordvec_cli.options.common import (
    MEMORY,
)
from wordvec_cli.options.option import AUTO, Option
from wordvec_cli.options.settings import BaseSettings
from wordvec_cli.text.options import TextOptions

Weighting = Literal["harmonic", "flat"]
Direction = Literal["symmetric", "left", "right"]

DEFAULT_MEMORY = 1 << 30
_EXACT_WINDOW = 16


@dataclass(frozen=True)
class CountSettings(BaseSettings):
    unit: Literal["windows", "pairs", "documents"] = "windows"
    window: Window = 10
    weighting: Weighting = AUTO
    direction: Direction = "symmetric"
    min_count: int | None = None
    """None leaves it to the unit, or to a given vocabulary."""
    memory: int = DEFAULT_MEMORY

    def unused(self) -> dict[str, str]:
        names = () if self.unit == "windows" else ("window", "weighting", "direction")
        return dict.fromkeys(names, f"--{self.unit}")

    def recorded(self) -> dict[str, Any]:
        """The settings that decide what a cell means."""
        settings = self.resolved(weighting="flat" if self.window == "line" else "harmonic")
        return {k: v for k, v in settings.in_effect().items() if k not in ("min_count", "memory")}


_OF = {"": CountSettings}


class CountOptions(TextOptions, total=False):
    window: Annotated[Window, replace(WINDOW, of=_OF)]
    weighting: Annotated[
        Weighting, Option("1 / distance, or 1.", default="harmonic; flat for --window line")
    ]
    direction: Annotated[Direction, Option("Where a word's contexts stand.", of=_OF)]
    min_count: Annotated[
        int, Option("Drop rarer words.", 1, default="5; none with --vocab or --pairs")
    ]
    memory: Annotated[int | str, MEMORY]


def denominator(counting: dict[str, Any]) -> int:
    """Harmonic weights are summed as whole multiples of one over this.

    Whole numbers add up exactly, so no way of cutting the corpus changes a bit of the result.
    """
    if counting.get("weighting") != "harmonic":
        return 1
    if counting["window"] in range(1, _EXACT_WINDOW + 1):
        return math.lcm(*range(1, counting["window"] + 1))
    return math.lcm(*range(1, _EXACT_WINDOW + 1)) * 1024
