"""The part of `evaluate` that is about classifiers."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from wordvec_cli.api.classifiers import Classifier, labelled_text, scorer_of
from wordvec_cli.evaluation.scores import Score
from wordvec_cli.formats.classifiers import holds_classifier, read_classifier
from wordvec_cli.formats.files import open_known
from wordvec_cli.formats.registry import OWN
from wordvec_cli.options.common import DEFAULT_SEED
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.inputs import OpenedPath, open_input

CLASSIFIER_OPTIONS = ("column", "label_column", "label_separator", "from_format")
_TAKEN = (*CLASSIFIER_OPTIONS, "separator", "header", "encoding", "k", "seed")


@contextmanager
def opened_model(model: Any, first_set: Any, asks_for_labels: bool) -> Iterator[Any]:
    """A Classifier if that is what `model` holds, and else something that `parts_of` takes.

    fastText's supervised .bin also holds word vectors, so there the test set decides.
    """
    if not isinstance(model, str | os.PathLike):
        yield model
        return
    with open_known(model) as found:
        is_classifier = holds_classifier(found) and (
            found.format is OWN or asks_for_labels or _may_be_labelled(first_set)
        )
        yield (
            Classifier(read_classifier(found)) if is_classifier else OpenedPath(model, found.source)
        )


def _may_be_labelled(test_set: Any) -> bool:
    from wordvec_cli.text.labelled import has_label_tokens

    if not isinstance(test_set, str | os.PathLike):
        return "__label__" in str(test_set[:1]) if isinstance(test_set, Sequence) else False
    if not os.path.isfile(test_set):
        return False
    with open_input(test_set) as source:
        return has_label_tokens(source)


def score_classifier(
    classifier: Classifier,
    against: object,
    sets: Sequence[Any],
    options: Mapping[str, Any],
    threads: int | None,
) -> list[Score]:
    """`options` holds those of `evaluate` that were given."""
    from wordvec_cli.evaluation.labels import score_labels

    for name in sorted(options.keys() - _TAKEN):
        raise does_not_apply(name, "a classifier")
    texts = [labelled_text(one, None, options) for one in sets]
    scorers = [scorer_of(one) for one in (classifier, against) if one is not None]
    seed = options.get("seed", DEFAULT_SEED)
    return [score_labels(scorers, text, options.get("k"), seed, threads) for text in texts]
