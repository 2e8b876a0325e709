"""Distilling a sentence model."""

import os
from typing import Annotated, Any, Unpack, cast

import numpy as np

from wordvec_cli import progress
from wordvec_cli.api.corpora import Corpus, text_source
from wordvec_cli.api.handles import Handle, parts_of
from wordvec_cli.api.interop import as_array
from wordvec_cli.api.public import public
from wordvec_cli.api.vectors import Vectors, wrap
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.distillation.settings import DistillOptions, DistillSettings
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.extras import need_extra
from wordvec_cli.formats.names import format_for
from wordvec_cli.formats.writing import open_destination
from wordvec_cli.options.common import FileOrItems, Output, Threads
from wordvec_cli.options.option import Option
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.hub import is_model
from wordvec_cli.streams.inputs import PathLike, input_paths
from wordvec_cli.text.options import TextOptions
from wordvec_cli.text.tokenizers.options import TokenizerOptions


class Distilling(DistillOptions, TextOptions, total=False):
    pass


@public(without=("tokenize", "id_column"))
def distill(
    teacher: PathLike | None = None,
    text: Corpus | None = None,
    *,
    targets: Annotated[
        FileOrItems | None,
        Option("In place of a teacher: its vectors of the text's lines.", metavar="FILE"),
    ] = None,
    output: Output = None,
    threads: Threads = None,
    **options: Unpack[Distilling],
) -> Vectors:
    """Vectors whose weighted mean is near a sentence model's vector, best on text like this one.

    The teacher is a name on the Hugging Face Hub, or a folder. `targets` is a matrix or a file.
    """
    _check(teacher, text, targets is not None, options)
    settings, form = DistillSettings.of(options), format_for(output, "vectors")
    reading = cast(TextOptions, options | {"tokenize": targets is not None})
    source = (
        None if text is None else text_source(text, reading, is_line_for_line=targets is not None)
    )
    sources = input_paths(targets, *(source.inputs if source else ()))
    with open_destination(output, form, sources) as destination, tile_workers(threads) as workers:
        if source is not None and teacher is None:
            from wordvec_cli.distillation.from_targets import distill_targets

            vectors, store = distill_targets(_matrix(targets), source, settings, workers), None
        else:
            need_extra("distill", "distilling a teacher")
            from wordvec_cli.distillation import answers
            from wordvec_cli.distillation.from_teacher import distill_teacher
            from wordvec_cli.distillation.teacher import open_teacher

            store = answers.Answers(options.get("checkpoint") or answers.default_folder())
            with open_teacher(os.fspath(teacher or ""), settings.prompt) as model:
                vectors = distill_teacher(model, source, settings, store, workers)
        destination.write_or_keep(vectors)
    if store:
        store.clear()
    if output not in (None, "-"):
        progress.note(f"wrote {output}")
    return wrap(vectors)


def _check(teacher: PathLike | None, text: object, has_targets: bool, options: Distilling) -> None:
    if has_targets:
        if teacher is not None or text is None:
            raise UsageError("targets take the place of a teacher, and need text=, their lines")
        for name in sorted(options.keys() & {"budget", "prompt", "checkpoint"}):
            raise does_not_apply(name, "--targets, where no teacher is asked")
        return
    if teacher is None:
        raise UsageError(
            "name a teacher, such as sentence-transformers/all-MiniLM-L6-v2, or give --targets"
        )
    if not isinstance(teacher, str | os.PathLike) or not is_model(teacher):
        raise WvError(
            f"{teacher}: a teacher is a model's folder, or its name on the Hugging Face Hub, "
            "as owner/model; it comes before any text"
        )
    for name in sorted(options.keys() & TokenizerOptions.__annotations__.keys()):
        raise does_not_apply(name, "a teacher, which has its own tokeniser")
    for name in (
        sorted(options.keys() & {"budget", *TextOptions.__annotations__}) if text is None else ()
    ):
        raise does_not_apply(name, "the tokens alone; give a text")


def _matrix(targets: Any) -> VectorSet:
    if isinstance(targets, str | os.PathLike | Handle):
        return parts_of(targets)
    from wordvec_cli.formats.foreign.rows import as_stored, labelled_vectors
    from wordvec_cli.formats.labels import Labels

    try:
        matrix = np.asarray(as_array(targets), np.float32)
    except (TypeError, ValueError):
        matrix = np.zeros(0, np.float32)
    if matrix.ndim != 2:
        raise WvError("targets must be a matrix of numbers, with a row for each line")
    return labelled_vectors(as_stored(matrix), Labels(), "targets")
