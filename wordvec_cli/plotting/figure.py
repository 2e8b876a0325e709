"""A scene as SVG or PNG, for print."""

import io
import warnings
from collections.abc import Iterator

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from wordvec_cli import progress
from wordvec_cli.core.arrays import Doubles
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.plotting.fonts import fonts_for
from wordvec_cli.plotting.scene import Scene
from wordvec_cli.plotting.settings import PALETTE, PictureFormat
from wordvec_cli.streams.terminal import printable

# Sizes are in points.
_WIDTH, _HEIGHT, _MARGIN, _LEGEND_HEIGHT = 648, 468, 30, 20
_GAP = 2.5
_DOTS_PER_INCH = 200
_SHAFT_POINTS, _MOST_AVOIDED_ARROWS = 40, 100
_MOST_LABELS_TRIED = 3000
_MOST_UNWRITABLE_SHARE = 0.02
_NOT_IN_XML = {0xFFFE: "\\ufffe", 0xFFFF: "\\uffff"}
_STYLE = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "wv"}


def render_figure(scene: Scene, to: PictureFormat) -> bytes:
    """This changes matplotlib's settings, so it belongs inside `default_matplotlib`."""
    words = list(map(_label, scene.words[:_MOST_LABELS_TRIED]))
    names = list(map(_label, scene.file_names)) if scene.color == "file" else []
    families, missing = fonts_for([*words, *names])
    unwritable = [word for word in words if missing & set(word)]
    if unwritable:
        message = (
            f"no installed font can write {quoted(unwritable[0])}; install Noto Sans for its "
            "script (for Chinese, Noto Sans CJK: apt install fonts-noto-cjk)"
        )
        # An SVG holds text, for which the viewer may yet find a font.
        if to == "png" and len(unwritable) > _MOST_UNWRITABLE_SHARE * len(words):
            raise WvError(message)
        progress.note(message)
        words = [word if to == "svg" or not missing & set(word) else "" for word in words]

    matplotlib.rcParams.update(_STYLE | {"font.family": [*families, "sans-serif"]})
    picture = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # About the glyphs that were just reported.
        metadata = {"Date": None, "Creator": None} if to == "svg" else {"Software": None}
        _draw(scene, words, names).savefig(
            picture, format=to, dpi=_DOTS_PER_INCH, metadata=metadata
        )
    return picture.getvalue()


def _label(text: str) -> str:
    return printable(text).translate(_NOT_IN_XML)


def _draw(scene: Scene, words: list[str], legend: list[str]) -> Figure:
    low, extent = scene.places.min(axis=0), np.maximum(np.ptp(scene.places, axis=0), 1e-30)
    room = np.array([_WIDTH, _HEIGHT]) - 2 * _MARGIN
    # Distances mean nothing in t-SNE but near by, so it may be stretched to fill the page.
    scale = room / extent if scene.method == "tsne" else (room / extent).min()
    points = (scene.places - low) * scale + _MARGIN
    width, height = np.maximum(extent * scale + 2 * _MARGIN, [_WIDTH / 2, _HEIGHT / 3])
    points += ([width, height] - points.max(axis=0) - _MARGIN) / 2
    full_height = height + _LEGEND_HEIGHT * bool(legend)
    figure = Figure(figsize=(width / 72, full_height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, full_height))
    axes.set_axis_off()

    groups = scene.files if scene.color == "file" else scene.clusters
    colors = np.array(PALETTE)[groups % len(PALETTE)]
    is_sparse = len(points) <= 100
    area = 16 if is_sparse else 6 if len(points) <= 1000 else 3
    axes.scatter(
        points[:, 0], points[:, 1], s=area, c=colors, linewidths=0, alpha=1 if is_sparse else 0.5
    )
    style = {"arrowstyle": "-|>", "color": "#555", "linewidth": 0.8, "shrinkA": 3, "shrinkB": 3}
    for tail, head in scene.arrows:
        axes.annotate("", points[head], points[tail], arrowprops=style)
    size = 11 if is_sparse else 8
    labelled = 0
    shafts = [np.linspace(points[tail], points[head], _SHAFT_POINTS) for tail, head in scene.arrows]
    for word, x, y in _place_labels(words, points, shafts, size, (width, height)):
        axes.text(x, y, words[word], size=size, color=colors[word], ha="center", va="center")
        labelled += 1
    if labelled < len(points):
        progress.note(f"{labelled:,} of {len(points):,} words have room for a label")
    if legend:
        marks = [
            axes.scatter([], [], c=PALETTE[file % len(PALETTE)]) for file in range(len(legend))
        ]
        axes.legend(marks, legend, loc="upper center", ncols=len(legend), frameon=False)
    return figure


def _place_labels(
    words: list[str], points: Doubles, shafts: list[Doubles], size: float, page: tuple[float, float]
) -> Iterator[tuple[int, float, float]]:
    """The centre of each label that finds room beside its point. Earlier words choose first."""
    font = FontProperties(size=size)
    sides = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
    marks = np.vstack([points[: len(words)], *shafts[:_MOST_AVOIDED_ARROWS]])
    centres, halves = np.empty((0, 2)), np.empty((0, 2))
    for number, word in enumerate(words):
        if not word:
            continue
        length = text_to_path.get_text_width_height_descent(word, font, ismath=False)[0]
        half = np.array([length / 2 + 1, 0.6 * size])
        spots = points[number] + sides * (half + _GAP / np.abs(sides).sum(axis=1, keepdims=True))
        is_free = ((spots >= half) & (spots + half <= page)).all(axis=1)
        is_free &= ~(np.abs(spots[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
        if is_free.any():
            hidden = (np.abs(spots[:, None] - marks) < half).all(axis=2).sum(axis=1)
            spot = spots[np.argmin(np.where(is_free, hidden, np.inf))]
            centres, halves = np.vstack([centres, spot]), np.vstack([halves, half])
            yield number, spot[0], spot[1]
