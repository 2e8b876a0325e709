"""GloVe (Pennington, Socher and Manning 2014): products fit the logarithms of the counts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.core.parameters import Window
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.counting.settings import CountSettings, Weighting
from wordvec_cli.errors import UsageError
from wordvec_cli.models.base import ContextScoring
from wordvec_cli.models.corpus_defaults import WARM_START_GAIN
from wordvec_cli.models.counted import CountModel, MatrixRun, Sides
from wordvec_cli.options.option import AUTO
from wordvec_cli.provenance import training_options
from wordvec_cli.training.job import EpochPlan, TrainingJob

_FEWEST_EPOCHS, _MOST_EPOCHS = 25, 100
_STEPS = 500_000_000
# The biases overshoot at first, so a sound run can briefly do worse than no model at all.
_DIVERGED_LOSS_RATIO = 100


@dataclass(frozen=True, kw_only=True)
class Glove(CountModel):
    name = "glove"
    job_options = ("log", "checkpoint", "init")
    counting_fields = (*CountModel.counting_fields, "window", "weighting")

    window: Window = CountSettings.window
    weighting: Weighting = AUTO
    epochs: int = AUTO
    lr: float = 0.1
    x_max: float = 10.0
    emit: Literal["word", "context", "sum"] = AUTO
    freeze: bool = False

    def fit(self, job: TrainingJob) -> VectorSet:
        from wordvec_cli.models import inheritance

        inheritance.check_freeze(self.freeze, old := job.init)
        if old is None:
            return super().fit(job)
        if self.emit == "context":
            raise UsageError("--init does not apply to --emit context")
        if isinstance(job.source, Matrix):
            inheritance.check_tokenizer(old, job.source.tokenizer)
        elif not self.pairs:
            job = replace(job, source=inheritance.spelled_as(old, job.source))
        model = replace(self, dim=inheritance.inherited_dim(self, old))
        made = training_options(old.provenance)
        if (made.get("model"), made.get("emit")) == (self.name, "word"):
            model = model.resolved(emit="word")
        return super(Glove, model).fit(job)

    def for_matrix(self, matrix: Matrix, is_warm: bool = False) -> Self:
        epochs = min(max(_STEPS // len(matrix.cells), _FEWEST_EPOCHS), _MOST_EPOCHS)
        return self.resolved(
            emit="sum" if matrix.contexts is matrix.words else "word",
            epochs=epochs // WARM_START_GAIN if is_warm else epochs,
        )

    def factorize(self, matrix: Matrix, run: MatrixRun) -> Sides:
        from wordvec_cli.training.absent_cells import with_contrast
        from wordvec_cli.training.epochs import check_finite, run_epochs
        from wordvec_cli.training.glove import GloveSchedule

        matrix = with_contrast(matrix, self.x_max, run.random)
        schedule = GloveSchedule(matrix, self.dim, self.x_max, run.random, run.workers)
        if run.warm:
            schedule.start_from(run.warm, matrix.contexts)
        plan = EpochPlan(self.epochs, self.lr, self.seed)
        worst_loss = _DIVERGED_LOSS_RATIO * (schedule.untrained_loss + 1)
        run_epochs(schedule, plan, run.step, worst_loss, run.workers, run.hooks)
        check_finite(plan, schedule.words.rows, schedule.contexts.rows)
        return schedule.words.rows[:, : self.dim], schedule.contexts.rows[:, : self.dim]

    @classmethod
    def context_scoring(cls, trained: Mapping[str, Any]) -> ContextScoring:
        # The two sides are two estimates of one, and the biases are not kept.
        return ContextScoring(sum_predicts=True)
