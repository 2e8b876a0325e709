"""The options of a picture."""

from dataclasses import dataclass
from typing import Annotated, Literal, TypedDict

from wordvec_cli.formats.names import checked_suffix
from wordvec_cli.options.common import DEFAULT_SEED, FileOrItems, Seed
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import BaseSettings
from wordvec_cli.streams.inputs import PathLike

PictureFormat = Literal["html", "svg", "png"]
_PICTURES: dict[str, PictureFormat] = {"html": "html", "htm": "html", "svg": "svg", "png": "png"}

PALETTE = (
    *("#1f6fb2", "#d9730d", "#2e8b57", "#c8313b", "#7d55b5", "#8c5a44"),
    *("#c94f9e", "#5f6b76", "#8a8a12", "#12919e", "#27408b", "#a6761d"),
)
"""Dark enough for text on white."""


@dataclass(frozen=True)
class PlotSettings(BaseSettings):
    """None leaves a field to the format, or to the words."""

    to: PictureFormat = "html"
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


class PlotOptions(TypedDict, total=False):
    to: Annotated[PictureFormat, Option("", default="by the name of -o, or html")]
    top: Annotated[int, Option("Draw the first N words.", 1, default="2000; svg and png 300")]
    words: Annotated[FileOrItems, Option("Draw the words of a list.")]
    arrows: Annotated[FileOrItems, Option("Draw an arrow for each line of two words.")]
    method: Annotated[
        Literal["pca", "tsne"], Option("", default="tsne; pca with --arrows, or under 50 words")
    ]
    color: Annotated[Literal["cluster", "file"], Option("", default="file, if there are several")]
    clusters: Annotated[int, Option("How many.", 1, 1000, default="up to 12")]
    seed: Seed


def picture_for(path: PathLike | None, to: PictureFormat | None = None) -> PictureFormat:
    """The kind `to`, which a file's name must not contradict; or else the one that it asks for."""
    fitting = [suffix for suffix, kind in _PICTURES.items() if to in (None, kind)]
    suffix = checked_suffix(path, f"--to {to}" if to else "a picture", fitting)
    return to or _PICTURES[suffix or "html"]
