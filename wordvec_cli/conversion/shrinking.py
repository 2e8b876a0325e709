"""Smaller vectors in the same space: fewer words, or fewer bits for each number."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.frequency import note_unless_frequent
from wordvec_cli.core.storage import Dtype, Storage
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.rows import row_blocks
from wordvec_cli.provenance import Step
from wordvec_cli.queries.lookup import listed_ids
from wordvec_cli.streams.inputs import PathLike

_INT8_MAX = 127


def shrink(
    vectors: VectorSet, words: PathLike | None, top: int | None, dtype: Dtype | None = None
) -> VectorSet:
    """Keep the first `top` of the words that a file lists, as `dtype`."""
    kept = None if words is None else listed_ids(vectors, words)
    options: dict[str, Any] = {
        name: value for name, value in {"top": top, "dtype": dtype}.items() if value
    }
    if kept is not None:
        options["words"] = hashlib.sha256(kept.tobytes()).hexdigest()
    if not options:
        return vectors
    step = Step(command="convert", options=options, input_sha256=vectors.fingerprint())
    steps = [*vectors.provenance, step]
    if top is not None and (kept is None or top < len(kept)):
        note_unless_frequent(vectors, top)
    if kept is not None or top is not None:
        vectors = _subset(vectors, (np.arange(len(vectors.words)) if kept is None else kept)[:top])
    return replace(vectors if dtype is None else _stored_as(vectors, dtype), provenance=steps)


def _subset(vectors: VectorSet, ids: Longs) -> VectorSet:
    if vectors.senses is not None and len(ids) < len(vectors.words):
        progress.note("a subset keeps senses only as rows, which `wv senses` cannot use")
        vectors = replace(vectors, senses=None)
    words, contexts = vectors.words.take(ids), vectors.context_vectors
    if contexts is not None and vectors.shares_words_with_contexts:
        contexts = replace(contexts, words=words, storage=contexts.storage.take(ids))
    return replace(
        vectors, words=words, storage=vectors.storage.take(ids), context_vectors=contexts
    )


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
    """int8 keeps a scale for each row, so that short vectors lose no more than long ones."""
    matrix = np.empty((len(vectors.words), vectors.dim), dtype)
    scales = np.empty(len(matrix), np.float32) if dtype == "int8" else None
    for span, rows in row_blocks(vectors):
        if scales is None:
            matrix[span] = _as_floats(rows, dtype, vectors.name)
        else:
            scales[span] = np.abs(rows).max(axis=1) / _INT8_MAX
            matrix[span] = np.rint(rows / np.where(scales[span] > 0, scales[span], 1)[:, None])
    return Storage(matrix, scales)


def _as_floats(rows: NDArray[Any], dtype: Dtype, name: str) -> NDArray[Any]:
    if (largest := max(rows.max(), -rows.min())) > np.finfo(dtype).max:
        raise WvError(f"{name}: {largest:g} is too large for {dtype}; use int8")
    return rows.astype(dtype)
