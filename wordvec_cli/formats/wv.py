"""Vectors in wv's own container."""

from dataclasses import fields
from typing import Any

from numpy.typing import NDArray

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import LONGEST_NGRAM, Subwords, Vectors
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
    subwords = vectors.subwords
    parts = {
        "vectors": vectors.matrix,
        "vectors.scales": vectors.scales,
        "norms": vectors.norms,
        "context_vectors": vectors.context_matrix,
        "context_vectors.scales": vectors.context_scales,
        "subword_vectors": None if subwords is None else subwords.matrix,
    }
    tensors = {name: tensor for name, tensor in parts.items() if tensor is not None}
    tensors |= vocabulary_tensors("words", vectors.words)
    if vectors.context_words is not None:
        tensors |= vocabulary_tensors("contexts", vectors.context_words)
    metadata = {
        "space": vectors.space,
        "subwords": subwords and [subwords.shortest, subwords.longest],
        "tokenizer": vectors.tokenizer,
        "provenance": vectors.provenance,
    }
    write_container(output, "vectors", metadata, tensors)


def vectors_from(container: Container) -> Vectors:
    container.expect("vectors")
    words = vocabulary_from(container, "words")
    matrix, scales = _stored(container, "vectors", len(words), None)
    if not matrix.size:
        raise container.corrupt("it holds no vectors")
    contexts = vocabulary_from(container, "contexts") if "contexts" in container.tensors else None
    context_matrix = context_scales = None
    if "context_vectors" in container.tensors:
        rows = len(words if contexts is None else contexts)
        context_matrix, context_scales = _stored(
            container, "context_vectors", rows, matrix.shape[1]
        )
    return Vectors(
        words=words,
        matrix=matrix,
        context_matrix=context_matrix,
        context_words=contexts,
        stored_norms=container.tensor("norms", "F32", len(words)),
        scales=scales,
        context_scales=context_scales,
        subwords=_subwords(container, matrix.shape[1]),
        space=container.entry("space", str, None),
        tokenizer=tokenizer_from(container),
        provenance=container.provenance(),
        name=container.name,
    )


def _stored(
    container: Container, name: str, rows: int, dim: int | None
) -> tuple[NDArray[Any], Floats | None]:
    matrix = container.tensor(name, "F32 F16 I8", rows, dim)
    return matrix, container.tensor(
        f"{name}.scales", "F32", rows
    ) if matrix.dtype.kind == "i" else None


def _subwords(container: Container, dim: int) -> Subwords | None:
    lengths = container.entry("subwords", list, None)
    if lengths is None:
        return None
    matrix = container.tensor("subword_vectors", "F32 F16", None, dim)
    is_pair = list(map(type, lengths)) == [int, int]
    if not (is_pair and 1 <= lengths[0] <= lengths[1] <= LONGEST_NGRAM and 0 < len(matrix) < 2**31):
        raise container.corrupt("its subwords entry is malformed")
    return Subwords(lengths[0], lengths[1], matrix)


def tokenizer_from(container: Container) -> dict[str, Any] | None:
    settings: dict[str, Any] | None = container.entry("tokenizer", dict, None)
    if not set(settings or ()) <= {field.name for field in fields(Spelling)}:
        raise container.corrupt("its tokenizer entry is malformed")
    return settings
