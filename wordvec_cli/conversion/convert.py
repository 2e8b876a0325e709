"""Writing a file in another format."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from wordvec_cli import progress
from wordvec_cli.conversion.shrinking import Contexts, shrink, with_contexts
from wordvec_cli.core.maps import Map, Side
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.storage import Dtype
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.files import Content, open_known
from wordvec_cli.formats.labels import Labels, write_labels
from wordvec_cli.formats.names import checked_suffix, format_for, split_name
from wordvec_cli.formats.registry import Format, Holds, writable
from wordvec_cli.formats.writing import held_in, write_content, write_folder
from wordvec_cli.streams.inputs import PathLike, input_paths, is_same_file
from wordvec_cli.streams.outputs import check_distinct_outputs, open_output


@dataclass(frozen=True)
class Conversion:
    to: str | None = None
    from_format: str | None = None
    dtype: Dtype | None = None
    top: int | None = None
    words: PathLike | None = None
    contexts: Contexts | None = None
    labels: Labels = Labels()  # noqa: RUF009  (it is frozen)
    saved_labels: Labels = Labels()  # noqa: RUF009
    side: Side | None = None


def convert(
    source: PathLike | Content, output: PathLike | None, job: Conversion
) -> VectorSet | Matrix:
    """With no output, only the labels are written, if they are asked for."""
    _check_format(output, job)
    saved_rows, saved_columns = job.saved_labels.rows, job.saved_labels.columns
    if job.to and (suffix := writable()[job.to].labels_suffix) and saved_rows is None:
        if output is None or output == "-":
            raise UsageError(f"--to {job.to} makes two files; give -o, or --save-labels")
        saved_rows = split_name(output)[0] + suffix
    for path in (saved_rows, saved_columns):
        checked_suffix(path, "a list of labels", ("txt", "tsv"))
    check_distinct_outputs(output, saved_rows, saved_columns)
    sources = input_paths(source, job.words, job.labels.rows, job.labels.columns)
    folder = output if job.to and writable()[job.to].is_folder else None
    if folder and any(is_same_file(folder, one) for one in sources):
        raise UsageError(f"{folder} is also an input, so it cannot be the output")
    with ExitStack() as stack:
        *label_files, destination = (
            None if target is None else stack.enter_context(open_output(target, sources=sources))
            for target in (saved_rows, saved_columns, None if folder else output)
        )
        if isinstance(source, Content):
            form = _format(output, held_in(source), job)
        else:
            with open_known(source, job.from_format, job.labels.dialect) as found:
                form = _format(output, found.holds, job, found.format)
                source = found.read(job.labels, verify=True)
        content = _changed(source, form, job)
        is_matrix = isinstance(content, Matrix)
        contexts = (
            content.contexts
            if isinstance(content, Matrix)
            else (content.context_vectors or content).words
        )
        for words, file in zip((content.words, contexts), label_files, strict=True):
            if file is not None:
                write_labels(words, file, with_counts=is_matrix)
        if folder:
            write_folder(content, folder, form)
        if destination is None:
            return content
        is_bare = isinstance(source, Map) and form.name == "tsv"
        write_content(content, destination, "projector" if is_bare else form.name)
    if saved_rows is None and not (form.stores_words or isinstance(source, Map)):
        progress.note(f"--to {form.name} stores no words; --save-labels FILE writes them")
    return content


def _check_format(output: PathLike | None, job: Conversion) -> None:
    """Refuse at once what would suit neither kind of input."""
    with suppress(UsageError):
        _format(output, "matrix", job)
        return
    _format(output, "vectors" if job.to in (None, *writable("vectors")) else "matrix", job)


def _format(
    output: PathLike | None, holds: Holds, job: Conversion, original: Format | None = None
) -> Format:
    form = format_for(output, holds, job.to)
    # Two formats share .bin, and word2vec's would lose the n-grams.
    if original and original.name == "fasttext" and not job.to and "bin" in form.suffixes:
        form = original
    if job.dtype and job.dtype not in form.dtypes:
        raise UsageError(f"--to {form.name} cannot store {job.dtype}")
    return form


def _matrix_of(mapping: Map, form: Format, job: Conversion) -> VectorSet:
    """One side's matrix, with a row for each of its input's dimensions."""
    side = mapping.target if job.side == "target" else mapping.source
    if side is None or len(side.layers) > 1:
        raise WvError(f"{mapping.name} has no single matrix on that side; `wv apply` can use it")
    if form.name not in ("npy", "tsv") or job.top or job.words:
        raise UsageError("a map's matrix goes whole, to npy or tsv")
    if side.mean is not None:
        progress.note("rows are centred before they meet this matrix; `wv apply` does it all")
    return replace(VectorSet.numbered(side.layers[0].matrix), name=mapping.name)


def _changed(content: Content, form: Format, job: Conversion) -> VectorSet | Matrix:
    if isinstance(content, Map):
        content = _matrix_of(content, form, job)
    elif job.side is not None:
        raise UsageError("--side applies only to a map")
    if isinstance(content, VectorSet):
        return shrink(with_contexts(content, job.contexts), job.words, job.top, job.dtype)
    if job.words or job.top or job.dtype or job.contexts:
        raise UsageError(
            "--top, --words, --contexts and --dtype apply to vectors; `wv merge` prunes a matrix"
        )
    return content
