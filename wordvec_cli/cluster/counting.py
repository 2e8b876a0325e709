"""`vocab` and `cooc`, with each part counted by a worker and the sums made here."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from wordvec_cli.cluster.connection import Cluster, connect
from wordvec_cli.cluster.parts import PART_BYTES, Part, parts_of, whole_text
from wordvec_cli.core.matrix import Cells, Matrix
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.matrices import count_matrix, described, filter_for
from wordvec_cli.counting.merging import merge_matrices
from wordvec_cli.counting.settings import CountSettings, denominator
from wordvec_cli.counting.summing import RunningSum, spooled
from wordvec_cli.counting.vocabularies import sum_of
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.text.merging import sum_vocabularies
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.text.word_counter import count_words


def vocabulary_on(
    address: str,
    source: TextSource,
    word_filter: VocabularyFilter,
    memory: int,
    threads: int | None,
    part_bytes: int = PART_BYTES,
) -> Iterator[bytes]:
    parts = parts_of(source, part_bytes)
    with connect(address, threads) as cluster, _true_lines(cluster, source):
        yield from sum_of(cluster.map("counting", _words_of, parts), source, word_filter, memory)


def matrix_on(
    address: str,
    source: TextSource,
    counting: CountSettings,
    vocabulary: Vocabulary | None,
    threads: int | None,
    part_bytes: int = PART_BYTES,
) -> Matrix:
    if counting.unit == "pairs":
        raise UsageError("--scheduler does not apply to --pairs, whose sums depend on their order")
    parts, word_filter = parts_of(source, part_bytes), filter_for(source, counting, vocabulary)
    with (
        connect(address, threads) as cluster,
        _true_lines(cluster, source),
        Workers(threads) as workers,
    ):
        digest = cluster.submit(_digest, whole_text(source))
        seen = sum_vocabularies(cluster.map("counting words", _words_of, parts))
        if not seen:
            raise source.empty()
        kept, words = word_filter.choose(seen, source.name)
        shared = cluster.submit(_same, words)
        counted = cluster.map(
            "counting", _matrix_of, parts, shared, replace(counting, min_count=None)
        )
        if counting.unit == "windows":
            total = RunningSum(denominator(counting.recorded()), workers)
            for shard in counted:
                total.add(_on_disk(shard.cells))
            contexts, cells, is_labelled = words, total.total(), False
        else:
            shards = [replace(shard, words=words, cells=_on_disk(shard.cells)) for shard in counted]
            merged = merge_matrices(shards, None, threads)
            contexts, cells, is_labelled = (
                merged.contexts,
                merged.cells,
                merged.counting["labelled"],
            )
        is_complete = np.count_nonzero(kept >= 0) == len(seen)
        sha256 = cluster.result(digest)
    return described(
        source, counting, word_filter, words, contexts, cells, sha256, is_complete, is_labelled
    )


@contextmanager
def _true_lines(cluster: Cluster, source: TextSource) -> Iterator[None]:
    """A part numbers its lines from its own start, so a fault in the text is found again."""
    try:
        yield
    except WvError as error:
        if ", line " in str(error):
            cluster.result(cluster.submit(_digest, whole_text(source)))
        raise


def _on_disk(cells: Cells) -> Cells:
    return spooled([(np.diff(cells.starts), cells.columns[:], cells.values[:])], cells.width)


# The rest runs on the workers.


def _same(words: Vocabulary) -> Vocabulary:
    return words


def _digest(text: Part) -> str:
    digest = hashlib.sha256()
    for block in text.source().blocks():
        digest.update(block.data)
    return digest.hexdigest()


def _words_of(part: Part) -> Vocabulary:
    return count_words(part.source(), 1)


def _matrix_of(part: Part, words: Vocabulary, counting: CountSettings) -> Matrix:
    matrix = count_matrix(part.source(), counting, words, 1)
    cells = matrix.cells
    return replace(matrix, cells=replace(cells, columns=cells.columns[:], values=cells.values[:]))
