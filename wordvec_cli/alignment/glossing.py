"""Translating text word by word."""

from collections.abc import Iterator

import numpy as np

from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.tiles import tiles
from wordvec_cli.queries.embedding import encode_for, token_rows
from wordvec_cli.streams.text import Block, whole_lines
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.word_table import spell_pieces

_TOKENS_AT_ONCE = 1 << 20


def gloss(translator: Translator, source: TextSource, threads: int | None) -> Iterator[bytes]:
    """Line for line. A word with no vector stays as it is, and BPE pieces are joined again."""
    corpus = encode_for(translator.source, source, threads)
    ids, rows = token_rows(translator.source, corpus.words)
    words, known = corpus.words.encoded(), np.flatnonzero(rows.any(axis=1))
    if len(known):
        best = translator.candidates(list(corpus.words.take(known)), rows[known], ids[known], 1)[0][
            :, 0
        ]
        found = translator.target.words.take(best[best >= 0]).encoded()
        for place, word in zip(known[best >= 0].tolist(), found, strict=True):
            words[place] = word
    text = spell_pieces(
        (corpus.ids[span] for span in tiles(len(corpus.ids), _TOKENS_AT_ONCE)), words
    )
    tokenizer = translator.target.tokenizer
    if not tokenizer.has_pieces:
        return text
    blocks = whole_lines(Block(data, source.name, 0) for data in text)
    return (tokenizer.decode(block.data) for block in blocks)
