"""Smaller vectors: one side of them, fewer words, or fewer bits for each number."""

import hashlib
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.frequency import note_unless_frequent
from wordvec_cli.core.storage import Dtype, Storage, as_int8
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.rows import row_blocks
from wordvec_cli.provenance import Step, space_id
from wordvec_cli.queries.lookup import listed_ids
from wordvec_cli.streams.inputs import PathLike

Contexts = Literal["drop", "only"]


def with_contexts(vectors: VectorSet, contexts: Contexts | None) -> VectorSet:
    """Without the context vectors, or with nothing else."""
    if contexts is None or (contexts == "drop" and vectors.context_vectors is None):
        return vectors
    steps = _converted(vectors, {"contexts": contexts})
    if contexts == "drop":
        return replace(vectors, context_vectors=None, provenance=steps)
    return replace(
        vectors.contexts(),
        tokenizer=vectors.tokenizer if vectors.shares_words_with_contexts else NO_TOKENIZER,
        # A map that was learned on the words does not fit their contexts.
        space=vectors.space and space_id([], f"contexts of {vectors.space}".encode()),
        provenance=steps,
    )


def _converted(vectors: VectorSet, options: dict[str, Any]) -> list[Step]:
    step = Step(command="convert", options=options, input_sha256=vectors.fingerprint())
    return [*vectors.provenance, step]


def shrink(
    vectors: VectorSet, words: PathLike | None, top: int | None, dtype: Dtype | None = None
) -> VectorSet:
    """Keep the words that a file lists, in its order, as `dtype`. `top` keeps the earliest rows."""
    kept = None if words is None else listed_ids(vectors, words, in_order=True)
    options: dict[str, Any] = {
        name: value for name, value in {"top": top, "dtype": dtype}.items() if value
    }
    if kept is not None:
        options["words"] = hashlib.sha256(kept.tobytes()).hexdigest()
    if not options:
        return vectors
    steps = _converted(vectors, options)
    if top is not None and (kept is None or top < len(kept)):
        note_unless_frequent(vectors, top)
    if kept is not None or top is not None:
        ids = np.arange(len(vectors.words)) if kept is None else kept
        vectors = _subset(vectors, ids[ids <= np.sort(ids)[:top][-1]])
    return replace(vectors if dtype is None else _stored_as(vectors, dtype), provenance=steps)


def _subset(vectors: VectorSet, ids: Longs) -> VectorSet:
    if np.array_equal(ids, np.arange(len(vectors.words))):
        return vectors
    if vectors.senses is not None:
        progress.note("a subset keeps senses only as rows, which `wv senses` cannot use")
    return vectors.take(ids)


def _stored_as(vectors: VectorSet, dtype: Dtype) -> VectorSet:
    contexts = vectors.context_vectors and _stored_as(vectors.context_vectors, dtype)
    result = replace(vectors, storage=_cast(vectors, dtype), context_vectors=contexts)
    if (subwords := vectors.subwords) is not None:
        matrix = _as_floats(
            subwords.matrix, "float32" if dtype == "float32" else "float16", vectors.name
        )
        result = replace(result, subwords=replace(subwords, matrix=matrix))
    return result


def _cast(vectors: VectorSet, dtype: Dtype) -> Storage:
    matrix = np.empty((len(vectors.words), vectors.dim), dtype)
    scales = np.empty(len(matrix), np.float32) if dtype == "int8" else None
    for span, rows in row_blocks(vectors):
        if scales is None:
            matrix[span] = _as_floats(rows, dtype, vectors.name)
        else:
            matrix[span], scales[span] = as_int8(rows)
    return Storage(matrix, scales)


def _as_floats(rows: NDArray[Any], dtype: Dtype, name: str) -> NDArray[Any]:
    if (largest := max(rows.max(), -rows.min())) > np.finfo(dtype).max:
        raise WvError(f"{name}: {largest:g} is too large for {dtype}; use int8")
    return rows.astype(dtype)
