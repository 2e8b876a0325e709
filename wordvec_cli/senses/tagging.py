"""Marking the senses in a text."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import orjson

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.core.tiles import tile_workers, tiles
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.parallel import Workers
from wordvec_cli.queries.embedding import encode_for
from wordvec_cli.queries.lookup import find_words
from wordvec_cli.senses.contexts import context_rows_of
from wordvec_cli.senses.tagger import SenseTagger
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.word_table import spell_pieces

_TOKENS_AT_ONCE = 1 << 18
_ESCAPES = re.compile(rb"(#0)+$")


def word_rows(vectors: VectorSet, tokens: Vocabulary) -> Longs:
    """A token that is spelled like a sense is no sense, and no word."""
    ids = find_words(replace(vectors, tokenizer=NO_TOKENIZER), list(tokens))
    return np.where(ids < vectors.word_count, ids, -1)


def tagger_for(vectors: VectorSet, words: Longs, workers: Workers) -> SenseTagger:
    senses = vectors.sense_table()
    return SenseTagger(senses, words, context_rows_of(vectors, words, senses.encoder, workers))


def tag(
    vectors: VectorSet, source: TextSource, as_json: bool, threads: int | None
) -> Iterator[bytes]:
    """Line for line: text with the likeliest senses, or JSON with the weights of all."""
    names = vectors.words.encoded(first=len(vectors.words) - len(vectors.sense_table()))
    corpus = encode_for(vectors, source, threads)
    ids, tokens = corpus.ids.mapped(), corpus.words.encoded()
    with tile_workers(threads) as workers:
        tagger = tagger_for(vectors, word_rows(vectors, corpus.words), workers)

        def choose(span: slice) -> tuple[Ids, Longs, Floats]:
            places, piece = tagger.ambiguous(ids, span), ids[span].copy()
            chances = tagger.chances(ids, places)
            senses = tagger.firsts[ids[places]] + chances.argmax(axis=1)
            piece[places - span.start] = len(tokens) + senses
            return piece, places, chances

        spans = tiles(len(ids), _TOKENS_AT_ONCE)
        chosen = progress.counted(workers.map(choose, spans), "tagging", spans, "tokens")
        if as_json:
            yield from _json_lines(ids, spans, chosen, tagger, tokens, names)
        else:
            taken = set(names)
            # `#0` marks a real token that would pass for a sense.
            spelled = [token + b"#0" * (_ESCAPES.sub(b"", token) in taken) for token in tokens]
            yield from spell_pieces((piece for piece, _, _ in chosen), spelled + names)


def _json_lines(
    ids: Ids,
    spans: list[slice],
    chosen: Iterator[tuple[Ids, Longs, Floats]],
    tagger: SenseTagger,
    tokens: list[bytes],
    names: list[bytes],
) -> Iterator[bytes]:
    words, senses = ([key.decode(errors="replace") for key in keys] for keys in (tokens, names))
    line: list[dict[str, object]] = []
    for span, (_, places, chances) in zip(spans, chosen, strict=True):
        weights = dict(zip(places.tolist(), chances.astype(float).round(4).tolist(), strict=True))
        for place, token in enumerate(ids[span].tolist(), span.start):
            if token == LINE_END:
                yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
                line = []
            elif place in weights:
                own = senses[tagger.firsts[token] : tagger.firsts[token] + tagger.counts[token]]
                line.append(
                    {"word": words[token], "senses": dict(zip(own, weights[place], strict=False))}
                )
            else:
                line.append({"word": words[token]})
