"""Opening a file by its content, and saving vectors in a named format."""

from wordvec_cli.core.vectors import Vectors
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import Container, is_container, read_container
from wordvec_cli.formats.names import VectorFormat
from wordvec_cli.formats.wv import vectors_from, write_wv
from wordvec_cli.streams.inputs import PathLike, open_input
from wordvec_cli.streams.outputs import Output


def open_container(path: PathLike, verify: bool = False) -> Container:
    with open_input(path) as source:
        if not source.peek(1):
            raise WvError(f"{source.name}: the input is empty")
        if not is_container(source):
            raise WvError(f"{source.name}: not a file of vectors; `wv train` makes one from text")
        container = read_container(source)
    if verify:
        container.verify()
    return container


def load_vectors(path: PathLike, verify: bool = False) -> Vectors:
    """With `verify`, read the whole file and check its digest."""
    return vectors_from(open_container(path, verify))


def write_vectors(vectors: Vectors, output: Output, to: VectorFormat = "wv") -> None:
    from wordvec_cli.formats import word2vec

    writers = {
        "wv": write_wv,
        "word2vec": word2vec.write_text,
        "word2vec-bin": word2vec.write_binary,
    }
    writers[to](vectors, output)
