"""Vectors in wv's own container."""

from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from wordvec_cli.core.parameters import LONGEST_NGRAM
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.core.vectors import Pooling, VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.formats.container import Container, write_container
from wordvec_cli.formats.own.senses import sense_parts, senses_from
from wordvec_cli.formats.own.tokenizers import (
    POOLING_VERSION,
    format_version,
    tokenizer_from,
    tokenizer_parts,
)
from wordvec_cli.streams.outputs import Output


def vocabulary_tensors(name: str, words: Vocabulary) -> dict[str, NDArray[Any]]:
    return {
        name: words.utf8,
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
    subwords, contexts = vectors.subwords, vectors.context_vectors
    parts = {
        "vectors": vectors.storage.matrix,
        "vectors.scales": vectors.storage.scales,
        "norms": vectors.norms,
        "weights": vectors.pooling and vectors.pooling.weights,
        "context_vectors": None if contexts is None else contexts.storage.matrix,
        "context_vectors.scales": None if contexts is None else contexts.storage.scales,
        "subword_vectors": None if subwords is None else subwords.matrix,
        "subword_vectors.index": None if subwords is None else subwords.index,
    }
    tensors = {name: tensor for name, tensor in parts.items() if tensor is not None}
    tensors |= vocabulary_tensors("words", vectors.words)
    if contexts is not None and not vectors.shares_words_with_contexts:
        tensors |= vocabulary_tensors("contexts", contexts.words)
    tokenizer, model = tokenizer_parts(vectors.tokenizer)
    metadata = {
        "version": format_version(vectors.tokenizer),
        "space": vectors.space,
        "subwords": subwords and [subwords.shortest, subwords.longest, subwords.buckets],
        "tokenizer": tokenizer,
        "provenance": vectors.provenance,
    }
    if vectors.pooling:
        metadata |= {"version": POOLING_VERSION, "normalizes": vectors.pooling.normalizes}
    if vectors.senses is not None:
        entries, table = sense_parts(vectors.senses)
        metadata, tensors = metadata | entries, tensors | table
    write_container(output, "vectors", metadata, tensors | model)


def vectors_from(container: Container) -> VectorSet:
    container.expect("vectors")
    words = vocabulary_from(container, "words")
    storage = _storage(container, "vectors", len(words), None)
    if not storage.matrix.size:
        raise container.corrupt("it holds no vectors")
    return VectorSet(
        words=words,
        storage=replace(storage, stored_norms=container.tensor("norms", "F32", len(words))),
        tokenizer=tokenizer_from(container),
        context_vectors=_contexts(container, words, storage.dim),
        subwords=_subwords(container, storage.dim),
        senses=senses_from(container, len(words), storage.dim),
        pooling=_pooling(container, len(words)),
        space=container.entry("space", str, None),
        provenance=container.provenance(),
        name=container.name,
    )


def _storage(container: Container, name: str, rows: int, dim: int | None) -> Storage:
    matrix = container.tensor(name, "F32 F16 I8", rows, dim)
    is_scaled = matrix.dtype.kind == "i"
    return Storage(matrix, container.tensor(f"{name}.scales", "F32", rows) if is_scaled else None)


def _pooling(container: Container, rows: int) -> Pooling | None:
    if "weights" not in container.tensors:
        return None
    return Pooling(container.tensor("weights", "F32", rows), container.entry("normalizes", bool))


def _contexts(container: Container, words: Vocabulary, dim: int) -> VectorSet | None:
    if "context_vectors" not in container.tensors:
        return None
    if "contexts" in container.tensors:
        words = vocabulary_from(container, "contexts")
    storage = _storage(container, "context_vectors", len(words), dim)
    return VectorSet(words, storage, name=container.name)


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
