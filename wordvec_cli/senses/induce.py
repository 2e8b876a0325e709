"""From a corpus and its vectors to the same vectors with senses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice, takewhile

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Ids, Longs
from wordvec_cli.core.senses import EXAMPLES, ContextEncoder, Senses
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.tiles import tile_workers, tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.senses import ContextRows
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.senses.clustering import WordSenses, find_senses
from wordvec_cli.senses.contexts import context_rows_of, contexts_at, new_encoder
from wordvec_cli.senses.sense_vectors import train_senses
from wordvec_cli.senses.settings import SenseSettings
from wordvec_cli.senses.tagger import SenseTagger
from wordvec_cli.text.corpus import Corpus, encode_text
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

_OCCURRENCES_PER_WORD = 2000
_TOKENS_AT_ONCE = 1 << 22
_EXAMPLE_REACH = 6
_LEAST_DERIVED_SHARE = 0.01


def induce(
    vectors: VectorSet, source: TextSource, settings: SenseSettings, threads: int | None = None
) -> VectorSet:
    """The words keep their vectors and their space. The senses follow them."""
    if vectors.senses is not None:
        raise WvError(f"{vectors.name} has senses already; start from the vectors without them")
    source = source.tokenized_as(vectors.tokenizer)
    known = vectors.words.take(np.flatnonzero(vectors.norms))
    corpus = encode_text(source, VocabularyFilter(among=known, among_name=vectors.name), threads)
    words = vectors.words.find_all(corpus.words.encoded())
    split = min(
        settings.max_words, int(np.count_nonzero(corpus.words.counts >= settings.min_count))
    )
    if not split:
        raise WvError(
            f"{source.name}: no word of {vectors.name} occurs {settings.min_count} times; "
            "check the language, or lower --min-count"
        )
    step = Step(command="senses induce", options=settings.in_effect(), input_sha256=corpus.sha256)
    with tile_workers(threads) as workers:
        encoder = new_encoder(
            vectors.rows(words), corpus.words.counts, settings.window, not settings.plain, workers
        )
        context_rows = context_rows_of(vectors, words, encoder, workers)
        found = dict(_cluster(corpus, split, context_rows, settings, workers))
        if not found:
            raise WvError(
                f"{source.name}: no word has two senses; give more text, or raise --merge"
            )
        senses = _table({int(words[word]): one for word, one in found.items()}, encoder)
        progress.note(f"{len(found):,} of {split:,} frequent words have {len(senses):,} senses")
        rows = train_senses(
            vectors,
            corpus,
            words,
            senses,
            SenseTagger(senses, words, context_rows),
            settings,
            step,
            workers,
        )
    keys = vectors.words.encoded()
    return replace(
        vectors,
        words=Vocabulary.of(
            keys + _names(keys, senses.owners), np.pad(vectors.words.counts, (0, len(rows)))
        ),
        storage=Storage(np.vstack([vectors.rows(), rows])),
        senses=senses,
        provenance=[*vectors.provenance, step],
    )


def _occurrences(corpus: Corpus, split: int, random: np.random.Generator) -> list[Longs]:
    """For each of the first words, a sample of its places in random order."""
    chances = np.zeros(len(corpus.words) + 1, np.float32)
    chances[:split] = _OCCURRENCES_PER_WORD / corpus.words.counts[:split]
    pieces = []
    for span in tiles(len(corpus.ids), _TOKENS_AT_ONCE):
        ids = corpus.ids[span]
        places = np.flatnonzero(random.random(len(ids), np.float32) < chances[ids])
        pieces.append(ids[places].astype(np.int64) * len(corpus.ids) + span.start + places)
    words, places = np.divmod(np.sort(np.concatenate(pieces)), len(corpus.ids))
    groups = np.split(places, np.searchsorted(words, np.arange(1, split)))
    return [random.permutation(group) for group in groups]


def _cluster(
    corpus: Corpus, split: int, context_rows: ContextRows, settings: SenseSettings, workers: Workers
) -> Iterator[tuple[int, tuple[WordSenses, list[bytes]]]]:
    """The words that have several senses, with those and their examples."""
    ids, keys = corpus.ids.mapped(), corpus.words.encoded()
    occurrences = _occurrences(corpus, split, np.random.default_rng(settings.seed))

    def work(word: int) -> tuple[WordSenses, list[bytes]] | None:
        contexts = contexts_at(ids, occurrences[word], context_rows)
        is_usable = contexts.any(axis=1)
        contexts, places = contexts[is_usable], occurrences[word][is_usable]
        senses = (
            find_senses(contexts, settings, (settings.seed * split + word) % 2**63)
            if len(places)
            else None
        )
        if senses is None or len(senses.shares) < 2:
            return None
        nearest = np.argsort(senses.centroids @ -contexts.T, axis=1, kind="stable")
        return senses, [
            text for row in nearest for text in _examples(ids, places[row[: 2 * EXAMPLES]], keys)
        ]

    with progress.task("clustering", split, "words") as task:
        for word, found in enumerate(workers.map(work, range(split))):
            task.advance(1)
            if found is not None:
                yield word, found


def _examples(ids: Ids, places: Longs, keys: list[bytes]) -> list[bytes]:
    def passage(place: int) -> bytes:
        sides = (
            ids[max(0, place - _EXAMPLE_REACH) : place][::-1],
            ids[place + 1 : place + 1 + _EXAMPLE_REACH],
        )
        before, after = (
            [keys[word] for word in takewhile(LINE_END.__ne__, side.tolist())] for side in sides
        )
        return b" ".join([*reversed(before), b"[%b]" % keys[ids[place]], *after])

    return [*dict.fromkeys(map(passage, places.tolist())), *[b""] * EXAMPLES][:EXAMPLES]


def _table(found: dict[int, tuple[WordSenses, list[bytes]]], encoder: ContextEncoder) -> Senses:
    owners, parents, derived_shares, examples = [], [], [], []  # type: ignore[var-annotated]
    ordered = [found[word][0] for word in sorted(found)]
    for word, senses in zip(sorted(found), ordered, strict=True):
        others = senses.derived * (1 - np.eye(len(senses.shares)))
        is_derived = others.max(axis=0) >= _LEAST_DERIVED_SHARE
        parents.append(np.where(is_derived, len(owners) + others.argmax(axis=0), -1))
        derived_shares.append(others.max(axis=0) * is_derived)
        owners += [word] * len(senses.shares)
        examples += found[word][1]
    return Senses(
        np.array(owners, np.int32),
        np.vstack([senses.centroids[:, : len(encoder.mean)] for senses in ordered]),
        np.concatenate([senses.shares for senses in ordered], dtype=np.float32),
        np.concatenate(parents).astype(np.int32),
        np.concatenate(derived_shares, dtype=np.float32),
        Vocabulary.of(examples, np.zeros(len(examples), np.int64)),
        encoder,
    )


def _names(keys: list[bytes], owners: Ids) -> list[bytes]:
    """`bank#1` and so on, passing over any number that a real token has taken."""
    taken, names = set(keys), list[bytes]()
    for word, size in zip(*np.unique(owners, return_counts=True), strict=True):
        numbered = (b"%b#%d" % (keys[word], number) for number in count(1))
        names += islice((name for name in numbered if name not in taken), size)
    return names
