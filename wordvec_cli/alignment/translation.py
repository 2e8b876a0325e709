"""Finding a word's nearest words in another language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordvec_cli.alignment import reranking
from wordvec_cli.alignment.hubness import REFERENCE_WORDS, index_target
from wordvec_cli.alignment.settings import NEIGHBORS, Retrieval
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.frequency import frequent_ids
from wordvec_cli.core.maps import Layer, Map, TargetIndex, Transform
from wordvec_cli.core.tiles import by_tiles, tile_workers
from wordvec_cli.core.vectors import VectorSet, check_one_space, unit
from wordvec_cli.core.vocabulary import encode_word
from wordvec_cli.errors import WvError
from wordvec_cli.queries.answers import Neighbor, neighbors_of
from wordvec_cli.queries.lookup import Entry
from wordvec_cli.topk.nearest import nearest
from wordvec_cli.topk.scoring import TileScores, scaled_products


@dataclass(frozen=True)
class _MappedCosines:
    """Cosines to the mapped target words, less half their hubness.

    The queries are taken back through the target's matrix, so that no target row is ever mapped.
    """

    directions: Floats
    offsets: Floats
    """Each direction's product with the target's mean."""
    normalizes: bool
    scales: Floats
    hubness: Floats | None = None
    tile_size: int = 512

    def __len__(self) -> int:
        return len(self.directions)

    def score(self, queries: slice, rows: Floats, inverse_norms: Floats, ids: Longs) -> TileScores:
        scales = self.scales[ids]
        factors = scales * inverse_norms if self.normalizes else scales
        penalties = np.zeros_like(scales) if self.hubness is None else self.hubness[ids] / 2
        directions, offsets = self.directions[queries], self.offsets[queries]
        if len(directions) <= rows.shape[1]:
            scores = scaled_products(directions, rows, factors)
            return TileScores.of(scores - np.outer(scales, offsets) - penalties[:, None])
        # For many queries, two more columns cost less than two more passes over the scores.
        left = np.column_stack([rows * factors[:, None], scales, penalties])
        return TileScores.of(left @ np.vstack([directions.T, -offsets, -np.ones_like(offsets)]))


class Translator:
    """Without a map, the two sets of vectors must share a space. They may be the same."""

    def __init__(
        self,
        mapping: Map | None,
        source: VectorSet,
        target: VectorSet,
        retrieval: Retrieval | None = None,
        among: Longs | int | None = None,
        threads: int | None = None,
    ) -> None:
        self.source, self.target, self._map = source, target, mapping or _identity(source, target)
        self.retrieval = retrieval or ("reranked" if self._map.reranking else "csls")
        if self.retrieval == "reranked" and not self._map.reranking:
            raise WvError("--retrieval reranked needs a contrastive map from a --dictionary")
        self._source_side = self._map.transform_for(source, "source")
        self._target_side = self._map.transform_for(target, "target")
        self.among = among
        """As it was given."""
        among = target.word_count if among is None and target.senses else among
        self._among = np.arange(min(among, len(target.words))) if isinstance(among, int) else among
        self._threads = threads
        self.is_one_vocabulary = mapping is None and source.fingerprint() == target.fingerprint()

    @cached_property
    def _index(self) -> TargetIndex:
        stored = self._map.index
        is_fit = stored is not None and len(stored.scales) == len(self.target.words)
        if stored is not None and is_fit and stored.fingerprint == self.target.fingerprint():
            return stored
        references = None
        if self.is_one_vocabulary and self._among is not None:
            others = frequent_ids(self.source, REFERENCE_WORDS + len(self._among))
            others = others[~np.isin(others, self._among)]
            references = others[:REFERENCE_WORDS] if len(others) else None
        sides = self._source_side, self._target_side
        with tile_workers(self._threads) as workers:
            return index_target(self.source, self.target, *sides, workers, references, self._among)

    def candidates(
        self, words: Sequence[str], rows: Floats, own: Longs, k: int
    ) -> tuple[Longs, Floats]:
        """The k best target ids for each word, and then -1. `own` holds the words' ids, or -1.

        The scores of CSLS lack the word's own r, which changes no order.
        """
        return self._ranked(words, self._queries(rows), own, k)

    def _ranked(
        self, words: Sequence[str], queries: _MappedCosines, own: Longs, k: int
    ) -> tuple[Longs, Floats]:
        if self.retrieval == "nn":
            return self._search(queries, own, k)
        weights = self._map.reranking if self.retrieval == "reranked" else None
        depth = max(k, reranking.DEPTH) if weights else k
        ids, halves = self._search(replace(queries, hubness=self._index.hubness), own, depth)
        scores = 2 * halves
        if weights:
            signs = reranking.signs(words, own, self.source, self.target, ids[:, : reranking.DEPTH])
            scores[:, : reranking.DEPTH] += np.einsum("nkf,f->nk", signs, weights)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(ids, order, 1), np.take_along_axis(scores, order, 1)

    def translate(self, entries: Sequence[Entry], k: int) -> list[list[Neighbor]]:
        if not entries:
            return []
        words, rows = [entry.word for entry in entries], np.array([entry.row for entry in entries])
        own = self.source.words.find_all(list(map(encode_word, words)))
        queries = self._queries(rows)
        ids, scores = self._ranked(words, queries, own, k)
        if self.retrieval != "nn":
            close, cosines = self._search(queries, own, NEIGHBORS)
            scores -= np.mean(cosines, axis=1, where=close >= 0, keepdims=True)
        return neighbors_of(self.target, ids, scores)

    def _queries(self, rows: Floats) -> _MappedCosines:
        side = self._target_side
        with tile_workers(self._threads) as workers:
            back = side.layers[0].matrix.T
            directions = by_tiles(lambda tile: unit(self._source_side(tile)) @ back, rows, workers)
        offsets = np.einsum(
            "ij,j", directions, np.zeros_like(back[0]) if side.mean is None else side.mean
        )
        return _MappedCosines(directions, offsets, side.normalizes, self._index.scales)

    def _search(self, queries: _MappedCosines, own: Longs, k: int) -> tuple[Longs, Floats]:
        # A word is not its own translation.
        excluded = own[:, None].tolist() if self.is_one_vocabulary else ()
        return nearest(self.target, queries, k, self._threads, self._among, excluded)


def _identity(source: VectorSet, target: VectorSet) -> Map:
    check_one_space([source, target])
    side = Transform([Layer(np.eye(source.dim, dtype=np.float32))], normalizes=True)
    return Map(side, side, source.space)
