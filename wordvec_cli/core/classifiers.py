"""What a classifier holds: wv's own, or fastText's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.provenance import Step


@dataclass(frozen=True, eq=False)
class BagClassifier:
    """A line's scores are the sum of its features' rows, scaled, times `outputs`, plus `biases`."""

    labels: Vocabulary
    keys: NDArray[np.uint64]
    """The hashes of the words, pairs and n-grams."""
    codes: NDArray[np.int8]
    facts: Floats
    """For each feature, the scale of its codes, and what it adds to a line's squared length."""
    unknown_squares: Floats
    """What an unknown word, pair and n-gram add to that. So a strange line gets weaker scores."""
    outputs: Floats | None
    """A row for each label. Without them, the features' rows hold a score for each label."""
    biases: Floats
    is_multi_label: bool
    """Each label has a probability of its own. Otherwise they share a softmax."""
    ngram_lengths: tuple[int, int] | None
    keep_case: bool
    provenance: list[Step]
    name: str = "the classifier"


@dataclass(frozen=True, eq=False)
class FastTextClassifier:
    labels: Vocabulary
    words: Vocabulary
    input_rows: Callable[[Longs], Floats]
    """The words' rows come first, and then the buckets'."""
    outputs: Floats
    loss: Literal["hs", "ns", "softmax", "ova"]
    buckets: int
    kept_buckets: Ids | None
    """After pruning, the buckets in ascending order, and below them their new numbers."""
    ngram_lengths: tuple[int, int] | None
    word_ngrams: int
    name: str

    @property
    def is_multi_label(self) -> bool:
        return self.loss in ("ns", "ova")


type ClassifierParts = BagClassifier | FastTextClassifier
