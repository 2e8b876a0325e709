"""Scoring translation: of words against a dictionary, and of sentences against parallel text."""

from collections.abc import Iterable

import numpy as np

from wordvec_cli.alignment.seeds import find_entries
from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.scores import Score, set_digest
from wordvec_cli.evaluation.sets import Kind
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.extras import need_extra
from wordvec_cli.formats.dictionary import read_dictionary
from wordvec_cli.queries.lookup import can_compose, rows_of
from wordvec_cli.streams.inputs import PathLike, display_name, list_files
from wordvec_cli.text.source import source_of_lines

_DEEPEST_RANK = 100
_SENTENCE_WORDS = 3
Pairs = list[tuple[str, str]]


def evaluate_translation(
    translator: Translator,
    paths: Iterable[PathLike],
    settings: EvalSettings,
    kind: Kind | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> list[Score]:
    scores = []
    for path in list_files(paths):
        name, pairs = display_name(path), read_dictionary(path, encoding)
        lengths = [max(len(side.split()) for side in pair) for pair in pairs]
        if kind == "parallel" or (kind is None and np.median(lengths) >= _SENTENCE_WORDS):
            scores.append(_sentence_score(translator, name, pairs, settings, threads))
        else:
            scores.append(_word_score(translator, name, pairs, settings))
    return scores


def _signature(
    metric: str, pairs: Pairs, translator: Translator, settings: EvalSettings, *more: str
) -> str:
    fields = f"set:{set_digest(pairs)}", f"retrieval:{translator.retrieval}"
    return "|".join(
        [metric, *fields, f"among:{_among(translator)}", *more, f"seed:{settings.seed}"]
    )


def _among(translator: Translator) -> str:
    among = translator.among
    if isinstance(among, np.ndarray):
        return f"list-{set_digest(sorted(translator.target.words.take(among)))}"
    return "all" if among is None else str(among)


def _word_score(translator: Translator, name: str, pairs: Pairs, settings: EvalSettings) -> Score:
    """As MUSE and VecMap score: by distinct source word, with any listed translation counting."""
    answers: dict[str, set[int]] = {}
    spelled: dict[str, str] = {}
    target = translator.target
    targets = target.present(_target_ids(target, [translation for _, translation in pairs]))
    for (word, _), ids in zip(pairs, targets.tolist(), strict=True):
        answers.setdefault(spelled.setdefault(word.lower(), word), set()).update(set(ids) - {-1})
    words = list(answers)
    own = find_entries(translator.source, words)
    rows = rows_of(translator.source, words, own)
    is_asked = rows.any(axis=1) & ((own >= 0) | (not settings.skip_unknown))
    asked = [place for place in np.flatnonzero(is_asked).tolist() if answers[words[place]]]
    if not asked:
        raise WvError(
            f"{name}: the vectors cover none of its {len(words):,} words; its first column must be "
            f"in {translator.source.name}, and its second in {translator.target.name}"
        )
    words = [words[place] for place in asked]
    found, _ = translator.candidates(words, rows[asked], own[asked], _DEEPEST_RANK)
    ranks = np.array(
        [
            next((rank for rank, guess in enumerate(row, 1) if guess in answers[word]), np.inf)
            for word, row in zip(words, found.tolist(), strict=True)
        ]
    )
    hits = (ranks == 1).astype(float)
    others = {"p@5": np.mean(ranks <= 5), "p@10": np.mean(ranks <= 10), "mrr": np.mean(1 / ranks)}
    unknown = "compose" if can_compose(translator.source) and not settings.skip_unknown else "skip"
    return Score(
        set=name,
        kind="dictionary",
        metric="p@1",
        score=float(hits.mean()),
        covered=len(asked),
        total=len(answers),
        interval=statistics.interval(statistics.resampled_means([hits], settings.seed)[0]),
        signature=_signature("p@1", pairs, translator, settings, f"unknown:{unknown}"),
        others={metric: float(value) for metric, value in others.items()},
    )


def _target_ids(target: VectorSet, words: list[str]) -> Longs:
    """A row for each word. As a BPE piece, it may or may not be marked as a word's start."""
    ids = find_entries(target, words)
    if not target.tokenizer.has_pieces:
        return ids[:, None]
    from wordvec_cli.text.bpe import WORD_START

    forms = [[(mark + word.lower()).encode() for word in words] for mark in ("", WORD_START)]
    return np.column_stack([ids, *map(target.words.find_all, forms)])


def _sentence_score(
    translator: Translator, name: str, pairs: Pairs, settings: EvalSettings, threads: int | None
) -> Score:
    need_extra("bleu", "scoring parallel text")
    from sacrebleu.metrics import BLEU, CHRF

    from wordvec_cli.alignment.glossing import gloss
    from wordvec_cli.text.chinese import HAN_RUN

    total, pairs = len(pairs), [pair for pair in pairs if pair[1]]
    if not pairs:
        raise WvError(f"{name}: parallel text needs a tab between a sentence and its translation")
    with source_of_lines(sentence for sentence, _ in pairs) as source:
        guesses = _lines(gloss(translator, source, threads))
    references = _as_spelled(translator.target, [sentence for _, sentence in pairs], threads)
    is_chinese = 2 * sum(bool(HAN_RUN.search(line)) for line in references) > len(references)
    tokenizer = "zh" if is_chinese else "13a"
    bleu = BLEU(tokenize=tokenizer, effective_order=True, force=True)
    lines = [
        bleu.sentence_score(guess, [wanted])
        for guess, wanted in zip(guesses, references, strict=True)
    ]
    tallies = np.array([[*one.counts, *one.totals, one.sys_len, one.ref_len] for one in lines])

    def corpus_bleu(weights: Longs) -> float:
        sums = (weights @ tallies).tolist()
        return BLEU.compute_bleu(sums[:4], sums[4:8], *sums[8:], smooth_method="exp").score / 100

    random, size = np.random.default_rng(settings.seed), len(pairs)
    draws = (random.integers(size, size=size) for _ in range(statistics.RESAMPLES))
    resampled = np.array([corpus_bleu(np.bincount(draw, minlength=size)) for draw in draws])
    return Score(
        set=name,
        kind="parallel",
        metric="bleu",
        score=corpus_bleu(np.ones(size, np.int64)),
        covered=size,
        total=total,
        interval=statistics.interval(resampled),
        signature=_signature("bleu", pairs, translator, settings, f"tok:{tokenizer}"),
        others={"chrf": CHRF().corpus_score(guesses, [references]).score / 100},
    )


def _as_spelled(target: VectorSet, sentences: list[str], threads: int | None) -> list[str]:
    """References lose what the target's tokeniser drops, which no gloss could hold."""
    if target.tokenizer == NO_TOKENIZER:
        return sentences
    with source_of_lines(sentences, target.tokenizer) as source:
        return _lines([target.tokenizer.decode(b"".join(source.tokenized(threads)))])


def _lines(pieces: Iterable[bytes]) -> list[str]:
    return b"".join(pieces).decode(errors="replace").split("\n")[:-1]
