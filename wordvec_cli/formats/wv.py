"""Vectors in wv's own container."""

from dataclasses import fields
from typing import Any

from numpy.typing import NDArray

from wordvec_cli.core.vectors import Vectors
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.formats.container import Container, write_container
from wordvec_cli.streams.outputs import Output
from wordvec_cli.text.spelling import Spelling


def vocabulary_tensors(name: str, words: Vocabulary) -> dict[str, NDArray[Any]]:
    return {
        name: words.spelling,
        f"{name}.offsets": words.offsets,
        f"{name}.counts": words.counts,
        f"{name}.index": words.index,
    }


def vocabulary_from(container: Container, name: str) -> Vocabulary:
    counts = container.tensor(f"{name}.counts", "I64", None)
    return Vocabulary(
        container.tensor(name, "U8", None),
        container.tensor(f"{name}.offsets", "I64", len(counts) + 1),
        counts,
        container.tensor(f"{name}.index", "I32", len(counts)),
        origin=container.name,
    )


def write_wv(vectors: Vectors, output: Output) -> None:
    tensors = {"vectors": vectors.matrix, "norms": vectors.norms}
    tensors |= vocabulary_tensors("words", vectors.words)
    if vectors.context_matrix is not None:
        tensors["context_vectors"] = vectors.context_matrix
    if vectors.context_words is not None:
        tensors |= vocabulary_tensors("contexts", vectors.context_words)
    metadata = {
        "space": vectors.space,
        "tokenizer": vectors.tokenizer,
        "provenance": vectors.provenance,
    }
    write_container(output, "vectors", metadata, tensors)


def vectors_from(container: Container) -> Vectors:
    container.expect("vectors")
    words = vocabulary_from(container, "words")
    matrix = container.tensor("vectors", "F32", len(words), None)
    if not matrix.size:
        raise container.corrupt("it holds no vectors")
    contexts = vocabulary_from(container, "contexts") if "contexts" in container.tensors else None
    context_matrix = None
    if "context_vectors" in container.tensors:
        rows = len(words if contexts is None else contexts)
        context_matrix = container.tensor("context_vectors", "F32", rows, matrix.shape[1])
    return Vectors(
        words=words,
        matrix=matrix,
        context_matrix=context_matrix,
        context_words=contexts,
        stored_norms=container.tensor("norms", "F32", len(words)),
        space=container.entry("space", str, None),
        tokenizer=tokenizer_from(container),
        provenance=container.provenance(),
        name=container.name,
    )


def tokenizer_from(container: Container) -> dict[str, Any] | None:
    settings: dict[str, Any] | None = container.entry("tokenizer", dict, None)
    if not set(settings or ()) <= {field.name for field in fields(Spelling)}:
        raise container.corrupt("its tokenizer entry is malformed")
    return settings
