"""The options of `distill`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypedDict

from wordvec_cli.options.common import DEFAULT_SEED, Seed
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import BaseSettings
from wordvec_cli.streams.inputs import PathLike

MOST_DEFAULT_DIMENSIONS = 512


@dataclass(frozen=True)
class DistillSettings(BaseSettings):
    dim: int | None = None
    budget: int = 3_000_000
    prompt: str | None = None
    seed: int = DEFAULT_SEED


_option = partial(Option, of={"": DistillSettings})


class DistillOptions(TypedDict, total=False):
    dim: Annotated[
        int, Option("Dimensions.", 2, default=f"the teacher's, up to {MOST_DEFAULT_DIMENSIONS}")
    ]
    budget: Annotated[
        int, _option("Ask the teacher about this much of the text at most.", 100, metavar="TOKENS")
    ]
    prompt: Annotated[
        str,
        Option("What the teacher wants before each text.", metavar="TEXT", default="its own"),
    ]
    checkpoint: Annotated[
        PathLike,
        Option(
            "Keep the teacher's answers here until the end.",
            metavar="DIR",
            default="~/.cache/wv/answers",
        ),
    ]
    seed: Seed
