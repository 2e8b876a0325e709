"""Reading a file in any known format, by its content, and writing one in a named format."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from wordvec_cli.core.maps import Map
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.labels import Labels
from wordvec_cli.formats.registry import FORMATS, OWN, Format, format_for, format_named
from wordvec_cli.streams.inputs import Input, PathLike, open_input
from wordvec_cli.streams.outputs import Output, optional_output

Content = VectorSet | Matrix | Map


class DetectedFile(NamedTuple):
    """An open input from which nothing was read yet."""

    format: Format | None
    source: Input

    def read(self, labels: Labels, verify: bool = False) -> Content:
        """With `verify`, a file of wv's own is read whole and checked against its digest."""
        if self.format is None:
            raise WvError(
                f"{self.source.name}: not vectors in a format that wv knows (text must be UTF-8, "
                "with a key and numbers on each line); `wv train` makes vectors from a corpus"
            )
        if self.format is OWN:
            return OWN.code.read(self.source, labels, verify)
        return self.format.code.read(self.source, labels)


def signed_format(source: Input) -> Format | None:
    """The format whose signature the input starts with."""
    marked = (form for form in FORMATS if form.signature)
    return next(
        (one for one in marked if source.peek(len(one.signature or b"")) == one.signature), None
    )


def detect(source: Input) -> Format | None:
    """By the first bytes, whatever the file's name."""
    unmarked = (form for form in FORMATS if form.has_reader and not form.signature)
    return signed_format(source) or next(
        (one for one in unmarked if one.code.recognizes(source)), None
    )


@contextmanager
def open_known(path: PathLike) -> Iterator[DetectedFile]:
    with open_input(path) as source:
        if not source.peek(1):
            raise WvError(f"{source.name}: the input is empty")
        yield DetectedFile(detect(source), source)


def load_vectors(path: PathLike, labels: PathLike | None = None, verify: bool = False) -> VectorSet:
    with open_known(path) as found:
        is_matrix = found.format is not None and found.format.holds == "matrix"
        content = None if is_matrix else found.read(Labels(labels), verify)
    if isinstance(content, Map):
        raise WvError(f"{found.source.name} holds a map, not vectors; `wv apply` uses one")
    if not isinstance(content, VectorSet):
        raise WvError(
            f"{found.source.name} holds a matrix of counts, not vectors; "
            "`wv train --model glove` makes those"
        )
    return content


def write_content(content: VectorSet | Matrix, output: Output, to: str = OWN.name) -> Format:
    form = format_named(to, "matrix" if isinstance(content, Matrix) else "vectors")
    if not form.is_text:
        output.expect_binary()
    getattr(form.code, str(form.writer))(content, output)
    return form


@contextmanager
def open_vector_output(
    path: PathLike | None, to: str | None, sources: Iterable[PathLike]
) -> Iterator[Callable[[VectorSet], object]]:
    """Gives a function that writes vectors, by default in the format that the name asks for.

    With no path it writes nothing.
    """
    form = format_named(to or format_for(path), "vectors")
    with optional_output(path, binary=not form.is_text, sources=sources) as output:
        yield lambda vectors: output and write_content(vectors, output, form.name)
