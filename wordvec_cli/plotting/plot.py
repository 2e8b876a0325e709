"""From vectors to the bytes of a picture."""

from collections.abc import Sequence

from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.extras import need_extra
from wordvec_cli.plotting.isolation import default_matplotlib
from wordvec_cli.plotting.page import render_page
from wordvec_cli.plotting.scene import compose_scene
from wordvec_cli.plotting.settings import PlotSettings


def plot(files: Sequence[VectorSet], settings: PlotSettings, threads: int | None = None) -> bytes:
    if settings.to == "html":
        return render_page(compose_scene(files, settings, threads))
    need_extra("plot", f"drawing {settings.to.upper()}")
    scene = compose_scene(files, settings, threads)
    with default_matplotlib():
        from wordvec_cli.plotting.figure import render_figure

        return render_figure(scene, settings.to)
