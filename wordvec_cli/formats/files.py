"""Opening any known file by its content."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from wordvec_cli.core.maps import Map
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import read_container
from wordvec_cli.formats.cooc import matrix_from
from wordvec_cli.formats.detection import detect
from wordvec_cli.formats.labels import Labels
from wordvec_cli.formats.maps import map_from
from wordvec_cli.formats.wv import vectors_from
from wordvec_cli.streams.inputs import Input, PathLike, open_input

Content = VectorSet | Matrix | Map
MATRIX_FORMATS = ("npz", "mtx", "glove-records", "cell-text")


class DetectedFile(NamedTuple):
    """An open input whose format is known, and from which nothing was read yet."""

    format: str
    source: Input


@contextmanager
def open_known(path: PathLike) -> Iterator[DetectedFile]:
    """A zip file stands for the one file in it."""
    with ExitStack() as stack:
        source = stack.enter_context(open_input(path))
        if not source.peek(1):
            raise WvError(f"{source.name}: the input is empty")
        detected = detect(source)
        if detected == "zip":
            from wordvec_cli.formats.zip_files import open_member

            member = stack.enter_context(open_member(source))
            yield (
                DetectedFile("npz", source)
                if member is None
                else DetectedFile(detect(member), member)
            )
        else:
            yield DetectedFile(detected, source)


def read_detected(found: DetectedFile, labels: Labels, verify: bool) -> Content:
    """With `verify`, a file of wv's own is read whole and checked against its digest."""
    source = found.source
    # Readers are imported only when needed: some load numba or scipy, which a query never should.
    match found.format:
        case "container":
            labels.refuse(source.name)
            container = read_container(source)
            if container.kind == "map":
                return map_from(container)
            content = (
                matrix_from(container) if container.kind == "matrix" else vectors_from(container)
            )
            if verify:
                container.verify()
            return content
        case "vector-text":
            from wordvec_cli.formats.text_reader import read_text

            return read_text(source, labels)
        case "word2vec-bin":
            from wordvec_cli.formats.word2vec_binary import read_binary

            return read_binary(source, labels)
        case "npy":
            from wordvec_cli.formats.npy import read_npy

            return read_npy(source, labels)
        case "fasttext":
            from wordvec_cli.formats.fasttext import read_fasttext

            return read_fasttext(source, labels)
        case "npz" | "mtx" | "glove-records":
            from wordvec_cli.formats import sparse

            return sparse.READERS[found.format](source, labels)
    raise WvError(
        f"{source.name}: not vectors in a format that wv knows (text must be UTF-8, with a key and "
        "numbers on each line); `wv train` makes vectors from a corpus"
    )


def load_vectors(path: PathLike, labels: PathLike | None = None, verify: bool = False) -> VectorSet:
    with open_known(path) as found:
        content = (
            None if found.format in MATRIX_FORMATS else read_detected(found, Labels(labels), verify)
        )
    if isinstance(content, Map):
        raise WvError(f"{found.source.name} holds a map, not vectors; `wv apply` uses one")
    if not isinstance(content, VectorSet):
        raise WvError(
            f"{found.source.name} holds a matrix of counts, not vectors; "
            "`wv train --model glove` makes those"
        )
    return content
