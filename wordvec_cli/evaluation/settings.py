"""The settings that change a score."""

from dataclasses import dataclass

from wordvec_cli.core.parameters import DEFAULT_SEED
from wordvec_cli.queries.questions import Method


@dataclass(frozen=True)
class EvalSettings:
    """The defaults are gensim's, so that scores compare with most published ones."""

    top: int = 300_000
    """Only this many of the first words count, as questions and as answers."""
    method: Method = "add"
    k: int = 10
    """For baskets, how many recommendations are made."""
    context: bool = False
    """For baskets, whether to recommend what the model finds likeliest."""
    seed: int = DEFAULT_SEED
    skip_unknown: bool = False
    """Skip items with unseen words, even where n-grams or pieces could compose them."""
