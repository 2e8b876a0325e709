"""Two signs of a translation that vectors miss: a like frequency, and a like spelling.

How much each counts is learned from the dictionary, so it is nothing where it does not help.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wordvec_cli.core.adam import Adam
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.frequency import frequency_ranks
from wordvec_cli.core.vectors import VectorSet

DEPTH = 30
"""This many of the best by CSLS are ranked again."""
_RANK_OFFSET = 100
_STEPS, _RATE = 200, 0.5
_FIRST_WEIGHTS = (10, 0, 0)


def signs(
    words: Sequence[str], own: Longs, source: VectorSet, target: VectorSet, candidates: Longs
) -> Floats:
    """For each word and each of its candidates, two numbers from 0 to 1. `own` holds ids, or -1."""
    from rapidfuzz.distance.Indel import normalized_similarity

    found = np.maximum(candidates, 0)
    distinct, places = np.unique(found, return_inverse=True)
    spelled = [word.lower() for word in target.words.take(distinct)]
    lists: Any = places.reshape(found.shape).tolist()
    likeness = [
        [normalized_similarity(word, spelled[place]) for place in row]
        for word, row in zip(map(str.lower, words), lists, strict=True)
    ]
    nearness = np.zeros(found.shape)
    ours, theirs = frequency_ranks(source), frequency_ranks(target)
    if ours is not None and theirs is not None:
        ranks = np.where(own < 0, len(ours), ours[own])[:, None]
        nearness = np.sqrt(np.minimum(1, (ranks + _RANK_OFFSET) / (theirs[found] + _RANK_OFFSET)))
    return np.stack([nearness, np.square(likeness)], axis=-1).astype(np.float32)


def learn_weights(csls: Floats, evidence: Floats, is_right: Floats) -> tuple[float, float]:
    """By InfoNCE over each word's candidates, on the scale of CSLS."""
    features = np.concatenate([csls[..., None], evidence], axis=-1)
    weights = np.array(_FIRST_WEIGHTS, np.float32)
    optimizer = Adam([weights])
    for step in range(_STEPS):
        logits = np.einsum("nkf,f->nk", features, weights)
        chances = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -50))
        right = chances * is_right
        errors = chances / chances.sum(axis=1, keepdims=True) - right / right.sum(
            axis=1, keepdims=True
        )
        optimizer.step([np.einsum("nk,nkf->f", errors, features)], _RATE * (1 - step / _STEPS))
        np.maximum(weights, (1, 0, 0), out=weights, casting="unsafe")
    return round(float(weights[1] / weights[0]), 4), round(float(weights[2] / weights[0]), 4)
