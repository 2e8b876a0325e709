"""The options of training a classifier, and of reading its labels."""

from dataclasses import dataclass
from typing import Annotated, TypedDict

from wordvec_cli.core.parameters import ngram_lengths
from wordvec_cli.options.common import DEFAULT_SEED, Seed
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import BaseSettings


@dataclass(frozen=True)
class ClassifierSettings(BaseSettings):
    """None leaves a choice to the data."""

    cost: float | None = None
    epochs: int | None = None
    dim: int | None = None
    subwords: str | None = None
    balanced: bool = False
    keep_case: bool = False
    seed: int = DEFAULT_SEED

    def unused(self) -> dict[str, str]:
        return {} if self.dim is None else {"cost": "the narrow rows of --dim"}

    def check(self) -> None:
        ngram_lengths(self.subwords or "none")


class ClassifierOptions(TypedDict, total=False):
    cost: Annotated[
        float,
        Option(
            "Lower to trust each line less.", 1e-6, 1e6, metavar="C", default="by held-out lines"
        ),
    ]
    epochs: Annotated[
        int, Option("Passes over the lines, from 2.", 2, 10_000, default="by the data")
    ]
    dim: Annotated[
        int,
        Option(
            "Give a feature N numbers, rounded up to 16s, and not one for each label.",
            1,
            2048,
            default="128 if the labels are too many",
        ),
    ]
    subwords: Annotated[
        str,
        Option(
            "The character n-grams.", metavar="MIN-MAX|none", default="2-5; none for a large text"
        ),
    ]
    balanced: Annotated[bool, Option("Take all labels to be equally likely, however rare.")]
    keep_case: Annotated[bool, Option("Tell capitals from small letters.")]
    seed: Seed


class LabelOptions(TypedDict, total=False):
    label_column: Annotated[str | int, Option("The column of a table's labels.", metavar="NAME")]
    label_separator: Annotated[
        str,
        Option("What parts several labels in a cell.", metavar="TEXT|none", default="by content"),
    ]
