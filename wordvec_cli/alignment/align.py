"""From two sets of vectors and some seeds to a map."""

from dataclasses import replace
from typing import Any

import numpy as np

from wordvec_cli import progress
from wordvec_cli.alignment import linear, quality, reranking, self_learning
from wordvec_cli.alignment.hubness import index_target
from wordvec_cli.alignment.induction import match
from wordvec_cli.alignment.language import Language, prepare
from wordvec_cli.alignment.linear import Matrices
from wordvec_cli.alignment.seeds import NO_WORD, Seeds, frequent_seeds, gather, joined
from wordvec_cli.alignment.settings import Alignment
from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.maps import Map
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import Vectors, unit
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, space_id

_FEWEST_SEEDS_TO_REFINE = 5
_FEWEST_WORDS_TO_REFINE = 100
_FEWEST_HELD_OUT = 20
_LEAST_LEAD = 4
_LEAST_LEAD_OVER_DECOY = 0.08
_RERANKED_SEEDS, _FEWEST_TO_RERANK = 2000, 200
_MOST_CONTRASTED_PAIRS = 50_000


def align(
    source_vectors: Vectors, target_vectors: Vectors, job: Alignment, threads: int | None = None
) -> Map:
    random = np.random.default_rng(job.seed)
    with tile_workers(threads) as workers:
        source, target = (
            prepare(vectors, job.normalizes, workers)
            for vectors in (source_vectors, target_vectors)
        )
        _check_dimensions(source_vectors, target_vectors, job)
        given = None if job.unsupervised else gather(source, target, job, workers)
        seeds, facts = _dictionary(source, target, given, job, random, workers)
        matrices = _fit(source, target, seeds, job, workers)
        if not job.rows or job.refine:
            mapped = source.frequent @ matrices[0], target.frequent @ matrices[1]
            facts["mutual"] = quality.mutual_share(*mapped, workers)
        _judge(facts)
        sides = source.transform(matrices[0]), target.transform(matrices[1])
        index = None if job.rows else index_target(source_vectors, target_vectors, *sides, workers)

    options = {
        name: True
        for name in ("dictionary", "identical", "parallel", "rows", "unsupervised", "refine")
        if getattr(job, name)
    }
    normalize = "center" if job.normalizes else "none"
    settings = {"method": job.chosen_method, "normalize": normalize, "seed": job.seed}
    steps = [Step(command="align", options=options | settings, input_sha256=seeds.digest())]
    is_rotation = job.chosen_method == "procrustes" and not job.normalizes
    space = target_vectors.space if is_rotation else space_id(steps, matrices[0].tobytes())
    mapping = Map(*sides, space, steps, facts, index)
    if given is None or not job.dictionary or job.chosen_method != "contrastive":
        return mapping
    translator = Translator(mapping, source_vectors, target_vectors, "csls", threads=threads)
    return replace(mapping, reranking=_learn_reranking(translator, given.ids))


def _learn_reranking(translator: Translator, pairs: Longs) -> tuple[float, float] | None:
    """From the rarest seeds, which are most like the words that are still to be translated."""
    source, target = translator.source, translator.target
    pairs = pairs[:, (pairs != NO_WORD).all(axis=0)]
    own = np.unique(pairs[0])[-_RERANKED_SEEDS:]
    if len(own) < _FEWEST_TO_RERANK or len(target.words) < 2 * reranking.DEPTH:
        return None
    words = list(source.words.take(own))
    ids, csls = translator.candidates(words, source.rows(own), own, reranking.DEPTH)
    size = len(target.words)
    is_right = np.isin(own[:, None] * size + ids, pairs[0] * size + pairs[1])
    usable = is_right.any(axis=1) & (ids >= 0).all(axis=1)
    if usable.sum() < _FEWEST_TO_RERANK:
        return None
    signs = reranking.signs(words, own, target.words, ids)
    return reranking.learn_weights(csls[usable], signs[usable], is_right[usable].astype(np.float32))


def _check_dimensions(source: Vectors, target: Vectors, job: Alignment) -> None:
    if source.dim != target.dim and job.unsupervised:
        raise WvError(
            f"{source.name} has {source.dim} dimensions and {target.name} {target.dim}; "
            "--unsupervised needs equal ones, which `wv reduce --dim` gives"
        )


