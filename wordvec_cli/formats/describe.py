"""What a file is and how it was made."""

from typing import Any

from wordvec_cli.formats.files import open_container
from wordvec_cli.formats.wv import vectors_from
from wordvec_cli.streams.inputs import PathLike


def describe(path: PathLike, verify: bool = False) -> dict[str, Any]:
    container = open_container(path, verify)
    vectors = vectors_from(container)
    has_contexts = vectors.context_matrix is not None
    facts = {
        "kind": container.kind,
        "format": "wv",
        "version": container.metadata["version"],
        "words": len(vectors.words),
        "dim": vectors.dim,
        "dtype": vectors.matrix.dtype.name,
        "contexts": len(vectors.context_words or vectors.words) if has_contexts else None,
        "tokens": int(vectors.words.counts.sum()),
        "space": vectors.space,
        "tokenizer": vectors.tokenizer,
        "bytes": len(container.data),
        "verified": verify or None,
        "provenance": vectors.provenance,
    }
    return {name: value for name, value in facts.items() if value is not None}
