"""Distilling a model that wv can ask, into a row for each of its tokens."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Ids, Longs
from wordvec_cli.core.runs import Runs
from wordvec_cli.core.tiles import row_tiles, tiles
from wordvec_cli.core.tokenizer import INNER_MARK
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.distillation import questions
from wordvec_cli.distillation.answers import Answers, Halves
from wordvec_cli.distillation.fit import Lessons, Pace, fit
from wordvec_cli.distillation.result import as_vectors, dimensions, fitted_table
from wordvec_cli.distillation.settings import DistillSettings
from wordvec_cli.distillation.space import basis_for, finished, projected
from wordvec_cli.distillation.teacher import Teacher
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step
from wordvec_cli.text.corpus import Corpus, encode_text
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers.model_pieces import ModelTokenizer
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

_PACE = Pace(6, 1.0)
_PLACEHOLDER = re.compile(r"\[unused\d+\]")
_CLAUSE_END = re.compile(r"(##)?[.,;:!?()\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f]")
_SAMPLED_PER_ASKED, _SAMPLED_TOGETHER = 4, 1 << 12
_HELD_PHRASES = 1000
_RIDGE, _LEAST_WEIGHT = 0.02, 0.05
_TIDYING: list[dict[str, Any]] = [
    {"type": "Replace", "pattern": {"Regex": r"[ \t]+"}, "content": " "},
    {"type": "Strip", "strip_left": True, "strip_right": True},
    {"type": "Prepend", "prepend": " "},
]


def distill_teacher(
    teacher: Teacher,
    source: TextSource | None,
    settings: DistillSettings,
    store: Answers,
    workers: Workers,
) -> VectorSet:
    tokenizer, random = _by_word(teacher.tokenizer_json), np.random.default_rng(settings.seed)
    words, token_ids = _usable_tokens(tokenizer)
    dim = dimensions(settings.dim, teacher.answer(token_ids[None, :1]).shape[1])
    probes, digest = questions.probes(len(words), random), ""
    if source is None:
        parts = [questions.phrases(np.ones(len(words)), _HELD_PHRASES, random)]
    else:
        corpus = encode_text(
            replace(source, tokenizer=tokenizer), VocabularyFilter(), workers.count
        )
        words, text = _sample(corpus, words, _SAMPLED_PER_ASKED * settings.budget, random)
        facts, digest = _facts(words), corpus.sha256
        parts = [*questions.about_text(text, facts, settings.budget, teacher.overhead, random)]
    texts = Runs.joined([probes, *parts])
    progress.note(f"asking about {len(words):,} tokens, and {len(texts.sizes):,} short texts")
    alone = store.ask(teacher, Runs.of(np.ones(len(words), int), token_ids), workers)
    answers = store.ask(teacher, Runs.of(texts.sizes, token_ids[texts.ids]), workers)

    centre = alone.mean(axis=0, dtype=np.float32)
    directions = unit(alone - centre)
    weights = _weights(directions, probes, answers[: len(probes.sizes)], workers)
    basis = basis_for(answers, dim - 1, workers)
    start = projected(directions, basis, workers) * weights[:, None]
    lessons = Lessons(texts, projected(answers, basis, workers))
    held = np.arange(len(answers) - len(parts[-1].sizes), len(answers))

    def train(chosen: Longs) -> Floats:
        return finished(fit(start, lessons, chosen, _PACE, random, workers), words)

    what = "made-up phrases" if source is None else "clauses"
    table = fitted_table(train, lessons, held, answers[held], what, workers)
    options = replace(settings, dim=dim).in_effect() | {"teacher": teacher.identity}
    if source is None:
        del options["budget"]
    step = Step(command="distill", options=options, input_sha256=digest or teacher.identity)
    return as_vectors(table, words, tokenizer, step)


def _by_word(tokenizer_json: bytes) -> ModelTokenizer:
    """The teacher's tokeniser, changed if need be so that spacing changes no word's tokens."""
    spec = orjson.loads(tokenizer_json) | {"padding": None, "truncation": None}
    own = [spec["normalizer"]] if spec.get("normalizer") else []
    tidied = ({"type": "Sequence", "normalizers": _TIDYING[:end] + own} for end in (2, 3))
    candidates = [
        ModelTokenizer(tokenizer_json=orjson.dumps(spec | {"normalizer": one}), name="the teacher")
        for one in (spec.get("normalizer"), *tidied)
    ]
    return next((one for one in candidates if one.model.is_by_word), candidates[0])


def _usable_tokens(tokenizer: ModelTokenizer) -> tuple[Vocabulary, Longs]:
    specials, ids = set(tokenizer.model.special_ids), dict[bytes, int]()
    for number, key in enumerate(tokenizer.model.keys):
        if key and number not in specials and not _PLACEHOLDER.fullmatch(key):
            ids.setdefault(key.encode(), number)
    return Vocabulary.of(list(ids), np.zeros(len(ids), np.int64)), np.array(list(ids.values()))


def _sample(
    corpus: Corpus, words: Vocabulary, most: int, random: np.random.Generator
) -> tuple[Vocabulary, Ids]:
    """The words with the text's counts, and in their ids, stretches from all over the text."""
    rows, counts = words.find_all(corpus.words.encoded()), np.zeros(len(words), np.int64)
    counts[rows[rows >= 0]] = corpus.words.counts[rows >= 0]
    spans = tiles(len(corpus.ids), _SAMPLED_TOGETHER)
    chosen = np.sort(random.permutation(len(spans))[: most // _SAMPLED_TOGETHER + 1])
    ids = np.concatenate([corpus.ids[spans[number]] for number in chosen.tolist()])
    # A special token ends its line, as LINE_END does.
    text = np.append(rows, LINE_END).astype(np.int32)[ids]
    if not np.any(text != LINE_END):
        raise WvError(f"{corpus.name}: the teacher's tokeniser knows none of its words")
    return words.with_counts(counts), text


def _facts(words: Vocabulary) -> questions.Tokens:
    is_inner = words.starts_with(INNER_MARK.encode())
    return questions.Tokens(
        words.counts, is_inner, np.array([bool(_CLAUSE_END.fullmatch(key)) for key in words])
    )


def _weights(directions: Floats, probes: Runs, answers: Halves, workers: Workers) -> Floats:
    """Each probe's answer is explained as a sum of its tokens. A token weighs its mean factor."""
    members, centre = probes.ids.reshape(len(answers), -1), answers.mean(axis=0, dtype=np.float32)

    def factors(span: slice) -> NDArray[Any]:
        rows = directions[members[span]]
        squares = rows @ rows.mT + np.float32(_RIDGE) * np.eye(members.shape[1], dtype=np.float32)
        return np.linalg.solve(squares, rows @ (answers[span] - centre)[:, :, None]).ravel()

    found = np.concatenate(list(workers.map(factors, row_tiles(*answers.shape))))
    means: Any = np.bincount(probes.ids, found) / np.bincount(probes.ids)
    means /= max(np.abs(means).mean(), 1e-30)
    return means.clip(min=_LEAST_WEIGHT).astype(np.float32)
