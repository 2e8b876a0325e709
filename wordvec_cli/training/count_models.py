"""GloVe, PPMI-SVD and LSA, from a matrix of counts."""

import hashlib

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, canonical_json
from wordvec_cli.training import defaults
from wordvec_cli.training.absent_cells import with_contrast
from wordvec_cli.training.epochs import TrainingHooks, check_finite, run_epochs
from wordvec_cli.training.fitted import Fitted, check_emit
from wordvec_cli.training.glove import Glove
from wordvec_cli.training.settings import Settings

# The biases overshoot at first, so a sound run can briefly do worse than no model at all.
_DIVERGED_LOSS_RATIO = 100


def train_on_matrix(
    matrix: Matrix, settings: Settings, threads: int | None, hooks: TrainingHooks
) -> VectorSet:
    check_emit(settings.emit, matrix.words, matrix.contexts)
    if not len(matrix.cells):
        raise WvError(f"{matrix.name}: the matrix holds no counts")
    if settings.model == "lsa" and matrix.unit == "windows":
        raise WvError(
            f"{matrix.name} counts windows, but LSA needs `wv cooc --documents`; "
            "or use --model ppmi"
        )
    settings = defaults.for_matrix(settings, matrix)
    assert settings.dim is not None
    shape = f"{len(matrix.words):,} x {len(matrix.contexts):,}"
    progress.note(f"{settings.model}: a matrix of {shape}, with {len(matrix.cells):,} cells")
    hooks.on_size(4 * settings.dim * (len(matrix.words) + len(matrix.contexts)))
    # Only a matrix that wv counted in one go is settled by its provenance.
    digest = _digest(matrix, [step["command"] for step in matrix.provenance] != ["cooc"])
    step = Step(command="train", options=settings.recorded(), input_sha256=digest)
    if hooks.checkpoints:
        hooks.checkpoints.version_1_input = _digest(matrix, with_cells=False)
    random = np.random.default_rng([settings.seed, 0])
    with tile_workers(threads) as workers:
        if settings.model == "glove":
            word_rows, context_rows = _glove(matrix, settings, step, random, workers, hooks)
        else:
            word_rows, context_rows = _factorize(matrix, settings, random, workers)

    fitted = Fitted(matrix.words, word_rows, matrix.contexts, context_rows)
    fitted = fitted.only(_words_with_cells(matrix))
    return fitted.vectors(settings.emit, matrix.tokenizer, [*matrix.provenance, step])


def _glove(
    matrix: Matrix,
    settings: Settings,
    step: Step,
    random: np.random.Generator,
    workers: Workers,
    hooks: TrainingHooks,
) -> tuple[Floats, Floats]:
    assert settings.x_max is not None
    assert settings.dim is not None
    matrix = with_contrast(matrix, settings.x_max, random)
    model = Glove(matrix, settings.dim, settings.x_max, random, workers)
    run_epochs(
        model, settings, step, _DIVERGED_LOSS_RATIO * (model.untrained_loss + 1), workers, hooks
    )
    check_finite(settings, model.words.rows, model.contexts.rows)
    return model.words.rows[:, : settings.dim], model.contexts.rows[:, : settings.dim]


def _factorize(
    matrix: Matrix, settings: Settings, random: np.random.Generator, workers: Workers
) -> tuple[Floats, Floats]:
    from wordvec_cli.training import weighting
    from wordvec_cli.training.svd import truncated_svd

    if settings.shift is not None and settings.smoothing is not None:
        weights = weighting.ppmi(matrix.cells, settings.shift, settings.smoothing, workers)
    elif settings.weighting == "tfidf":
        weights = weighting.tf_idf(matrix.cells, workers)
    else:
        weights = weighting.log_entropy(matrix.cells, workers)
    assert settings.dim is not None
    left, values, right = truncated_svd(weights, settings.dim, random, workers)
    if (rank := np.count_nonzero(values)) < settings.dim:
        progress.note(f"the matrix has rank {rank}, so the other dimensions are zero")
    assert settings.singular_exponent is not None
    scales = (values**settings.singular_exponent).astype(np.float32)
    return np.multiply(left, scales, out=left), np.multiply(right, scales, out=right)


def _words_with_cells(matrix: Matrix) -> Longs:
    has_cells = np.diff(matrix.cells.starts) > 0
    if matrix.contexts is matrix.words and not has_cells.all():
        for band in matrix.cells.bands():
            has_cells[band.columns] = True
    return np.flatnonzero(has_cells)


def _digest(matrix: Matrix, with_cells: bool) -> str:
    digest = hashlib.sha256(canonical_json(matrix.provenance) + matrix.cells.starts.tobytes())
    for band in matrix.cells.bands() if with_cells else ():
        digest.update(band.columns.data)
        digest.update(band.values.data)
    return digest.hexdigest()
