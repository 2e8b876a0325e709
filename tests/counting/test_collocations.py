"""Phrases with small words inside."""

import math
from collections import Counter

import numpy as np
import pytest

import wordvec_cli as api
from wordvec_cli.counting import collocations


def prose(seed):
    random = np.random.default_rng(seed)
    units = ["de", "la", "dióxido de carbono", "río de la plata", *(f"w{n}" for n in range(60))]
    weights = np.array([30, 20, 1, 1, *(8 / np.arange(1, 61))])
    return [
        " ".join(random.choice(units, random.integers(1, 12), p=weights / weights.sum()))
        for _ in range(400)
    ]


def test_only_the_terms_are_found():
    found = {phrase for phrase, _, _ in api.phrases(prose(0)) if phrase.count(" ") > 1}
    assert found == {"dióxido de carbono", "río de la plata"}


@pytest.mark.parametrize("seed", range(3))
def test_terms_agree_with_plain_python(monkeypatch, seed):
    monkeypatch.setattr(collocations, "_TOKENS_AT_ONCE", 7)
    lines = [line.split() for line in prose(seed)]
    counts = Counter(word for line in lines for word in line)
    small = sorted(counts, key=lambda word: (-counts[word], word.encode()))[:32]
    terms = Counter(
        tuple(line[at : at + size])
        for line in lines
        for size in (3, 4)
        for at in range(len(line) - size + 1)
    )
    wanted = {}
    for (first, *inner, last), count in terms.items():
        rarer, commoner = sorted([counts[first], counts[last]])
        if all(word in small and counts[word] >= 4 * commoner for word in inner) and count >= max(
            2, 0.1 * rarer
        ):
            lift = count * counts.total() / (rarer * commoner)
            score = math.log(lift) / math.log(counts.total() / count)
            wanted[" ".join([first, *inner, last])] = pytest.approx((score, count), abs=1e-6)
    rows = api.phrases(lines, threshold=-1, min_count=2)
    assert {row[0]: row[1:] for row in rows if row[0].count(" ") > 1} == wanted
