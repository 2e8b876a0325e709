"""The options of a picture."""

from dataclasses import dataclass
from typing import Literal

from wordvec_cli.core.parameters import DEFAULT_SEED
from wordvec_cli.errors import UsageError
from wordvec_cli.streams.inputs import PathLike

Picture = Literal["html", "svg", "png"]

PALETTE = (
    *("#1f6fb2", "#d9730d", "#2e8b57", "#c8313b", "#7d55b5", "#8c5a44"),
    *("#c94f9e", "#5f6b76", "#8a8a12", "#12919e", "#27408b", "#a6761d"),
)
"""Dark enough for text on white."""


@dataclass(frozen=True)
class PlotSettings:
    """None takes a default."""

    to: Picture = "html"
    top: int | None = None
    words: PathLike | None = None
    arrows: PathLike | None = None
    method: Literal["pca", "tsne"] | None = None
    color: Literal["cluster", "file"] | None = None
    clusters: int | None = None
    seed: int = DEFAULT_SEED
    default_clusters = len(PALETTE)

    @property
    def default_top(self) -> int:
        return 2000 if self.to == "html" else 300


def picture_for(path: str | None) -> Picture:
    """The kind that a file's name asks for."""
    name = (path or "").lower()
    if name.endswith((".pdf", ".jpg", ".jpeg", ".eps", ".gif")):
        raise UsageError("a picture is .html, .svg or .png")
    return "svg" if name.endswith(".svg") else "png" if name.endswith(".png") else "html"
