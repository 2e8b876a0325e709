"""A corpus as documents, one to a line."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from wordvec_cli.core.arrays import Doubles, Ids, Longs
from wordvec_cli.core.matrix import BAND_CELLS
from wordvec_cli.core.tiles import tiles
from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.errors import WvError, quoted
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.text.corpus import Corpus

_MOST_DOCUMENTS = 2**31 - 1


def occurrences(corpus: Corpus) -> Iterator[tuple[Ids, Ids, Doubles]]:
    """Each token's word, document and a count of one. A line end has a negative word."""
    done = 0
    for span in tiles(len(corpus.ids), BAND_CELLS):
        ids = corpus.ids[span]
        documents = done + np.cumsum(ids == LINE_END, dtype=np.int32)
        done = int(documents[-1])
        yield ids, documents, np.ones(len(ids))


def documents_of(corpus: Corpus) -> Vocabulary:
    """Their labels, or their line numbers, with their lengths as counts."""
    ends = [
        span.start + np.flatnonzero(corpus.ids[span] == LINE_END)
        for span in tiles(len(corpus.ids), BAND_CELLS)
    ]
    return named_documents(np.diff(np.concatenate([[-1], *ends])) - 1, corpus.labels, corpus.name)


def named_documents(lengths: Longs, labels: list[str], name: str) -> Vocabulary:
    if len(lengths) > _MOST_DOCUMENTS:
        raise WvError(f"{name}: more than {_MOST_DOCUMENTS:,} documents")
    if not labels:
        return Vocabulary.numbered(len(lengths), 1).with_counts(lengths)
    check_distinct(labels, name)
    return Vocabulary.of(list(map(encode_word, labels)), lengths)


def check_distinct(labels: list[str], name: str) -> None:
    ((label, count),) = Counter(labels).most_common(1)
    if count > 1:
        raise WvError(f"{name}: {count} documents have the id {quoted(label)}; ids must differ")
