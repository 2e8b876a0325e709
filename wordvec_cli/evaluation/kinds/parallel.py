"""Sentences and their translations, against which word-by-word glosses are scored."""

from collections.abc import Iterable

import numpy as np

from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.arrays import Longs
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.scores import Score
from wordvec_cli.evaluation.sets import SetFile
from wordvec_cli.evaluation.translation_sets import TranslationSet, signature
from wordvec_cli.extras import need_extra
from wordvec_cli.formats.dictionary import parse_dictionary
from wordvec_cli.text.lines import source_of_lines

_SENTENCE_WORDS = 3


class ParallelSet(TranslationSet):
    kind = "parallel"

    def translation_score(self, translator: Translator, model: EvaluatedModel) -> Score:
        name, pairs, settings = self.name, self.items, model.settings
        need_extra("bleu", "scoring parallel text")
        from sacrebleu.metrics import BLEU, CHRF

        from wordvec_cli.alignment.glossing import gloss
        from wordvec_cli.text.chinese import HAN_RUN

        total, pairs = len(pairs), [pair for pair in pairs if pair[1]]
        if not pairs:
            raise WvError(
                f"{name}: parallel text needs a tab between a sentence and its translation"
            )
        source = source_of_lines(sentence for sentence, _ in pairs)
        guesses = _lines(gloss(translator, source, model.threads))
        references = _as_spelled(
            translator.target, [sentence for _, sentence in pairs], model.threads
        )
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
            return (
                BLEU.compute_bleu(sums[:4], sums[4:8], *sums[8:], smooth_method="exp").score / 100
            )

        random, size = np.random.default_rng(settings.seed), len(pairs)
        draws = (random.integers(size, size=size) for _ in range(statistics.RESAMPLES))
        resampled = np.array([corpus_bleu(np.bincount(draw, minlength=size)) for draw in draws])
        return Score(
            set=name,
            kind=self.kind,
            metric="bleu",
            score=corpus_bleu(np.ones(size, np.int64)),
            covered=size,
            total=total,
            interval=statistics.interval(resampled),
            signature=signature("bleu", pairs, translator, settings, f"tok:{tokenizer}"),
            others={"chrf": CHRF().corpus_score(guesses, [references]).score / 100},
        )


def read(file: SetFile) -> ParallelSet | None:
    pairs = parse_dictionary(file.lines, file.name, file.dialect)
    lengths = [max(len(side.split()) for side in pair) for pair in pairs]
    is_prose = file.is_certain or np.median(lengths) >= _SENTENCE_WORDS
    return ParallelSet(file.name, pairs) if is_prose else None


def _as_spelled(target: VectorSet, sentences: list[str], threads: int | None) -> list[str]:
    """References lose what the target's tokeniser drops, which no gloss could hold."""
    if target.tokenizer == NO_TOKENIZER:
        return sentences
    source = source_of_lines(sentences, target.tokenizer)
    return _lines([target.tokenizer.decode(b"".join(source.tokenized(threads)))])


def _lines(pieces: Iterable[bytes]) -> list[str]:
    return b"".join(pieces).decode(errors="replace").split("\n")[:-1]
