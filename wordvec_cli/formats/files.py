"""Reading a file in any known format, which its content tells."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from wordvec_cli.core.maps import Map
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import kind_of
from wordvec_cli.formats.labels import Labels
from wordvec_cli.formats.registry import CELLS, FORMATS, MODEL, OWN, TEXT, Format, Holds, readable
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.hub import is_model
from wordvec_cli.streams.inputs import Input, PathLike, open_input
from wordvec_cli.streams.tables import Dialect

Content = VectorSet | Matrix | Map


class DetectedFile(NamedTuple):
    """An open input from which nothing was read yet."""

    format: Format | None
    source: Input

    @property
    def holds(self) -> Holds:
        if self._known_format is OWN:
            return "matrix" if kind_of(self.source) == "matrix" else "vectors"
        return self._known_format.holds

    @property
    def _known_format(self) -> Format:
        if self.format is None:
            raise WvError(
                f"{self.source.name}: not vectors in a format that wv knows (text must be UTF-8, "
                "with a key and numbers on each line); `wv train` makes vectors from a corpus"
            )
        return self.format

    def read(self, labels: Labels, verify: bool = False) -> Content:
        """With `verify`, a file of wv's own is read whole and checked against its digest."""
        if (form := self._known_format) is OWN:
            return OWN.code.read(self.source, labels, verify)
        if form.separator:
            dialect = labels.dialect._replace(separator=labels.dialect.separator or form.separator)
            form, labels = TEXT, replace(labels, dialect=dialect)
        return form.code.read(self.source, labels)


def signed_format(source: Input) -> Format | None:
    """The format whose signature the input starts with."""
    return next((form for form in FORMATS if form.signature and form.recognizes(source)), None)


def detect(source: Input) -> Format | None:
    """By the first bytes, whatever the file's name."""
    unmarked = (form for form in FORMATS if form.has_reader and not form.signature)
    form = signed_format(source) or next((one for one in unmarked if one.recognizes(source)), None)
    if form is not None and form.extra == "arrow" and CELLS.recognizes(source):
        return CELLS
    if form is not None and form.guessed_as:
        raise WvError(
            f"{source.name} looks like {form.guessed_as}; convert them with "
            f"`wv convert {source.name} --from {form.name} --labels vocab.txt -o vectors.wv`"
        )
    return form


@contextmanager
def open_known(
    path: PathLike, from_format: str | None = None, dialect: Dialect | None = None
) -> Iterator[DetectedFile]:
    if is_model(path):
        if from_format:
            raise does_not_apply("from", "a model's folder")
        yield DetectedFile(MODEL, Input(os.fspath(path), io.BytesIO()))
        return
    with open_input(path) as source:
        if not source.peek(1):
            raise WvError(f"{source.name}: the input is empty")
        form = detect(source) if from_format is None else readable()[from_format]
        if form is None and dialect and dialect != Dialect():
            form = TEXT
        is_marked = form is not None and (form.signature or form is OWN)
        if from_format and form and is_marked and not form.recognizes(source):
            raise WvError(f"{source.name} does not start as {from_format} does; leave out --from")
        yield DetectedFile(form, source)


def load_vectors(path: PathLike, labels: PathLike | None = None, verify: bool = False) -> VectorSet:
    with open_known(path) as found:
        content = None if found.holds == "matrix" else found.read(Labels(labels), verify)
    if isinstance(content, Map):
        raise WvError(f"{found.source.name} holds a map, not vectors; `wv apply` uses one")
    if not isinstance(content, VectorSet):
        raise WvError(
            f"{found.source.name} holds a matrix of counts, not vectors; "
            "`wv train --model glove` makes those"
        )
    return content
