"""Drawing words."""

import html
from dataclasses import dataclass
from typing import Unpack

from wordvec_cli import progress
from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import as_wv_errors, public
from wordvec_cli.api.rows import as_file
from wordvec_cli.api.vectors import Vectors
from wordvec_cli.errors import UsageError
from wordvec_cli.options.common import Output, RowLabels, Threads
from wordvec_cli.plotting.settings import PictureFormat, PlotOptions, PlotSettings, picture_for
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.streams.outputs import open_output, optional_output


@dataclass(frozen=True, repr=False)
class Picture:
    """The bytes of a page or a figure. A notebook shows it."""

    format: PictureFormat
    data: bytes

    def __repr__(self) -> str:
        return f"<Picture: {self.format}, {progress.byte_size(len(self.data))}>"

    def save(self, path: PathLike) -> None:
        """Write it as it is. For another format, give `plot` that `to` or `output`."""
        if picture_for(path) != self.format:
            raise UsageError(f"this picture is {self.format}; use plot(..., output={str(path)!r})")
        with as_wv_errors(), open_output(path, binary=True) as output:
            output.write(self.data)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str | bytes]:
        if self.format == "png":
            return {"image/png": self.data}
        if self.format == "svg":
            return {"image/svg+xml": self.data.decode()}
        # A frame keeps the page's script and styles apart from the notebook's.
        page = html.escape(self.data.decode())
        frame = 'sandbox="allow-scripts" style="width:100%;height:600px;border:0"'
        return {"text/html": f'<iframe {frame} srcdoc="{page}"></iframe>'}


@public
def plot(
    *vectors: Vectors | PathLike,
    output: Output = None,
    labels: RowLabels = None,
    threads: Threads = None,
    **options: Unpack[PlotOptions],
) -> Picture:
    """Draw the words of vectors that share a space: a page to explore, or a figure to print."""
    from wordvec_cli.plotting.plot import plot as draw

    if not vectors:
        raise UsageError("plot needs some vectors")
    if labels is not None and len(vectors) > 1:
        raise UsageError("--labels names the rows of one file; `wv convert` stores them in a .wv")
    words, arrows = as_file(options.get("words"), "words"), as_file(options.get("arrows"), "arrows")
    to = picture_for(output, options.get("to"))
    settings = PlotSettings.of({**options, "to": to, "words": words, "arrows": arrows})
    sources = input_paths(*vectors, words, arrows, labels)
    with optional_output(output, binary=True, sources=sources) as destination:
        data = draw([parts_of(one, labels) for one in vectors], settings, threads)
        if destination:
            destination.write(data)
    return Picture(to, data)
