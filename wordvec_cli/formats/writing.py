"""Writing vectors or a matrix in a named format."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError
from wordvec_cli.formats import text_writers
from wordvec_cli.formats.cooc import write_cooc
from wordvec_cli.formats.fasttext import write_fasttext
from wordvec_cli.formats.names import Format, format_for
from wordvec_cli.formats.npy import write_npy
from wordvec_cli.formats.word2vec_binary import write_binary
from wordvec_cli.formats.wv import write_wv
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.outputs import Output, open_output

_TEXT_WRITERS = {
    "word2vec": text_writers.write_word2vec,
    "glove": text_writers.write_glove,
    "tsv": text_writers.write_tsv,
    "projector": text_writers.write_numbers,
}
_BINARY_WRITERS = {
    "wv": write_wv,
    "word2vec-bin": write_binary,
    "fasttext": write_fasttext,
    "npy": write_npy,
}


def write_vectors(vectors: VectorSet, output: Output, to: Format = "wv") -> None:
    writers = _TEXT_WRITERS | _BINARY_WRITERS
    if to not in writers:
        raise UsageError(f"--to {to} is for a matrix of counts; vectors go to {', '.join(writers)}")
    if to in _BINARY_WRITERS:
        output.expect_binary()
    writers[to](vectors, output)


@contextmanager
def open_vector_output(
    path: str | None, to: Format | None, sources: Iterable[PathLike]
) -> Iterator[Callable[[VectorSet], None]]:
    """Gives a function that writes vectors, by default in the format that the name asks for."""
    form = to or format_for(path)
    with open_output(path, binary=form in _BINARY_WRITERS, sources=sources) as output:
        yield lambda vectors: write_vectors(vectors, output, form)


def write_matrix(matrix: Matrix, output: Output, to: Format = "wv") -> None:
    from wordvec_cli.formats import sparse

    writers = {"wv": write_cooc, **sparse.WRITERS}
    if to not in writers:
        raise UsageError(
            f"--to {to} is for vectors; a matrix of counts goes to {', '.join(writers)}"
        )
    if to not in ("tsv", "mtx"):
        output.expect_binary()
    writers[to](matrix, output)
