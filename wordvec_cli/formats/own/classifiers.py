"""Classifiers in wv's own container."""

import numpy as np

from wordvec_cli.core.classifiers import BagClassifier
from wordvec_cli.core.parameters import LONGEST_NGRAM
from wordvec_cli.formats.container import Container, Tensor, write_container
from wordvec_cli.formats.own.vectors import vocabulary_from, vocabulary_tensors
from wordvec_cli.streams.outputs import Output


def write_classifier(classifier: BagClassifier, output: Output) -> None:
    metadata = {
        "multi_label": classifier.is_multi_label,
        "subwords": classifier.ngram_lengths and list(classifier.ngram_lengths),
        "keep_case": classifier.keep_case,
        "provenance": classifier.provenance,
    }
    tensors: dict[str, Tensor] = {
        **vocabulary_tensors("labels", classifier.labels),
        "features": classifier.codes,
        "features.keys": classifier.keys.view(np.int64),
        "features.facts": classifier.facts,
        "features.unknown": classifier.unknown_squares,
        "biases": classifier.biases,
    }
    if classifier.outputs is not None:
        tensors["outputs"] = classifier.outputs
    write_container(output, "classifier", metadata, tensors)


def classifier_from(container: Container) -> BagClassifier:
    container.expect("classifier")
    labels, outputs = vocabulary_from(container, "labels"), None
    if "outputs" in container.tensors:
        outputs = container.tensor("outputs", "F32", len(labels), None)
    keys = container.tensor("features.keys", "I64", None).view(np.uint64)
    width = len(labels) if outputs is None else outputs.shape[1]
    codes = container.tensor("features", "I8", len(keys), width)
    facts = container.tensor("features.facts", "F32", len(keys), 2)
    biases = container.tensor("biases", "F32", len(labels))
    unknown = container.tensor("features.unknown", "F32", 3)
    numbers = [one for one in (facts, unknown, biases, outputs) if one is not None]
    if not (
        codes.size
        and labels.encoded()
        and keys.all()
        and (np.append(facts[:, 1], unknown) >= 0).all()
    ):
        raise container.corrupt("its features or labels are malformed")
    if not all(np.isfinite(one).all() for one in numbers):
        raise container.corrupt("some of its numbers are not finite")
    lengths = container.entry("subwords", list, None)
    if lengths is not None and not (
        list(map(type, lengths)) == [int, int] and 1 <= lengths[0] <= lengths[1] <= LONGEST_NGRAM
    ):
        raise container.corrupt("its subwords are malformed")
    return BagClassifier(
        labels=labels,
        keys=keys,
        codes=codes,
        facts=facts,
        unknown_squares=unknown,
        outputs=outputs,
        biases=biases,
        is_multi_label=container.entry("multi_label", bool),
        ngram_lengths=lengths and tuple(lengths),
        keep_case=container.entry("keep_case", bool),
        provenance=container.provenance(),
        name=container.name,
    )
