"""What each feature stands for in training: a weighted bag of the table's rows.

A pair or an n-gram stands for its own row, weighted by its rarity. A word also stands for its
n-grams and for its pretrained vector. A trained word is thus one sum, so that predicting needs
n-grams only for the words that it does not know.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordvec_cli import progress
from wordvec_cli.classification.examples import Examples
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.tiles import tiles
from wordvec_cli.kernels.bags import Bags, expand_bags
from wordvec_cli.kernels.features import KIND, NGRAM, PAIR, WORD
from wordvec_cli.parallel import ObjectPool, Workers
from wordvec_cli.training.bag_store import BagStore, sums_by_bag

if TYPE_CHECKING:
    from wordvec_cli.classification.pretrained import Pretrained

_WEIGHTS = {WORD: 1.0, PAIR: 0.7, NGRAM: 0.3}
# In a larger table, the pairs and n-grams of a single line cost much and teach little.
_MOST_NUMBERS_WITH_SINGLES = 1 << 23
_WORDS_AT_ONCE, _ENTRIES_AT_ONCE = 1 << 14, 1 << 15


class Weighting(NamedTuple):
    meanings: Bags
    """A bag for each feature. That of a dropped one is empty."""
    squares: Floats
    """Their squared lengths."""
    unknown_squares: Floats
    """For each kind, that of a feature of a single line, as those of held-out lines count."""
    rows: int

    @property
    def kept(self) -> Longs:
        return np.flatnonzero(self.squares)


def weigh(
    examples: Examples,
    lengths: tuple[int, int] | None,
    width: int,
    most_numbers: int,
    pretrained: "Pretrained | None",
) -> Weighting:
    """The n-grams join the examples' index."""
    holders, ngrams = _ngrams(examples, lengths)
    kinds, lines = (examples.index.keys & KIND).astype(np.uint8), len(examples.labels.starts) - 1
    frequencies = np.pad(examples.frequencies, (0, len(kinds) - len(examples.frequencies)))
    # A line may hold an n-gram in several words, so their sum is only an estimate.
    shared = np.bincount(ngrams, frequencies[holders], len(kinds))
    frequencies = frequencies + lines * -np.expm1(-shared / lines)
    rarities = (1 + np.log((1 + lines) / (1 + frequencies))).astype(np.float32)
    by_kind = np.array([0, *_WEIGHTS.values()], np.float32)
    weights = rarities * by_kind[kinds]
    unknown = np.square(by_kind[1:] * np.float32(1 + np.log((1 + lines) / 2)))
    own = np.flatnonzero(frequencies)
    if len(own) * width > _MOST_NUMBERS_WITH_SINGLES:
        own = own[(kinds[own] == WORD) | (frequencies[own] > 1)]
        unknown[1:] = 0
    if len(own) * width > most_numbers:
        progress.note(f"keeping the {most_numbers // width:,} commonest of {len(own):,} features")
    # The rows that most bags hold lie together, and stay in the cache.
    own = own[np.argsort(-frequencies[own], kind="stable")[: most_numbers // width]]
    row_of = np.full(len(kinds), -1, np.int32)
    row_of[own] = np.arange(len(own))

    is_kept = row_of >= 0
    if pretrained is not None:
        is_kept[pretrained.ids] = True
    is_used = (row_of[ngrams] >= 0) & is_kept[holders]
    members = np.append(own, ngrams[is_used])
    owners, ids, factors = np.append(own, holders[is_used]), row_of[members], weights[members]
    rows = len(own)
    if pretrained is not None:
        dim = pretrained.rows.shape[1]
        owners = np.append(owners, np.repeat(pretrained.ids, dim))
        ids = np.append(ids, np.tile(np.arange(rows, rows + dim, dtype="i4"), len(pretrained.ids)))
        factors = np.append(factors, pretrained.rows * rarities[pretrained.ids, None])
        rows += dim
    order = np.argsort(owners, kind="stable")
    starts = np.cumsum(np.insert(np.bincount(owners, minlength=len(kinds)), 0, 0))
    meanings = Bags(starts, ids[order], factors[order]).read_only()
    return Weighting(meanings, sums_by_bag(meanings, np.square(meanings.weights)), unknown, rows)


def _ngrams(examples: Examples, lengths: tuple[int, int] | None) -> tuple[Longs, Longs]:
    """For each n-gram of each word, the ids of both."""
    ids, holders, ngrams = examples.word_ids, [np.empty(0, int)], [np.empty(0, int)]
    for span in tiles(len(examples.words), _WORDS_AT_ONCE) if lengths else ():
        assert lengths is not None
        bags = examples.index.add_ngrams(b"\n".join([*examples.words[span], b""]), lengths)
        holders.append(np.repeat(ids[span], np.diff(bags.starts)))
        ngrams.append(bags.ids.astype(np.int64))
    return np.concatenate(holders), np.concatenate(ngrams)


def expanded(store: BagStore, weighting: Weighting, workers: Workers) -> tuple[Bags, Floats]:
    """Each line as a bag of rows, and that bag's squared length."""
    sizes = np.diff(weighting.meanings.starts)
    places = ObjectPool(lambda: np.zeros(weighting.rows, np.int32))

    def expand(lines: Bags) -> tuple[Bags, Floats]:
        most = min(int(sizes[lines.ids].sum()), weighting.rows * (len(lines.starts) - 1))
        into = Bags.empty(len(lines.starts) - 1, most)
        with places.borrow() as scratch:
            expand_bags(lines, weighting.meanings, weighting.squares, scratch, into)
        bags = into.filled()
        return bags, sums_by_bag(bags, np.square(bags.weights))

    result, squares = BagStore(), []
    for bags, own in workers.map(expand, store.pieces(_ENTRIES_AT_ONCE)):
        result.append(bags)
        squares.append(own)
    return result.mapped(), np.concatenate(squares)
