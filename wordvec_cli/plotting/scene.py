"""What a picture shows: which words, where they stand, and how they are grouped."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.frequency import note_unless_frequent
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet, check_one_space, unit
from wordvec_cli.errors import UsageError, WvError, quoted
from wordvec_cli.formats.dictionary import read_dictionary
from wordvec_cli.formats.vocab import read_word_list
from wordvec_cli.parallel import Workers
from wordvec_cli.plotting.settings import PlotSettings
from wordvec_cli.queries.lookup import find_word, find_words, rows_of
from wordvec_cli.reduction import manifolds
from wordvec_cli.reduction.pca import pca
from wordvec_cli.reduction.settings import ReduceSettings
from wordvec_cli.topk.neighborhoods import closest_directions, closest_points

_MOST_WORDS = 100_000
_FEWEST_FOR_TSNE = 50
_WORDS_PER_CLUSTER = 10
_NEIGHBORS = 10


@dataclass(frozen=True)
class Scene:
    """The earlier a word, the sooner it gets a label."""

    title: str
    method: Literal["pca", "tsne"] | None
    words: list[str]
    places: Floats
    files: Longs
    file_names: list[str]
    clusters: Longs
    color: Literal["cluster", "file"]
    arrows: list[tuple[int, int]]
    neighbors: Longs
    """By all the dimensions, among the words that are shown."""
    closeness: Floats
    """Cosines; or distances, where no method was needed."""


def compose_scene(
    files: Sequence[VectorSet], settings: PlotSettings, threads: int | None = None
) -> Scene:
    check_one_space(files)
    pairs = [] if settings.arrows is None else read_dictionary(settings.arrows)
    words, origins, rows = _choose(files, settings, [word for pair in pairs for word in pair])
    is_flat = rows.shape[1] <= 2
    if is_flat and settings.method:
        raise UsageError("--method does not apply to two dimensions, which are drawn as they are")
    with tile_workers(threads) as workers:
        # Arrows that are parallel stay so only under a linear projection.
        method = settings.method or ("pca" if pairs or len(words) < _FEWEST_FOR_TSNE else "tsne")
        places = (
            np.pad(rows, ((0, 0), (0, 2 - rows.shape[1])))
            if is_flat
            else _project(rows, method, settings.seed, workers)
        )
        points = rows if is_flat else unit(rows)
        search = closest_points if is_flat else closest_directions
        neighbors, closeness = search(points, _NEIGHBORS, workers)
        clusters = _clusters(points, settings)
    names = [PurePath(vectors.name).name for vectors in files]
    names = names if len(set(names)) == len(names) else [vectors.name for vectors in files]
    return Scene(
        title=", ".join(names) + ("" if is_flat else " (PCA)" if method == "pca" else " (t-SNE)"),
        method=None if is_flat else method,
        words=words,
        places=places,
        files=origins,
        file_names=names,
        clusters=clusters,
        color=settings.color or ("file" if len(files) > 1 else "cluster"),
        arrows=_arrows(files, pairs, words, origins),
        neighbors=neighbors,
        closeness=closeness,
    )


def _spelled(vectors: VectorSet, word: str, row: int | None) -> str:
    return word if row is None or row < 0 else vectors.words[row]


def _choose(
    files: Sequence[VectorSet], settings: PlotSettings, wanted: list[str]
) -> tuple[list[str], Longs, Floats]:
    """The words, each one's file and their vectors. The files take turns, to share the labels."""
    if settings.words is not None:
        listed = read_word_list(
            settings.words, lambda word: any(find_word(one, word) is not None for one in files)
        )
        wanted = wanted + listed[: settings.top]
    top = (
        0 if settings.words is not None else settings.top or (0 if wanted else settings.default_top)
    )
    if sum(len(wanted) + min(top, len(one.words)) for one in files) > _MOST_WORDS:
        raise WvError(f"a picture holds up to {_MOST_WORDS:,} words; choose some with --top")
    entries, blocks, is_found = [], [], np.zeros(len(wanted), bool)
    for number, vectors in enumerate(files):
        note_unless_frequent(vectors, top)
        first = np.arange(min(top, len(vectors.words)))
        # The origin is a place like any other on a plane, and no vector elsewhere.
        ids = find_words(vectors, wanted, with_zeros=vectors.dim <= 2)
        rows = np.vstack([rows_of(vectors, wanted, ids), vectors.rows(first)])
        has_vector = rows.any(axis=1) | ((np.append(ids, first) >= 0) & (vectors.dim <= 2))
        is_found |= has_vector[: len(wanted)]
        words = [_spelled(vectors, *entry) for entry in zip(wanted, ids.tolist(), strict=True)]
        words += vectors.words.take(first)
        places = {words[place]: place for place in np.flatnonzero(has_vector)[::-1].tolist()}
        kept = sorted(places.values())
        entries += [(place, number, words[place]) for place in kept]
        blocks.append(rows[kept])
    if not is_found.all():
        example = quoted(wanted[int(is_found.argmin())])
        progress.note(
            f"{np.sum(~is_found):,} of {len(wanted):,} words have no vector, such as {example}"
        )
    if len(entries) < 2:
        raise WvError("a picture needs two words or more whose vectors are not zero")
    order = sorted(range(len(entries)), key=entries.__getitem__)
    origins = np.array([entries[place][1] for place in order])
    return [entries[place][2] for place in order], origins, np.vstack(blocks)[order]


def _project(rows: Floats, method: Literal["pca", "tsne"], seed: int, workers: Workers) -> Floats:
    settings = ReduceSettings(method, dim=2, seed=seed)
    if method == "tsne":
        manifolds.check_size(len(rows), settings)
        return manifolds.tsne(rows, settings, workers)[0]
    points = manifolds.as_points(rows)
    return pca(VectorSet.numbered(points), settings, workers)[0](points)


def _clusters(points: Floats, settings: PlotSettings) -> Longs:
    from scipy.cluster.vq import kmeans2

    wanted = settings.clusters or min(
        settings.default_clusters, max(1, len(points) // _WORDS_PER_CLUSTER)
    )
    count = min(wanted, len({hash(point.tobytes()) for point in points}))
    with warnings.catch_warnings(action="ignore"):  # An empty cluster does no harm.
        random = np.random.default_rng(settings.seed)
        return kmeans2(points, count, iter=20, minit="++", seed=random)[1].astype(np.int64)


def _arrows(
    files: Sequence[VectorSet], pairs: list[tuple[str, str]], words: list[str], origins: Longs
) -> list[tuple[int, int]]:
    """An arrow starts in the first file that has its word, and ends in the last."""
    shown = {key: place for place, key in enumerate(zip(origins.tolist(), words, strict=True))}

    def places_of(word: str) -> list[int]:
        keys = enumerate(_spelled(one, word, find_word(one, word)) for one in files)
        return [shown[key] for key in keys if key in shown]

    ends = ((places_of(tail), places_of(head)) for tail, head in pairs)
    return [(tails[0], heads[-1]) for tails, heads in ends if tails and heads]
