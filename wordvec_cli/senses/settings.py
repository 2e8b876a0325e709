"""The options of inducing senses."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from wordvec_cli.core.parameters import WIDEST_WINDOW
from wordvec_cli.core.senses import MOST_SENSES
from wordvec_cli.options.common import DEFAULT_SEED, Seed
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import BaseSettings
from wordvec_cli.text.options import TextOptions

Method = Literal["fcse1", "fcse2"]


@dataclass(frozen=True)
class SenseSettings(BaseSettings):
    method: Method = "fcse1"
    eps_under: float = 0.1
    eps_upper: float = 0.05
    gamma: float = 1.0
    eps_derived: float = 0.1
    plain: bool = False
    merge: float = 0.42
    min_share: float = 0.03
    max_words: int = 10_000
    max_senses: int = 8
    min_count: int = 100
    window: int = 10
    epochs: int = 3
    seed: int = DEFAULT_SEED

    def unused(self) -> dict[str, str]:
        others = ("gamma", "eps_derived") if self.method == "fcse1" else ("eps_under",)
        reasons = dict.fromkeys(others, f"--method {self.method}")
        return reasons | ({"merge": "--plain"} if self.plain else {})


_option = partial(Option, of={"": SenseSettings})


class SenseOptions(TextOptions, total=False):
    method: Annotated[Method, _option("A threshold, or a Polya urn.")]
    eps_under: Annotated[float, _option("fcse1: a lower cosine makes a new sense.", -1, 1)]
    eps_upper: Annotated[
        float, _option("The gap that ends an occurrence's senses; 0 gives it one.", 0, 1)
    ]
    gamma: Annotated[float, _option("fcse2: the weight of a new sense.", 1e-9, 1e9)]
    eps_derived: Annotated[float, _option("fcse2: the weight of derived senses.", 0, 1)]
    plain: Annotated[bool, _option("One pass over unweighted contexts, with no merging.")]
    merge: Annotated[float, _option("Join senses with a higher cosine.", -1, 1)]
    min_share: Annotated[float, _option("Drop a word's rarer senses.", 0, 0.5, metavar="SHARE")]
    max_words: Annotated[int, _option("Split only the N most frequent words.", 1)]
    max_senses: Annotated[int, _option("For one word.", 2, MOST_SENSES)]
    min_count: Annotated[int, _option("Split no rarer word.", 2)]
    window: Annotated[int, _option("Context words on each side.", 1, WIDEST_WINDOW)]
    epochs: Annotated[int, _option("Passes that train the senses' vectors.", 1, 1_000_000)]
    seed: Seed
