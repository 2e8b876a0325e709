"""From two sets of vectors and some seeds to a map."""

from dataclasses import replace
from typing import Any

import numpy as np

from wordvec_cli import progress
from wordvec_cli.alignment import quality, self_learning
from wordvec_cli.alignment.fitting import fit_matrices, learn_reranking
from wordvec_cli.alignment.hubness import index_target
from wordvec_cli.alignment.language import Language, prepare
from wordvec_cli.alignment.seeds import Seeds, frequent_seeds, gather, joined
from wordvec_cli.alignment.settings import AlignSettings
from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.maps import Map
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, space_id

_FEWEST_SEEDS_TO_REFINE = 5
_FEWEST_WORDS_TO_REFINE = 100
_AMPLE_SEEDS_PER_DIMENSION = 4
_FEWEST_TO_HOLD_OUT = 100


def align(
    source_vectors: VectorSet,
    target_vectors: VectorSet,
    settings: AlignSettings,
    threads: int | None = None,
) -> Map:
    random = np.random.default_rng(settings.seed)
    with tile_workers(threads) as workers:
        source, target = (
            prepare(vectors, settings.normalizes, workers)
            for vectors in (source_vectors, target_vectors)
        )
        _check_dimensions(source_vectors, target_vectors, settings)
        given = None if settings.unsupervised else gather(source, target, settings, workers)
        seeds, facts = _dictionary(source, target, given, settings, random, workers)
        matrices = fit_matrices(source, target, seeds, settings, workers)
        if not settings.rows or settings.refine:
            mapped = source.frequent @ matrices[0], target.frequent @ matrices[1]
            facts["mutual"] = quality.mutual_share(*mapped, workers)
        progress.note(quality.verdict(facts, source_vectors, target_vectors))
        sides = source.transform(matrices[0]), target.transform(matrices[1])
        index = (
            None if settings.rows else index_target(source_vectors, target_vectors, *sides, workers)
        )

    options = {
        name: True
        for name in ("dictionary", "identical", "parallel", "rows", "unsupervised", "refine")
        if getattr(settings, name)
    }
    normalize = "center" if settings.normalizes else "none"
    chosen = {"method": settings.chosen_method, "normalize": normalize, "seed": settings.seed}
    steps = [Step(command="align", options=options | chosen, input_sha256=seeds.digest())]
    is_rotation = settings.chosen_method == "procrustes" and not settings.normalizes
    space = target_vectors.space if is_rotation else space_id(steps, matrices[0].tobytes())
    mapping = Map(*sides, space, steps, facts, index)
    if given is None or not settings.dictionary or settings.chosen_method != "contrastive":
        return mapping
    translator = Translator(mapping, source_vectors, target_vectors, "csls", threads=threads)
    return replace(mapping, reranking=learn_reranking(translator, given.ids))


def _check_dimensions(source: VectorSet, target: VectorSet, settings: AlignSettings) -> None:
    if source.dim != target.dim and settings.unsupervised:
        raise WvError(
            f"{source.name} has {source.dim} dimensions and {target.name} {target.dim}; "
            "--unsupervised needs equal ones, which `wv reduce --dim` gives"
        )


def _dictionary(
    source: Language,
    target: Language,
    given: Seeds | None,
    settings: AlignSettings,
    random: np.random.Generator,
    workers: Workers,
) -> tuple[Seeds, dict[str, Any]]:
    """The pairs to fit, and what is known of them."""
    dim = min(source.vectors.dim, target.vectors.dim)
    facts: dict[str, Any] = {"seeds": 0 if given is None else len(given)}
    if given is not None:
        needed = _FEWEST_SEEDS_TO_REFINE if settings.refine else max(dim, 2)
        if (distinct := len({hash(row.tobytes()) for row in given.source})) < needed:
            remedy = (
                "" if settings.refine else f"; --refine can start from {_FEWEST_SEEDS_TO_REFINE}"
            )
            raise WvError(
                f"only {distinct:,} distinct seeds are usable, "
                f"and {dim} dimensions need {needed}{remedy}"
            )
        if distinct >= _FEWEST_TO_HOLD_OUT:
            facts |= quality.held_out(given, random, workers)
        if not settings.refine:
            return given, facts
    if min(len(source.frequent), len(target.frequent)) < _FEWEST_WORDS_TO_REFINE:
        raise WvError(f"self-learning needs {_FEWEST_WORDS_TO_REFINE} words or more on each side")
    sides = unit(source.frequent), unit(target.frequent)
    is_ample = facts["seeds"] >= _AMPLE_SEEDS_PER_DIMENSION * dim
    # Identical strings may be little but numerals, which pair up whether or not the words do.
    is_trusted = (
        facts.get("lead", 0) >= quality.LEAST_LEAD
        and is_ample
        and bool(settings.dictionary or settings.parallel or settings.rows)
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
