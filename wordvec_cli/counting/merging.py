"""Adding up the vocabularies, or the matrices, of a corpus's shards."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.counting.documents import check_distinct
from wordvec_cli.counting.settings import denominator
from wordvec_cli.counting.summing import LooseCells, add_up, sum_loose_cells
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, canonical_json
from wordvec_cli.text.merging import sum_vocabularies
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

_FEWEST_RAREST_WORDS = 20


def merge_vocabularies(
    shards: Sequence[tuple[str, Vocabulary]], word_filter: VocabularyFilter
) -> Vocabulary:
    for name, shard in shards:
        if not shard.counts.all():
            raise WvError(f"{name}: a word has no count, so there is nothing to add up")
        if len(shards) > 1 and _looks_pruned(shard):
            raise WvError(
                f"{name} has no word rarer than {shard.counts.min()}, so it was pruned and its sum "
                "would be wrong; count shards whole, and give --min-count to `wv merge`"
            )
    return word_filter.choose(sum_vocabularies([shard for _, shard in shards]), shards[0][0])[1]


def _looks_pruned(vocabulary: Vocabulary) -> bool:
    """The file does not say, but whole counts do not stop short where they are most crowded."""
    counts, words = np.unique(vocabulary.counts, return_counts=True)
    is_cliff = counts[0] > 1 and words[0] >= max(_FEWEST_RAREST_WORDS, words.max() / 2)
    return bool(is_cliff and counts[0] + 1 in counts)


def merge_matrices(
    shards: Sequence[Matrix], pruning: VocabularyFilter | None, threads: int | None
) -> Matrix:
    """Windows and pairs are summed, and documents are put side by side. Pruning comes last."""
    first = shards[0]
    for shard in shards if len(shards) > 1 else ():
        _check_fits(shard, first)
    everything = sum_vocabularies([shard.words for shard in shards])
    words = everything
    if pruning is not None or first.vocabulary != "given":
        words = (pruning or VocabularyFilter(0)).choose(everything, first.name)[1]
    contexts, column_ids = _contexts(shards, words, pruning)
    row_ids = [words.find_all(shard.words.encoded()) for shard in shards]
    shape, unit = (len(words), len(contexts)), denominator(first.counting)

    def moved_cells() -> Iterator[LooseCells]:
        for shard, rows, columns in zip(shards, row_ids, column_ids, strict=True):
            for band in shard.cells.bands():
                yield rows[band.row_ids()], columns[band.columns], band.values

    is_aligned = all(
        np.array_equal(ids, np.arange(size))
        for side, size in zip((row_ids, column_ids), shape, strict=True)
        for ids in side
    )
    with Workers(threads) as workers:
        if is_aligned:
            cells = add_up([shard.cells for shard in shards], unit, workers)
        else:
            cells = sum_loose_cells(moved_cells(), shape, unit, workers)
    steps = [step for shard in shards for step in shard.provenance]
    options = (
        {"min_count": pruning.min_count, "max_size": pruning.max_size or False} if pruning else {}
    )
    digest = hashlib.sha256(canonical_json(steps)).hexdigest()
    has_all = len(words) == len(everything) and (pruning is None or first.unit != "pairs")
    return replace(
        first,
        words=words,
        contexts=contexts,
        cells=cells,
        vocabulary=first.vocabulary if has_all else "pruned",
        provenance=[*steps, Step(command="merge", options=options, input_sha256=digest)],
    )


def share_vocabulary(matrix: Matrix) -> Matrix:
    """Number the columns as the rows, if they are the same words."""
    columns = matrix.words.find_all(matrix.contexts.encoded())
    if not np.array_equal(np.sort(columns), np.arange(len(matrix.words))):
        return matrix
    pieces = ((band.row_ids(), columns[band.columns], band.values) for band in matrix.cells.bands())
    with Workers() as workers:
        cells = sum_loose_cells(pieces, (len(columns), len(columns)), 1, workers)
    return replace(matrix, contexts=matrix.words, cells=cells)


def _check_fits(shard: Matrix, first: Matrix) -> None:
    remedy = "merge the shards' vocabularies first, and count every shard with that --vocab"
    if shard.vocabulary == "pruned":
        raise WvError(
            f"{shard.name} dropped its own rare words, so the sum would be wrong; {remedy}"
        )
    ours, theirs = (
        {**one.counting, "tokenizer": one.tokenizer.recorded() or None} for one in (shard, first)
    )
    for name in ours:
        if ours[name] != theirs.get(name):
            raise WvError(
                f"{shard.name} was counted with other settings than {first.name}: "
                f"{name} {ours[name]}, not {theirs.get(name)}"
            )
    needs_one_vocabulary = first.unit == "windows" or "given" in (
        shard.vocabulary,
        first.vocabulary,
    )
    if needs_one_vocabulary and set(shard.words.encoded()) != set(first.words.encoded()):
        raise WvError(
            f"{shard.name} was counted over another vocabulary than {first.name}; {remedy}"
        )


def _contexts(
    shards: Sequence[Matrix], words: Vocabulary, pruning: VocabularyFilter | None
) -> tuple[Vocabulary, list[Longs]]:
    """The merged columns, and where each shard's columns go among them."""
    first, sides = shards[0], [shard.contexts for shard in shards]
    if first.unit == "documents":
        lengths = np.concatenate([side.counts for side in sides])
        places = np.split(np.arange(len(lengths)), np.cumsum(list(map(len, sides)))[:-1])
        if not first.counting.get("labelled"):
            return Vocabulary.numbered(len(lengths), 1).with_counts(lengths), places
        labels = [label for side in sides for label in side]
        check_distinct(labels, f"{first.name} and the other shards")
        return Vocabulary.of(list(map(encode_word, labels)), lengths), places
    contexts = words
    if any(shard.contexts is not shard.words for shard in shards):
        contexts = VocabularyFilter(pruning.min_count if pruning else 0).choose(
            sum_vocabularies(sides), first.name
        )[1]
    return contexts, [contexts.find_all(side.encoded()) for side in sides]
