"""How good a map is, without a test set."""

import math
from typing import Any

import numpy as np

from wordvec_cli.alignment.induction import Matching, match
from wordvec_cli.alignment.linear import procrustes
from wordvec_cli.alignment.seeds import NO_WORD, Seeds
from wordvec_cli.alignment.self_learning import Stage, self_learn
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.frequency import is_alphabetical
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers

LEAST_LEAD = 3.5
_LEAST_LEAD_OVER_DECOY = 0.08
_JUDGED_WORDS = 4000
_DECOY = (Stage(_JUDGED_WORDS, 0.1, 30, 100), Stage(_JUDGED_WORDS, 0.5, 4, 10))
_MOST_HELD_OUT = 1000
_HELD_OUT_SHARE = 0.2


def held_out(seeds: Seeds, random: np.random.Generator, workers: Workers) -> dict[str, Any]:
    """Fit a rotation to most of the seeds, and let each of the others find its partner among them.

    `lead` is by how many standard errors partners are closer than strangers are.
    """
    sources = np.where(seeds.ids[0] == NO_WORD, -2 - np.arange(len(seeds)), seeds.ids[0])
    distinct, firsts = np.unique(sources, return_index=True)
    count = min(_MOST_HELD_OUT, math.ceil(_HELD_OUT_SHARE * len(distinct)))
    chosen = random.permutation(len(distinct))[:count]
    test, rest = (
        seeds.take(firsts[chosen]),
        seeds.take(np.flatnonzero(~np.isin(sources, distinct[chosen]))),
    )
    rotation, _ = procrustes(rest.source, rest.target, workers)
    mapped, wanted = (
        unit(rows - rows.mean(axis=0)) for rows in (test.source @ rotation, test.target)
    )
    cosines = mapped @ wanted.T
    own = np.diag(cosines)
    lead = (own.mean() - cosines.mean()) / max(float(cosines.std()), 1e-9) * math.sqrt(count)
    return {
        "held_out": count,
        "held_out_found": round(float(np.mean(own >= cosines.max(axis=1))), 4),
        "lead": round(float(lead), 2),
    }


def mutual_share(source: Floats, target: Floats, workers: Workers) -> float:
    """How many frequent words of two mapped sides choose the word that chooses them."""
    source, target = unit(source[:_JUDGED_WORDS]), unit(target[:_JUDGED_WORDS])
    pairs = match(source, target, workers).mutual_pairs()
    return round(pairs.shape[1] / min(len(source), len(target)), 4)


def lead_over_decoy(
    source: Floats, target: Floats, pairs: Longs, random: np.random.Generator, workers: Workers
) -> float:
    """How much of the way to a perfect match a dictionary leads one learned from a random start.

    Self-learning makes any two spaces look alike, so only this comparison shows a real match.
    """
    sides = source[:_JUDGED_WORDS], target[:_JUDGED_WORDS]

    def settled(seeds: tuple[Floats, Floats], stages: tuple[Stage, ...]) -> Matching:
        learned = self_learn(*sides, seeds, stages, random, workers)
        rotation, _ = procrustes(source[learned[0]], target[learned[1]], workers)
        return match(sides[0] @ rotation, sides[1], workers)

    first, second = (
        random.standard_normal((sum(side.shape[1] for side in sides), side.shape[1]), np.float32)
        for side in sides
    )
    ours = settled((source[pairs[0]], target[pairs[1]]), _DECOY[1:])
    decoy = settled((first, second), _DECOY)
    # Where the match is easy, the decoy finds it too.
    same = float(np.mean(ours.forward == decoy.forward))
    return round(
        max((ours.cosine - decoy.cosine) / max(1 - decoy.cosine, 1e-6), same * (same > 0.2)), 4
    )


def verdict(facts: dict[str, Any], *files: VectorSet) -> str:
    """One line on a map that is better than chance. Any other is an error."""
    findings = []
    doubts = [
        f"{vectors.name} is in alphabetical order, which hides its frequent words"
        for vectors in files
        if is_alphabetical(vectors)
    ]
    if "lead" in facts:
        findings.append(
            f"{facts['held_out_found']:.0%} of {facts['held_out']:,} held-out seeds find their "
            "partner among the others"
        )
    if "mutual" in facts:
        findings.append(f"{facts['mutual']:.0%} of the frequent words translate back to themselves")
    if "lead_over_decoy" in facts:
        findings.append(f"the match leads a random start's by {facts['lead_over_decoy']:.0%}")
        if facts["lead_over_decoy"] < _LEAST_LEAD_OVER_DECOY:
            remedy = "give more seeds, with --dictionary"
            if doubts:
                remedy = f"{doubts[0]}: order its rows by falling frequency, or {remedy}"
            raise WvError(f"alignment failed: {findings[-1]}, which is chance; {remedy}")
    elif facts.get("lead", LEAST_LEAD) < LEAST_LEAD:
        raise WvError(
            f"alignment failed: {findings[0]}, which is chance; check that the seeds pair up"
        )
    return "; ".join([f"{facts['seeds']:,} seeds", *findings, *doubts])
