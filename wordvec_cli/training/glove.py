"""GloVe's schedule: the cells are sorted into blocks and shuffled once, then trained in place."""

import numpy as np

from wordvec_cli.core.arrays import Doubles, Floats, Ids, Longs, aligned_zeros, check_memory
from wordvec_cli.core.matrix import Band, Matrix
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.kernels import glove as kernels
from wordvec_cli.parallel import Workers
from wordvec_cli.training.model import check_model_fits, deal, initial_rows
from wordvec_cli.training.rounds import Round
from wordvec_cli.training.schedule import block_order, count_parts
from wordvec_cli.training.warm_start import WarmStart

_WEIGHT_EXPONENT = 0.75
_MOST_PARTS = 64
# An old row has been trained already. At a new row's sum of one, it would soon forget that.
_SQUARES_OF_OLD, _SQUARES_OF_HELD = 30.0, 1e30


def logs_and_weights(band: Band, x_max: float) -> tuple[Floats, Floats]:
    """What each cell asks for and how much it counts."""
    logs = np.log(np.maximum(band.values, np.finfo(float).tiny)).astype(np.float32)
    weights = np.exp(np.minimum(0, _WEIGHT_EXPONENT * (logs - np.float32(np.log(x_max)))))
    return logs, weights


class GloveSchedule:
    unit = "cells"
    decays = False
    shards_per_round = 1

    def __init__(
        self, matrix: Matrix, dim: int, x_max: float, random: np.random.Generator, workers: Workers
    ) -> None:
        sizes, count = (len(matrix.words), len(matrix.contexts)), len(matrix.cells)
        check_model_fits(*sizes, dim)
        check_memory(
            count * kernels.CELL.itemsize,
            f"GloVe on {count:,} cells",
            "raise --min-count or lower --window",
        )
        self._dim, self.cuts = dim, np.array([0, count])
        self.words, self.contexts = (_new_side(size, dim, random) for size in sizes)
        self._parts = count_parts(min(sizes), count, _MOST_PARTS)
        self._cells = aligned_zeros((count,), kernels.CELL)
        self._starts, self.untrained_loss = self._sort(matrix, x_max, random, workers)
        self._held: list[tuple[kernels.Side, Longs]] = []
        self._held_epochs = 0

    def start_from(self, warm: WarmStart, contexts: Vocabulary) -> None:
        warm.fill(self.words.rows, self.contexts.rows, contexts)
        self._held_epochs = warm.held_epochs
        self._held = [(self.words, warm.known)]
        if warm.space.is_sum:
            self._held.append((self.contexts, warm.known))

    def _hold(self, epoch: int) -> None:
        """AdaGrad divides a row's steps by the root of its sum of squares. Its bias trains on."""
        if epoch <= self._held_epochs + 1:
            squares = _SQUARES_OF_HELD if epoch <= self._held_epochs else _SQUARES_OF_OLD
            for side, ids in self._held:
                side.extras[ids, kernels.ROW_SQUARES] = squares

    def _sort(
        self, matrix: Matrix, x_max: float, random: np.random.Generator, workers: Workers
    ) -> tuple[Longs, float]:
        parts, cuts = self._parts, matrix.cells.cuts()
        word_parts, context_parts = (
            deal(len(side), parts, random) for side in (matrix.words, matrix.contexts)
        )

        def blocks_of(band: Band) -> Ids:
            return np.repeat(
                word_parts[band.rows] * parts, np.diff(band.starts)
            ) + context_parts.take(band.columns)

        def measure(rows: slice) -> Longs:
            return np.bincount(blocks_of(matrix.cells.band(rows)), minlength=parts**2)

        sizes = np.array(list(workers.map(measure, cuts)))
        starts = np.cumsum(np.insert(sizes.sum(axis=0), 0, 0))
        cursors = starts[:-1] + np.cumsum(sizes, axis=0) - sizes

        def place(number: int) -> float:
            band = matrix.cells.band(cuts[number])
            logs, weights = logs_and_weights(band, x_max)
            kernels.place_cells(
                blocks_of(band),
                band.row_ids(),
                band.columns,
                logs,
                weights,
                cursors[number],
                self._cells,
            )
            return float(np.sum(weights * logs * logs))

        loss = sum(workers.map(place, range(len(cuts))))
        halves, seeds = (
            self._cells.view(np.int64).reshape(-1, 2),
            random.integers(2**63, size=parts**2),
        )

        def shuffle(word_part: int) -> None:
            for block in range(word_part * parts, (word_part + 1) * parts):
                kernels.shuffle_cells(halves[starts[block] : starts[block + 1]], seeds[block])

        workers.each(shuffle, range(parts))
        return starts, loss / len(self._cells)

    def train(self, this_round: Round, workers: Workers) -> tuple[float, int]:
        self._hold(this_round.epoch)
        parts = self._parts
        order = block_order(parts, workers.count, this_round.random)
        losses: Doubles = np.zeros(parts**2)

        def work(_: int, counters: Longs) -> None:
            kernels.train_cells(
                self.words,
                self.contexts,
                self._cells,
                self._starts,
                order,
                parts,
                this_round.first_rate,
                self._dim,
                losses,
                counters,
            )

        trained = this_round.run(workers, parts, work, 2 * parts, len(self._cells))
        return float(losses.sum()), trained

    def state(self) -> dict[str, Floats]:
        sides = {"words": self.words, "contexts": self.contexts}
        rows = {f"{name}.rows": side.rows[:, : self._dim] for name, side in sides.items()}
        return rows | {f"{name}.extras": side.extras for name, side in sides.items()}


def _new_side(size: int, dim: int, random: np.random.Generator) -> kernels.Side:
    extras = aligned_zeros((size, kernels.EXTRAS), np.float32)
    extras[:, [kernels.BIAS_SQUARES, kernels.ROW_SQUARES]] = 1
    rows = initial_rows(size, dim, random)
    # GloVe barely moves a rare word, which keeps its start as noise.
    rows /= 2
    return kernels.Side(rows, extras)
