"""How rows of numbers are kept: as float32, float16 or int8, in memory or in a mapped file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Floats, Longs, forget_pages

Dtype = Literal["float32", "float16", "int8"]

_NUMBERS_AT_ONCE = 1 << 18
_INT8_MAX = 127


def row_norms(matrix: NDArray[Any]) -> Floats:
    norms = np.empty(len(matrix), np.float32)
    step = max(1, _NUMBERS_AT_ONCE // matrix.shape[1])
    for start in range(0, len(matrix), step):
        rows = matrix[start : start + step].astype(np.float32, copy=False)
        norms[start : start + step] = np.einsum("ij,ij->i", rows, rows)
        forget_pages(matrix[start : start + step])
    return np.sqrt(norms)


def as_int8(rows: Floats) -> tuple[Floats, Floats]:
    """Whole numbers, and a scale for each row, so that short rows lose no more than long ones."""
    scales = np.abs(rows).max(axis=1) / _INT8_MAX
    return np.rint(rows / np.where(scales > 0, scales, 1)[:, None]), scales


@dataclass(frozen=True, eq=False)
class Storage:
    matrix: NDArray[Any]
    scales: Floats | None = None
    """For int8, what each row is multiplied by."""
    stored_norms: Floats | None = None

    @property
    def dim(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def dtype(self) -> str:
        return self.matrix.dtype.name

    @cached_property
    def norms(self) -> Floats:
        if self.stored_norms is not None:
            return self.stored_norms
        norms = row_norms(self.matrix)
        return norms if self.scales is None else norms * self.scales

    def rows(self, ids: slice | Longs) -> Floats:
        """As float32. Nothing checks them, so those of a damaged file may hold NaN."""
        rows = self.matrix[ids].astype(np.float32, copy=False)
        if self.scales is not None:
            rows *= self.scales[ids, None]
        return rows

    def take(self, ids: Longs) -> "Storage":
        scales, norms = (
            None if column is None else column[ids] for column in (self.scales, self.stored_norms)
        )
        return Storage(self.matrix[ids], scales, norms)

    def release(self, span: slice) -> None:
        """For a pass over a mapped file: these rows will not be read again soon."""
        forget_pages(self.matrix[span])
