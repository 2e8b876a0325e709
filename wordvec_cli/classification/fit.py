"""From labelled text to a classifier."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from wordvec_cli import progress
from wordvec_cli.classification.examples import Examples
from wordvec_cli.classification.settings import ClassifierSettings
from wordvec_cli.classification.survey import survey
from wordvec_cli.classification.weighting import expanded, weigh
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.classifiers import BagClassifier
from wordvec_cli.core.parameters import ngram_lengths
from wordvec_cli.core.storage import as_int8
from wordvec_cli.core.tiles import row_tiles, tile_workers
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary, encode_word
from wordvec_cli.kernels.bags import BAND, Bags
from wordvec_cli.kernels.simd import padded
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, without_neutral
from wordvec_cli.text.labelled import LabelledText
from wordvec_cli.training.epochs import run_epochs
from wordvec_cli.training.job import TrainingHooks
from wordvec_cli.training.labelling import Labeller, LabellingSchedule, LabellingTask
from wordvec_cli.training.margins import MarginSchedule

# A larger text knows most words whole, and n-grams would make its bags ten times as large.
_USUAL_SUBWORDS, _MOST_ENTRIES_FOR_SUBWORDS = "2-5", 8_000_000
# A score for each label is the more accurate, while the table and the work allow it.
_MOST_NUMBERS, _MOST_PRODUCTS, _NARROW_DIM = 1 << 27, 10**10, 128
_FEWEST_ROWS = 1 << 15
_WORST_LOSS = 1000


def fit_classifier(
    text: LabelledText,
    settings: ClassifierSettings,
    vectors: VectorSet | None,
    threads: int | None,
    hooks: TrainingHooks,
) -> BagClassifier:
    with tile_workers(threads) as workers:
        examples = Examples(text, settings.keep_case, workers)
        lines, counts, is_multi_label = survey(examples)
        entries, pretrained = int(examples.frequencies.sum()), None
        is_small = entries <= _MOST_ENTRIES_FOR_SUBWORDS
        subwords = settings.subwords or (_USUAL_SUBWORDS if is_small else "none")
        lengths, dim = ngram_lengths(subwords), _dim_for(examples, entries, settings)
        options = without_neutral(settings.in_effect()) | {"subwords": subwords}
        if vectors is not None:
            from wordvec_cli.classification.pretrained import pretrained_rows

            pretrained = pretrained_rows(vectors, examples)
            options["vectors"] = vectors.fingerprint()
        step = Step(command="classify train", options=options, input_sha256=examples.sha256)
        weighting = weigh(
            examples, lengths, max(BAND, dim or len(counts)), _MOST_NUMBERS, pretrained
        )
        labels = Bags(*examples.labels[1:], np.empty(0, np.float32)).read_only()
        (bags, squares), kept = expanded(examples.bags, weighting, workers), weighting.kept
        table = weighting.rows, weighting.meanings, kept
        task = LabellingTask(bags, squares, *table, labels, counts, lines, is_multi_label)
        names, keys = examples.labels.names, examples.index.keys[kept]
        # Its index can be as large as the model that is about to be made.
        del examples
        schedule = _schedule(task, dim, settings)
        run_epochs(schedule, schedule.plan, step, _WORST_LOSS, workers, hooks)
        result = schedule.result()
        codes, scales = _quantised(result.rows, (len(kept), dim or len(counts)), workers)
    _report(result, counts, len(lines))
    slope, shift, _ = result.calibration
    biases = slope * result.biases + shift - np.log(counts / counts.mean()) * settings.balanced
    return BagClassifier(
        labels=Vocabulary.of(list(map(encode_word, names)), counts),
        keys=keys,
        codes=codes,
        facts=np.stack([scales * np.float32(slope), weighting.squares[kept]], axis=1),
        unknown_squares=weighting.unknown_squares,
        outputs=result.outputs,
        biases=biases.astype(np.float32),
        is_multi_label=is_multi_label,
        ngram_lengths=lengths,
        keep_case=settings.keep_case,
        provenance=[step],
    )


def _dim_for(examples: Examples, entries: int, settings: ClassifierSettings) -> int | None:
    if settings.dim:
        return padded(settings.dim, BAND)
    labels = len(examples.labels.names)
    rows = max(_FEWEST_ROWS, int(np.sum(examples.frequencies > 1)))
    is_light = labels * rows <= _MOST_NUMBERS and labels * entries <= _MOST_PRODUCTS
    return None if labels <= _NARROW_DIM or is_light or settings.cost else _NARROW_DIM


def _schedule(
    task: LabellingTask, dim: int | None, settings: ClassifierSettings
) -> LabellingSchedule:
    if dim is None:
        return MarginSchedule(task, settings.cost, settings.epochs, settings.seed)
    from wordvec_cli.training.sampled_labels import SampledLabelSchedule

    return SampledLabelSchedule(task, dim, settings.epochs, settings.seed)


def _quantised(
    rows: Callable[[slice], Floats], shape: tuple[int, int], workers: Workers
) -> tuple[NDArray[np.int8], Floats]:
    codes, scales = np.empty(shape, np.int8), np.empty(shape[0], np.float32)

    def quantise(span: slice) -> None:
        codes[span], scales[span] = as_int8(rows(span))

    workers.each(quantise, row_tiles(*shape))
    return codes, scales


def _report(result: Labeller, counts: Longs, lines: int) -> None:
    if not result.held_out:
        progress.note("no line could be held out, so the probabilities are not calibrated")
    else:
        progress.note(
            f"{result.chosen}: {result.found:.1%} of {result.held_out:,} held-out lines were "
            f"right; always giving the commonest label gets {counts.max() / lines:.1%}"
        )
