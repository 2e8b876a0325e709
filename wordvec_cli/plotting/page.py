"""A scene as one HTML file that needs nothing else."""

import html
import json
from importlib.resources import files
from string import Template

from wordvec_cli.plotting.scene import Scene
from wordvec_cli.plotting.settings import PALETTE
from wordvec_cli.streams.terminal import printable


def render_page(scene: Scene) -> bytes:
    places = scene.places.astype(float) - (scene.places.min(axis=0) + scene.places.max(axis=0)) / 2
    places /= max(abs(places).max(), 1e-30)
    data = {
        "words": list(map(printable, scene.words)),
        "x": places[:, 0].round(6).tolist(),
        "y": places[:, 1].round(6).tolist(),
        "groups": {"cluster": scene.clusters.tolist(), "file": scene.files.tolist()},
        "fileNames": list(map(printable, scene.file_names)),
        "color": scene.color,
        "palette": PALETTE,
        "arrows": scene.arrows,
        "neighbors": scene.neighbors.tolist(),
        "closeness": scene.closeness.astype(float).round(3).tolist(),
        "measure": "distance" if scene.method is None else "cosine",
    }
    folder = files(__package__)
    page = Template((folder / "page.html").read_text("utf-8")).substitute(
        title=html.escape(printable(scene.title)),
        # Inside a script element, only a `<` can end it or change how it is read.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=(folder / "page.js").read_text("utf-8"),
    )
    return page.encode()