def _dictionary(
    source: Language,
    target: Language,
    given: Seeds | None,
    job: Alignment,
    random: np.random.Generator,
    workers: Workers,
) -> tuple[Seeds, dict[str, Any]]:
    """The pairs to fit, and what is known of them."""
    dim = min(source.vectors.dim, target.vectors.dim)
    facts: dict[str, Any] = {"seeds": 0 if given is None else len(given)}
    if given is not None:
        needed = _FEWEST_SEEDS_TO_REFINE if job.refine else max(dim, 2)
        if (distinct := len(np.unique(given.source[:, :8], axis=0))) < needed:
            remedy = "" if job.refine else f"; --refine can start from {_FEWEST_SEEDS_TO_REFINE}"
            raise WvError(
                f"only {distinct:,} seeds are usable, and {dim} dimensions need {needed}{remedy}"
            )
        if distinct >= 2 * dim + 5 * _FEWEST_HELD_OUT:
            facts |= quality.held_out(given, random, workers)
        if not job.refine:
            return given, facts
    if min(len(source.frequent), len(target.frequent)) < _FEWEST_WORDS_TO_REFINE:
        raise WvError(f"self-learning needs {_FEWEST_WORDS_TO_REFINE} words or more on each side")
    sides = unit(source.frequent), unit(target.frequent)
    # Identical strings may be little but numerals, which pair up whether or not the words do.
    is_trusted = facts.get("lead", 0) >= _LEAST_LEAD and bool(
        job.dictionary or job.parallel or job.rows
    )
    start = given or frequent_seeds(source, target, self_learning.first_guess(*sides, workers))
    stages = self_learning.POLISH if is_trusted else self_learning.SEARCH + self_learning.POLISH
    pairs = self_learning.self_learn(
        *sides, (start.source, start.target), stages, random, workers, is_trusted
    )
    if not is_trusted:
        facts["lead_over_decoy"] = quality.lead_over_decoy(*sides, pairs, random, workers)
    induced = frequent_seeds(source, target, pairs)
    return (induced if given is None else joined([given, induced])), facts


def _fit(
    source: Language, target: Language, seeds: Seeds, job: Alignment, workers: Workers
) -> Matrices:
    if job.chosen_method == "procrustes":
        return linear.procrustes(seeds.source, seeds.target, workers)
    start = linear.vecmap(seeds.source, seeds.target, workers)
    if job.chosen_method == "vecmap":
        return start
    from wordvec_cli.alignment.contrastive import contrastive

    if not job.rows:
        # Alone, the seeds would push every other word away, as a negative and never a partner.
        mapped = unit(source.frequent @ start[0]), unit(target.frequent @ start[1])
        seeds = joined(
            [seeds, frequent_seeds(source, target, match(*mapped, workers).mutual_pairs())]
        )
        start = linear.vecmap(seeds.source, seeds.target, workers)
    seeds = seeds.take(np.arange(min(len(seeds), _MOST_CONTRASTED_PAIRS)))
    (first, sources), (second, targets) = (
        _with_seeds(source, seeds.source, seeds.ids[0]),
        _with_seeds(target, seeds.target, seeds.ids[1]),
    )
    return contrastive((first, second), np.stack([sources, targets]), start, workers)


def _with_seeds(side: Language, rows: Floats, ids: Longs) -> tuple[Floats, Longs]:
    """The frequent words and the seeds, each word once; and where the seeds are among them."""
    keys = np.where(ids == NO_WORD, len(side.vectors.words) + np.arange(len(ids)), ids)
    _, firsts, places = np.unique(
        np.append(side.frequent_ids, keys), return_index=True, return_inverse=True
    )
    return np.vstack([side.frequent, rows])[firsts], places[len(side.frequent) :]


def _judge(facts: dict[str, Any]) -> None:
    findings = []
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
            raise WvError(
                f"alignment failed: {findings[-1]}, which is chance; give more seeds, with --dictionary"
            )
    elif facts.get("lead", _LEAST_LEAD) < _LEAST_LEAD:
        raise WvError(
            f"alignment failed: {findings[0]}, which is chance; check that the seeds pair up"
        )
    progress.note("; ".join([f"{facts['seeds']:,} seeds", *findings]))
