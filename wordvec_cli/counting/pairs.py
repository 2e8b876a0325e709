"""Listing a corpus's (word, context) pairs as text."""

from collections.abc import Iterator

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.parameters import Window
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.kernels.windows import spell_pairs
from wordvec_cli.options.common import DEFAULT_SEED
from wordvec_cli.parallel import Workers
from wordvec_cli.text.corpus import encode_text
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

_SHARD_PAIRS = 1 << 17
_SPARE_BYTES = 8


def pair_lines(
    source: TextSource,
    word_filter: VocabularyFilter,
    window: Window,
    sample: float = 0,
    dynamic: bool = False,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
) -> Iterator[memoryview]:
    """`word<TAB>context` lines in the order of the text, many to a piece."""
    corpus = encode_text(source, word_filter, threads)
    with Workers(threads) as workers:
        windowing = Windowing(corpus, window, sample, dynamic, _SHARD_PAIRS)
        utf8, offsets = np.pad(corpus.words.utf8, (0, _SPARE_BYTES)), corpus.words.offsets
        widths = np.diff(offsets) + 1
        mixed_seed = int(np.random.default_rng(seed).integers(2**63))

        def spell(number: int) -> memoryview:
            pairs = windowing.shard(number, mixed_seed, windowing.new_windows()).pairs()
            text = np.empty(widths.take(pairs).sum() + _SPARE_BYTES, np.uint8)
            spell_pairs(pairs, utf8, offsets, text)
            return text[:-_SPARE_BYTES].data

        with progress.task("pairing", len(corpus.ids), "tokens") as task:
            for number, text in enumerate(workers.map(spell, range(len(windowing)))):
                yield text
                task.reach(windowing.cuts[number + 1])
