"""Vectors in wv's own container."""

from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.parameters import LONGEST_NGRAM
from wordvec_cli.core.vectors import Subwords, VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.formats.container import Container, write_container
from wordvec_cli.formats.senses import sense_parts, senses_from
from wordvec_cli.streams.outputs import Output
from wordvec_cli.text.spelling import Spelling

_TOKENIZER_TENSORS = {"bpe": "bpe_model", "phrases": "phrases"}


def vocabulary_tensors(name: str, words: Vocabulary) -> dict[str, NDArray[Any]]:
    return {
        name: words.spelling,
        f"{name}.offsets": words.offsets,
        f"{name}.counts": words.counts,
        f"{name}.index": words.order,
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


def write_wv(vectors: VectorSet, output: Output) -> None:
    subwords = vectors.subwords
    parts = {
        "vectors": vectors.matrix,
        "vectors.scales": vectors.scales,
        "norms": vectors.norms,
        "context_vectors": vectors.context_matrix,
        "context_vectors.scales": vectors.context_scales,
        "subword_vectors": None if subwords is None else subwords.matrix,
        "subword_vectors.index": None if subwords is None else subwords.index,
    }
    tensors = {name: tensor for name, tensor in parts.items() if tensor is not None}
    tensors |= vocabulary_tensors("words", vectors.words)
    if vectors.context_words is not None:
        tensors |= vocabulary_tensors("contexts", vectors.context_words)
    tokenizer, model = tokenizer_parts(vectors.tokenizer)
    metadata = {
        "version": format_version(vectors.tokenizer),
        "space": vectors.space,
        "subwords": subwords and [subwords.shortest, subwords.longest, subwords.buckets],
        "tokenizer": tokenizer,
        "provenance": vectors.provenance,
    }
    if vectors.senses is not None:
        entries, table = sense_parts(vectors.senses)
        metadata, tensors = metadata | entries, tensors | table
    write_container(output, "vectors", metadata, tensors | model)


def vectors_from(container: Container) -> VectorSet:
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
    return VectorSet(
        words=words,
        matrix=matrix,
        context_matrix=context_matrix,
        context_words=contexts,
        stored_norms=container.tensor("norms", "F32", len(words)),
        scales=scales,
        context_scales=context_scales,
        subwords=_subwords(container, matrix.shape[1]),
        senses=senses_from(container, *matrix.shape),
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
    sizes = container.entry("subwords", list, None)
    if sizes is None:
        return None
    matrix, index = container.tensor("subword_vectors", "F32 F16", None, dim), None
    malformed = container.corrupt("its subwords are malformed")
    if list(map(type, sizes)) != [int, int, int]:
        raise malformed
    shortest, longest, buckets = sizes
    if "subword_vectors.index" in container.tensors:
        index = container.tensor("subword_vectors.index", "I32", 2, None)
        has_rows = index.size and 0 <= index[1].min() <= index[1].max() < len(matrix)
    else:
        has_rows = len(matrix) == buckets
    if not (has_rows and 1 <= shortest <= longest <= LONGEST_NGRAM and 0 < buckets < 2**31):
        raise malformed
    return Subwords(shortest, longest, matrix, buckets, index)


def format_version(settings: dict[str, Any] | None) -> int:
    """The oldest that holds vectors or a matrix with this tokeniser: more releases read it."""
    return 2 if settings and "phrases" in settings else 1


def tokenizer_parts(settings: dict[str, Any] | None) -> tuple[Any, dict[str, NDArray[Any]]]:
    """The metadata entry, and the tensors of a BPE model or of phrases."""
    if settings is None:
        return None, {}
    stored = [name for name in _TOKENIZER_TENSORS if name in settings]
    tensors = {_TOKENIZER_TENSORS[name]: np.frombuffer(settings[name], np.uint8) for name in stored}
    return settings | dict.fromkeys(stored, True), tensors


def tokenizer_from(container: Container) -> dict[str, Any] | None:
    settings: dict[str, Any] | None = container.entry("tokenizer", dict, None)
    if settings is None:
        return None
    known = {field.name for field in fields(Spelling)}
    if not all(name in known and type(value) is bool for name, value in settings.items()):
        raise container.corrupt("its tokenizer entry is malformed")
    return settings | {
        name: container.tensor(tensor, "U8", None).tobytes()
        for name, tensor in _TOKENIZER_TENSORS.items()
        if name in settings
    }
