"""The best score of many analogy questions that are made of few words."""

import numpy as np

from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import kernel
from wordvec_cli.kernels.simd import LANES, load, store


@kernel
def best_scores(terms: Floats, questions: Longs, multiplies: bool, best: Floats) -> None:
    """Set row q of `best` to the lanes' maxima of `a - b + c`, or of `a * c / b`.

    A question names three rows of `terms`, which are whole vectors wide and finite.
    """
    width = terms.shape[1]
    for question in range(len(questions)):
        a, b, c = questions[question, 0], questions[question, 1], questions[question, 2]
        highest = simd.splat(-np.inf)
        for column in range(0, width, LANES):
            first, second = load(terms, a * width, column), load(terms, b * width, column)
            third = load(terms, c * width, column)
            score = first * third / second if multiplies else first - second + third
            highest = simd.maximum(score, highest)
        store(best, question * LANES, 0, highest)
