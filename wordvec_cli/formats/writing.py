"""Writing vectors or a matrix in a format, and saying what that format loses."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from wordvec_cli import progress
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UnstorableKeyError, UsageError, WvError
from wordvec_cli.formats.names import format_for
from wordvec_cli.formats.registry import OWN, Format, Holds, Part, format_named, writable
from wordvec_cli.streams.inputs import STANDARD, PathLike
from wordvec_cli.streams.outputs import Output, open_output, optional_output


def held_in(content: object) -> Holds:
    return "matrix" if isinstance(content, Matrix) else "vectors"


def write_content(content: VectorSet | Matrix, output: Output, to: str = OWN.name) -> None:
    form = format_named(to, held_in(content))
    if not form.is_text:
        output.expect_binary()
    getattr(form.code, str(form.writer))(content, output)
    _note_lost_parts(content, form, output.name)


def write_folder(content: VectorSet | Matrix, path: PathLike, form: Format) -> None:
    if path == STANDARD:
        raise UsageError(f"--to {form.name} makes a folder; name it with -o")
    form.code.write(content, path)
    _note_lost_parts(content, form, os.fspath(path))


def save(content: VectorSet | Matrix, path: PathLike, to: str | None) -> None:
    """In the format `to`, or in the one that the name asks for."""
    if (form := format_for(path, held_in(content), to)).is_folder:
        write_folder(content, path, form)
        return
    with open_destination(path, form) as destination:
        destination.write(content)


def _note_lost_parts(content: VectorSet | Matrix, form: Format, name: str) -> None:
    if lost := _lost_parts(content, form):
        forms = writable(form.holds).values()
        others = [
            one.name
            for one in forms
            if one.name != OWN.name and not (one.is_folder or _lost_parts(content, one))
        ]
        progress.note(
            f"{name} lacks the {', the '.join(lost)}, which {form.name} cannot hold; "
            "wv's own format can" + "".join(f", and so can {name}" for name in others)
        )


def _lost_parts(content: VectorSet | Matrix, form: Format) -> list[Part]:
    has: dict[Part, object] = {"tokeniser": content.tokenizer != NO_TOKENIZER}
    kept = set(form.keeps)
    if isinstance(content, VectorSet):
        has |= {
            "subwords": content.subwords,
            "context vectors": content.context_vectors,
            "senses": content.senses,
            "weights": content.pooling,
        }
        # No other format has a place for contexts with a vocabulary of their own.
        if form is not OWN and not content.shares_words_with_contexts:
            kept.discard("context vectors")
    return [part for part, value in has.items() if value and part not in kept]


class Destination(NamedTuple):
    """An open output, or none for a caller in Python who wants only the result."""

    output: Output | None
    format: Format

    def write(self, content: VectorSet | Matrix) -> None:
        if self.output is not None:
            write_content(content, self.output, self.format.name)

    def write_or_keep(self, content: VectorSet | Matrix) -> None:
        """Hours of work must not be lost because the format has no place for one of the keys."""
        try:
            self.write(content)
        except UnstorableKeyError as error:
            descriptor, path = tempfile.mkstemp(prefix="wv-", suffix=".wv")
            os.close(descriptor)
            with open_output(path) as output:
                write_content(content, output)
            raise WvError(f"{error}. The result is kept as {path}") from None

    def note_lost_words(self) -> None:
        if self.output is not None and not self.format.stores_words:
            progress.note(
                f"{self.format.name} stores no words; to keep them, write wv's own format, "
                "and then use `wv convert --save-labels FILE`"
            )


@contextmanager
def open_destination(
    path: PathLike | None, form: Format, sources: Iterable[PathLike] = (), has_words: bool = True
) -> Iterator[Destination]:
    with optional_output(path, binary=not form.is_text, sources=sources) as output:
        destination = Destination(output, form)
        if has_words:
            destination.note_lost_words()
        yield destination


@contextmanager
def open_vector_output(
    path: PathLike | None, to: str | None, sources: Iterable[PathLike]
) -> Iterator[Callable[[VectorSet], None]]:
    """Gives a function that writes vectors, by default in the format that the name asks for."""
    with open_destination(path, format_for(path, "vectors", to), sources) as destination:
        yield destination.write
