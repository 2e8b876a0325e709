"""Labelling a text, line for line."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from wordvec_cli import progress
from wordvec_cli.classification.scorer import Answers, Scorer, Terms
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.classifiers import BagClassifier, ClassifierParts
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.kernels.labels import DIGITS, PREFIX, spell_answers
from wordvec_cli.streams.text import Block
from wordvec_cli.text.labelled import line_blocks, without_labels
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers.words import WordTokenizer

_BREAKS = bytes.maketrans(b"\t\n\r", b"   ")
_ANSWERS_IN_BLOCK = 1 << 22


def scorer_for(classifier: ClassifierParts) -> Scorer:
    if isinstance(classifier, BagClassifier):
        from wordvec_cli.classification.bag_scorer import BagScorer

        return BagScorer(classifier)
    from wordvec_cli.classification.fasttext_scorer import FastTextScorer

    return FastTextScorer(classifier)


def _by_block[Result](
    scorer: Scorer,
    source: TextSource,
    answers: int,
    threads: int | None,
    job: Callable[[Terms, Block], Result],
) -> Iterator[Result]:
    def work(block: Block) -> Result:
        # A test file's own labels are no part of its text.
        lines = without_labels(block.data)[0] if PREFIX in block.data else block.data
        return job(scorer.terms(lines), block)

    # Like a tokeniser, a classifier takes raw text, so only a table earns a hint.
    blocks = replace(source, tokenizer=WordTokenizer()).hinted_blocks()
    with tile_workers(threads) as workers:
        yield from workers.map(work, line_blocks(blocks, _ANSWERS_IN_BLOCK // answers))


def predicted_lines(
    scorer: Scorer,
    source: TextSource,
    k: int,
    threshold: float,
    explains: bool,
    threads: int | None,
) -> Iterator[bytes]:
    """Any id, then `label<TAB>probability` for each answer, then any deciding words."""
    names = [label.translate(_BREAKS) for label in scorer.labels.encoded()]
    labels = Vocabulary.of(names, scorer.labels.counts)
    utf8, sizes = np.pad(labels.utf8, (0, 8)), np.diff(labels.offsets) + DIGITS + 4

    def spell(terms: Terms, block: Block) -> tuple[bytes, int]:
        answers = ids, chances = scorer.best(terms, k, threshold)
        text = np.empty(int(sizes[ids].sum()) + 8, np.uint8)
        lines = text[: spell_answers(ids, chances, utf8, labels.offsets, text)].tobytes()
        if explains or block.labels:
            lines = _extended(lines, block, scorer, terms, answers, explains)
        return lines, int(np.sum(np.diff(terms.bags.starts) == 0))

    unknown = 0
    for lines, count in _by_block(scorer, source, min(k, len(names)), threads, spell):
        unknown += count
        yield lines
    if unknown:
        progress.note(
            f"{unknown:,} line(s) hold no word that {scorer.name} knows, and got no label"
        )


def _extended(
    lines: bytes, block: Block, scorer: Scorer, terms: Terms, answers: Answers, explains: bool
) -> bytes:
    rows = lines.split(b"\n")[:-1]
    for line, label in enumerate(answers.ids[:, 0].tolist() if explains else ()):
        if label >= 0:
            rows[line] += b"\t" + b" ".join(scorer.deciding_words(terms, line, label))
    for line, name in enumerate(block.labels):
        rows[line] = encode_word(name).translate(_BREAKS) + b"\t" * bool(rows[line]) + rows[line]
    return b"\n".join([*rows, b""])


def all_chances(scorer: Scorer, source: TextSource, threads: int | None) -> Floats:
    """A row for each line, and a column for each label."""

    def rows(terms: Terms, _: Block) -> list[Floats]:
        return [chances for _, chances in scorer.chances(terms)]

    found = _by_block(scorer, source, len(scorer.labels), threads, rows)
    return np.vstack(
        [np.empty((0, len(scorer.labels)), "f4"), *(one for some in found for one in some)]
    )
