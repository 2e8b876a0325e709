"""Count matrices in wv's own container."""

from typing import Any, get_args

from wordvec_cli.core.matrix import Cells, Matrix, Unit
from wordvec_cli.formats.container import Container, Tensor, read_container, write_container
from wordvec_cli.formats.own.tokenizers import format_version, tokenizer_from, tokenizer_parts
from wordvec_cli.formats.own.vectors import (
    vocabulary_from,
    vocabulary_tensors,
)
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.outputs import Output


def write_cooc(matrix: Matrix, output: Output) -> None:
    cells = matrix.cells
    tensors: dict[str, Tensor] = {
        "indptr": cells.starts,
        "indices": cells.columns,
        "data": cells.values,
    }
    tensors |= vocabulary_tensors("words", matrix.words)
    if matrix.contexts is not matrix.words:
        tensors |= vocabulary_tensors("contexts", matrix.contexts)
    tokenizer, model = tokenizer_parts(matrix.tokenizer)
    metadata = {
        "version": format_version(matrix.tokenizer),
        "counting": matrix.counting,
        "vocabulary": matrix.vocabulary,
        "tokenizer": tokenizer,
        "provenance": matrix.provenance,
    }
    write_container(output, "matrix", metadata, {**tensors, **model})


def read_matrix(source: Input) -> Matrix:
    """All of it is checked against its digest."""
    container = read_container(source)
    matrix = matrix_from(container)
    container.verify()
    return matrix


def matrix_from(container: Container) -> Matrix:
    """The cells are checked later, as they are read."""
    container.expect("matrix")
    words = vocabulary_from(container, "words")
    contexts = vocabulary_from(container, "contexts") if "contexts" in container.tensors else words
    values = container.tensor("data", "F64", None)
    columns = container.tensor("indices", "I32", len(values))
    starts = container.tensor("indptr", "I64", len(words) + 1).copy()
    if starts[0] != 0 or starts[-1] != len(values) or (starts[1:] < starts[:-1]).any():
        raise container.corrupt("its rows are out of order")
    counting: dict[str, Any] = container.entry("counting", dict)
    has_window = counting.get("weighting") is None or "window" in counting
    if counting.get("unit") not in get_args(Unit) or not (has_window and words and contexts):
        raise container.corrupt("its counting entry is malformed")
    return Matrix(
        words=words,
        contexts=contexts,
        cells=Cells(starts, columns, values, len(contexts), container.name),
        counting=counting,
        vocabulary=container.entry("vocabulary", str),
        tokenizer=tokenizer_from(container),
        provenance=container.provenance(),
        name=container.name,
    )
