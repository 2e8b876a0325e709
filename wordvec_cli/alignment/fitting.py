"""Fitting a map to its seeds, by the chosen method."""

import numpy as np

from wordvec_cli.alignment import linear, reranking
from wordvec_cli.alignment.induction import match
from wordvec_cli.alignment.language import Language
from wordvec_cli.alignment.linear import Matrices
from wordvec_cli.alignment.seeds import NO_WORD, Seeds, frequent_seeds, joined
from wordvec_cli.alignment.settings import AlignSettings
from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.vectors import unit
from wordvec_cli.parallel import Workers

_RERANKED_SEEDS, _FEWEST_TO_RERANK = 2000, 200
_MOST_CONTRASTED_PAIRS = 50_000


def fit_matrices(
    source: Language, target: Language, seeds: Seeds, settings: AlignSettings, workers: Workers
) -> Matrices:
    if settings.chosen_method == "procrustes":
        return linear.procrustes(seeds.source, seeds.target, workers)
    start = linear.vecmap(seeds.source, seeds.target, workers)
    if settings.chosen_method == "vecmap":
        return start
    from wordvec_cli.alignment.contrastive import contrastive

    if not settings.rows:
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


def learn_reranking(translator: Translator, pairs: Longs) -> tuple[float, float] | None:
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
    signs = reranking.signs(words, own, source, target, ids)
    return reranking.learn_weights(csls[usable], signs[usable], is_right[usable].astype(np.float32))
