"""From a text, or a file of pairs, to a matrix of counts."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wordvec_cli.core.arrays import Doubles, Ids
from wordvec_cli.core.matrix import BAND_CELLS, Cells, Matrix
from wordvec_cli.core.parameters import DEFAULT_MIN_COUNT
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.documents import documents_of, occurrences
from wordvec_cli.counting.settings import CountSettings
from wordvec_cli.counting.summing import sum_loose_cells
from wordvec_cli.counting.window_counts import count_windows
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.text.corpus import Corpus, encode_text
from wordvec_cli.text.pair_files import encode_pairs
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter


def count_matrix(
    source: TextSource,
    counting: CountSettings,
    vocabulary: Vocabulary | None = None,
    threads: int | None = None,
) -> Matrix:
    """With a vocabulary, the rows are its words in its order, so that shards can be added up."""
    unit, recorded = counting.unit, counting.recorded()
    word_filter = filter_for(source, counting, vocabulary)
    with Workers(threads) as workers:
        if unit == "windows":
            corpus = encode_text(source, word_filter, threads, takes_pairs=True)
            contexts, cells = (
                corpus.words,
                count_windows(corpus, recorded, counting.memory, workers),
            )
        else:
            if unit == "pairs":
                corpus = encode_pairs(source, word_filter, threads)
                contexts, pieces = corpus.contexts, _listed_cells(corpus)
            else:
                corpus = encode_text(source, word_filter, threads, keeps_empty_lines=True)
                contexts, pieces = documents_of(corpus), occurrences(corpus)
            cells = sum_loose_cells(pieces, (len(corpus.words), len(contexts)), 1, workers)
    facts = corpus.sha256, corpus.is_complete, bool(corpus.labels)
    return described(source, counting, word_filter, corpus.words, contexts, cells, *facts)


def described(
    source: TextSource,
    counting: CountSettings,
    word_filter: VocabularyFilter,
    words: Vocabulary,
    contexts: Vocabulary,
    cells: Cells,
    sha256: str,
    is_complete: bool,
    is_labelled: bool,
) -> Matrix:
    """The cells, with the record of how they were counted."""
    unit, recorded = counting.unit, counting.recorded()
    recorded |= {"labelled": is_labelled} if unit == "documents" else {}
    # One shard of many may well be empty.
    if not len(cells) and not word_filter.is_fixed:
        raise WvError(
            f"{source.name}: no two words were left on one line, so there is nothing to count"
        )

    options: dict[str, Any] = {
        name: value for name, value in recorded.items() if name not in ("unit", "labelled")
    }
    options |= {unit: True} if unit != "windows" else {}
    options |= {"min_count": word_filter.min_count} | source.recorded(word_filter.among)
    return Matrix(
        words=words,
        contexts=contexts,
        cells=cells,
        counting=recorded,
        vocabulary="given" if word_filter.is_fixed else "complete" if is_complete else "pruned",
        tokenizer=source.tokenizer,
        provenance=[Step(command="cooc", options=options, input_sha256=sha256)],
        name=source.name,
    )


def filter_for(
    source: TextSource, counting: CountSettings, vocabulary: Vocabulary | None
) -> VocabularyFilter:
    if source.id_column is not None and counting.unit != "documents":
        raise UsageError("--id-column labels documents, so it needs --documents or --model lsa")
    if vocabulary is None:
        return VocabularyFilter(
            counting.min_count or (1 if counting.unit == "pairs" else DEFAULT_MIN_COUNT)
        )
    if counting.min_count is not None:
        # The file's counts decide, since a shard's own would give each shard other words.
        vocabulary = vocabulary.take(np.flatnonzero(vocabulary.counts >= counting.min_count))
        if not len(vocabulary):
            raise WvError(
                f"--vocab gives no word a count of {counting.min_count}; lower --min-count"
            )
    return VocabularyFilter(among=vocabulary, is_fixed=True)


def _listed_cells(corpus: Corpus) -> Iterator[tuple[Ids, Ids, Doubles]]:
    for span in tiles(len(corpus.ids) // 2, BAND_CELLS):
        words, contexts = corpus.ids[2 * span.start : 2 * span.stop].reshape(-1, 2).T
        yield words, contexts, corpus.weights[span] if corpus.weights else np.ones(len(words))
