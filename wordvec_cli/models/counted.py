"""What the models share that learn from a matrix of counts."""

import hashlib
from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.tiles import tile_workers
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.counting.settings import DEFAULT_MEMORY, CountSettings
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.models.base import Model
from wordvec_cli.options.option import option_name
from wordvec_cli.parallel import Workers
from wordvec_cli.provenance import Step, canonical_json
from wordvec_cli.training.fitted import Fitted, check_emit
from wordvec_cli.training.job import TrainingHooks, TrainingJob

if TYPE_CHECKING:
    from wordvec_cli.training.warm_start import WarmStart

type Sides = tuple[Floats, Floats]
"""A row for each word, and a row for each context."""


class MatrixRun(NamedTuple):
    step: Step
    random: np.random.Generator
    workers: Workers
    hooks: TrainingHooks
    warm: "WarmStart | None"


@dataclass(frozen=True, kw_only=True)
class CountModel(Model):
    """Given a text, it first counts it. The matrix records how, so both give the same file."""

    counting_fields: ClassVar[tuple[str, ...]] = ("min_count", "memory", "pairs")
    unit: ClassVar[str] = "windows"
    """What it counts in a text."""

    memory: int = DEFAULT_MEMORY
    emit: Literal["word", "context", "sum"] = "word"

    @abstractmethod
    def factorize(self, matrix: Matrix, run: MatrixRun) -> Sides: ...

    def for_matrix(self, matrix: Matrix, is_warm: bool = False) -> Self:
        """With no field left AUTO."""
        return self

    def counting(self) -> CountSettings:
        given = {name: getattr(self, name) for name in self.counting_fields if name in self.given}
        return CountSettings.of(given | {"unit": "pairs" if self.pairs else self.unit})

    def check(self) -> None:
        self.counting()

    def recorded(self) -> dict[str, Any]:
        return {k: v for k, v in super().recorded().items() if k not in self.counting_fields}

    def fit(self, job: TrainingJob) -> VectorSet:
        matrix = self._matrix(job)
        if not len(matrix.cells):
            raise WvError(f"{matrix.name}: the matrix holds no counts")
        model = self.for_matrix(matrix, is_warm=job.init is not None)
        check_emit(model.emit, matrix.words, matrix.contexts)
        shape = f"{len(matrix.words):,} x {len(matrix.contexts):,}"
        progress.note(f"{self.name}: a matrix of {shape}, with {len(matrix.cells):,} cells")
        job.hooks.on_size(4 * self.dim * (len(matrix.words) + len(matrix.contexts)))
        # Only a matrix that wv counted in one go is settled by its provenance.
        digest = _digest(matrix, [step["command"] for step in matrix.provenance] != ["cooc"])
        options = model.recorded() | ({"init": job.init.fingerprint()} if job.init else {})
        step = Step(command="train", options=options, input_sha256=digest)
        warm = None
        if job.init:
            from wordvec_cli.training.warm_start import WarmStart

            warm = WarmStart(job.init, matrix.words, options, job.threads)
        if job.hooks.checkpoints:
            job.hooks.checkpoints.version_1_input = _digest(matrix, with_cells=False)
        with tile_workers(job.threads) as workers:
            run = MatrixRun(step, np.random.default_rng([self.seed, 0]), workers, job.hooks, warm)
            word_rows, context_rows = model.factorize(matrix, run)
        fitted = Fitted(matrix.words, word_rows, matrix.contexts, context_rows)
        fitted = fitted.only(_words_with_cells(matrix))
        steps = [*matrix.provenance, step]
        if warm:
            return warm.vectors(fitted, matrix.tokenizer, steps)
        return fitted.vectors(model.emit, matrix.tokenizer, steps)

    def _matrix(self, job: TrainingJob) -> Matrix:
        if not isinstance(job.source, Matrix):
            from wordvec_cli.counting.matrices import count_matrix

            return count_matrix(job.source, self.counting(), job.vocabulary, job.threads)
        given = [name for name in self.counting_fields if name in self.given]
        for name in given + ["vocab"] * (job.vocabulary is not None):
            raise counted_already(job.source, name)
        return job.source


def counted_already(matrix: Matrix, keyword: str) -> UsageError:
    return UsageError(
        f"{matrix.name} is counted already, so {option_name(keyword)} does not apply "
        "to the matrix; give it to `wv cooc`"
    )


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
