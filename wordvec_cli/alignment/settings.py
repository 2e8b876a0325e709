"""The options of aligning two spaces."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict

from wordvec_cli.errors import UsageError
from wordvec_cli.options.common import DEFAULT_SEED, Encoding, FileOrItems, Header, Seed, Separator
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import BaseSettings
from wordvec_cli.streams.inputs import PathLike

Method = Literal["procrustes", "vecmap", "contrastive"]
Normalize = Literal["center", "none"]
Retrieval = Literal["csls", "nn", "reranked"]
RetrievalRule = Annotated[
    Retrieval | None, Option("", default="reranked if the map has learned that; else csls")
]

NEIGHBORS = 10
"""CSLS discounts a word by its mean cosine to this many of the other side."""


@dataclass(frozen=True)
class AlignSettings(BaseSettings):
    """Where the seeds come from, and what to fit to them."""

    dictionary: PathLike | None = None
    identical: bool = False
    parallel: tuple[PathLike, PathLike] | None = None
    rows: bool = False
    unsupervised: bool = False
    refine: bool = False
    method: Method | None = None
    normalize: Normalize | None = None
    encoding: str = "utf-8"
    separator: str | None = None
    header: bool | None = None
    seed: int = DEFAULT_SEED

    def check(self) -> None:
        names = ("dictionary", "identical", "parallel", "rows", "unsupervised")
        given = [f"--{name}" for name in names if getattr(self, name)]
        if not given:
            raise UsageError(
                "say where the seeds come from: --dictionary, --identical, --parallel, --rows "
                "or --unsupervised"
            )
        if len(given) > 1 and (self.rows or self.unsupervised):
            raise UsageError(f"{given[-1]} cannot be combined with {given[0]}")

    def unused(self) -> dict[str, str]:
        return (
            {}
            if self.dictionary
            else dict.fromkeys(("separator", "header"), "seeds without --dictionary")
        )

    @property
    def normalizes(self) -> bool:
        return self.normalize == "center" or (self.normalize is None and not self.rows)

    @property
    def chosen_method(self) -> Method:
        return self.method or ("contrastive" if self.normalizes else "procrustes")


class AlignOptions(TypedDict, total=False):
    dictionary: Annotated[FileOrItems, Option("Seeds: a word and its translation on each line.")]
    identical: Annotated[bool, Option("Seeds: the words and numerals that both spell alike.")]
    parallel: Annotated[
        tuple[FileOrItems, FileOrItems] | list[FileOrItems],
        Option("Seeds: two texts that match line for line.", metavar="SRC TGT"),
    ]
    rows: Annotated[bool, Option("Seeds: SOURCE and TARGET match row for row.")]
    unsupervised: Annotated[bool, Option("Use no seeds.")]
    refine: Annotated[bool, Option("Grow the seeds by self-learning.")]
    method: Annotated[Method, Option("", default="contrastive; procrustes with --normalize none")]
    normalize: Annotated[
        Normalize,
        Option("center: length one, mean zero, length one.", default="center; none for --rows"),
    ]
    separator: Separator
    header: Header
    encoding: Encoding
    seed: Seed
