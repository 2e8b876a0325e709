"""What a file is and how it was made."""

import re
from typing import Any

from wordvec_cli.core.classifiers import BagClassifier
from wordvec_cli.core.maps import Map
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.classifiers import holds_classifier, read_classifier
from wordvec_cli.formats.container import Container, kind_of, read_container, version_of
from wordvec_cli.formats.files import DetectedFile, open_known
from wordvec_cli.formats.foreign.text_layout import first_lines
from wordvec_cli.formats.labels import Labels
from wordvec_cli.formats.own.tokenizers import tokenizer_parts
from wordvec_cli.formats.registry import OWN
from wordvec_cli.formats.vocab import read_vocabulary
from wordvec_cli.streams.inputs import OpenedPath, PathLike


def describe(
    path: PathLike, labels: Labels, verify: bool = False, from_format: str | None = None
) -> dict[str, Any]:
    with open_known(path, from_format, labels.dialect) as found:
        if found.format is None and b"\n\x05<unk>" in found.source.peek(64):
            return _bpe_facts(OpenedPath(path, found.source))
        if found.format is None:
            return _vocabulary_facts(found, path)
        if found.format is OWN and kind_of(found.source) == "checkpoint":
            return _checkpoint_facts(read_container(found.source), verify)
        if holds_classifier(found):
            return _classifier_facts(found, verify)
        is_own = found.format is OWN
        version = version_of(found.source) if is_own else None
        content = found.read(labels, verify)
    if isinstance(content, Map):
        return _map_facts(content, version, verify)
    facts = {
        "kind": "vectors" if isinstance(content, VectorSet) else "matrix",
        "format": found.format.name,
        "version": version,
        "words": len(content.words),
        **(
            _vector_facts(content)
            if isinstance(content, VectorSet)
            else _matrix_facts(content, verify)
        ),
        "tokens": int(content.words.counts.sum()) or None,
        "tokenizer": tokenizer_parts(content.tokenizer)[0],
        "verified": verify or None,
        "provenance": content.provenance if is_own else None,
    }
    return {name: value for name, value in facts.items() if value is not None}


def _vector_facts(vectors: VectorSet) -> dict[str, Any]:
    subwords = vectors.subwords
    return {
        "dim": vectors.dim,
        "dtype": vectors.storage.dtype,
        "contexts": vectors.context_vectors and len(vectors.context_vectors.words),
        "subwords": subwords and f"{subwords.shortest}-{subwords.longest}",
        "buckets": subwords and subwords.buckets,
        "senses": None if vectors.senses is None else len(vectors.senses),
        "weighted": vectors.pooling and True,
        "space": vectors.space,
    }


def _matrix_facts(matrix: Matrix, verify: bool) -> dict[str, Any]:
    return {
        "contexts": len(matrix.contexts),
        "cells": len(matrix.cells),
        "total": sum(float(band.values.sum()) for band in matrix.cells.bands()) if verify else None,
        **matrix.counting,
        "vocabulary": matrix.vocabulary,
    }


def _map_facts(mapping: Map, version: int | None, verify: bool) -> dict[str, Any]:
    target = mapping.target
    facts = {
        "kind": "map",
        "format": "wv",
        "version": version,
        "source_dim": mapping.source.dim,
        "source_space": mapping.source.space,
        "target_dim": target and target.dim,
        "target_space": target and target.space,
        "dim": mapping.source.layers[-1].matrix.shape[1],
        "space": mapping.space,
        **mapping.quality,
        "verified": verify or None,
        "provenance": mapping.provenance,
    }
    return {name: value for name, value in facts.items() if value is not None}


def _classifier_facts(found: DetectedFile, verify: bool) -> dict[str, Any]:
    version = version_of(found.source) if found.format is OWN else None
    model = read_classifier(found, verify)
    facts = {
        "kind": "classifier",
        "format": "wv" if version else "fasttext",
        "version": version,
        "labels": len(model.labels),
        "multi_label": model.is_multi_label,
        "dim": None if model.outputs is None else model.outputs.shape[1],
        "subwords": model.ngram_lengths and "{}-{}".format(*model.ngram_lengths),
    }
    if isinstance(model, BagClassifier):
        facts |= {"features": len(model.keys), "verified": verify or None}
        facts["provenance"] = model.provenance
    else:
        facts |= {"words": len(model.words), "buckets": model.buckets, "loss": model.loss}
    return {name: value for name, value in facts.items() if value is not None}


def _checkpoint_facts(container: Container, verify: bool) -> dict[str, Any]:
    if verify:
        container.verify()
    return {
        "kind": "checkpoint",
        "format": "wv",
        "version": container.metadata["version"],
        "epoch": len(container.entry("losses", list)),
        **({"verified": True} if verify else {}),
        "provenance": container.provenance(),
    }


def _bpe_facts(path: PathLike) -> dict[str, Any]:
    from wordvec_cli.text.bpe import processor, read_model

    pieces = processor(read_model(path)).get_piece_size()
    return {"kind": "bpe", "format": "sentencepiece", "pieces": pieces}


def _vocabulary_facts(found: DetectedFile, path: PathLike) -> dict[str, Any]:
    lines = [
        re.split(rb"\s+|[,;](?=\d+$)", line)
        for line in map(bytes.strip, first_lines(found.source))
        if line
    ]
    if not lines or len(lines[-1]) != 2 or not lines[-1][1].isdigit():
        raise WvError(f"{found.source.name}: not vectors, a matrix or a vocabulary that wv knows")
    words = read_vocabulary(OpenedPath(path, found.source))
    return {
        "kind": "vocabulary",
        "format": "tsv",
        "words": len(words),
        "tokens": int(words.counts.sum()),
    }
