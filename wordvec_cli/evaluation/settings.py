"""The settings that change a score."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypedDict

from wordvec_cli.options.common import DEFAULT_SEED, Seed
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import BaseSettings
from wordvec_cli.queries.questions import Method


@dataclass(frozen=True)
class EvalSettings(BaseSettings):
    """The defaults are gensim's, so that scores compare with most published ones."""

    top: int = 300_000
    method: Method = "add"
    k: int = 10
    context: bool = False
    seed: int = DEFAULT_SEED
    skip_unknown: bool = False


_option = partial(Option, of={"": EvalSettings})


class EvalOptions(TypedDict, total=False):
    top: Annotated[int, _option("Use only the first N words.", 1)]
    method: Annotated[Method, _option("For analogies: 3CosAdd or 3CosMul.")]
    skip_unknown: Annotated[bool, _option("Skip unseen words, even if subwords can compose them.")]
    k: Annotated[
        int,
        Option("Score the first N answers.", 1, default="10 for baskets; 3 or 5 for a classifier"),
    ]
    context: Annotated[bool, _option("For baskets: rank by the model's probability.")]
    seed: Seed
