"""A sparse matrix of counts, which may be larger than memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.arrays import Doubles, Ids, Longs
from wordvec_cli.core.tokenizer import Tokenizer
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.provenance import Step
from wordvec_cli.streams.spool import Spool

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BAND_CELLS = 1 << 20
Unit = Literal["windows", "pairs", "documents"]


def bad_count(name: str, row: int, column: int, value: float) -> WvError:
    return WvError(
        f"{name}: row {row + 1}, column {column + 1} holds {value}, "
        "but a count must be finite and not negative"
    )


def cut_rows(sizes_so_far: Longs, most: int) -> list[slice]:
    """Ranges of rows of about `most` in size, from the running total of the rows' sizes."""
    marks = np.searchsorted(sizes_so_far, np.arange(most, sizes_so_far[-1], most))
    cuts = np.unique(np.concatenate([[0], marks, [len(sizes_so_far) - 1]]))
    return [slice(start, end) for start, end in pairwise(cuts.tolist())]


@dataclass(frozen=True)
class Band:
    """Some neighbouring rows, in memory. Their cells are checked, so kernels may trust them."""

    rows: slice
    starts: Longs
    columns: Ids
    values: Doubles

    def row_ids(self) -> Ids:
        """Each cell's row."""
        ids = np.arange(self.rows.start, self.rows.stop, dtype=np.int32)
        return np.repeat(ids, np.diff(self.starts))

    def to_scipy(self, width: int) -> "csr_array":
        from scipy.sparse import csr_array

        starts = self.starts.astype(np.int32) if len(self.values) < 2**31 else self.starts
        return csr_array((self.values, self.columns, starts), (len(starts) - 1, width))


@dataclass(frozen=True)
class Cells:
    """Compressed rows: row r has the `columns` and `values` from `starts[r]` to `starts[r + 1]`."""

    starts: Longs
    columns: NDArray[Any] | Spool
    values: NDArray[Any] | Spool
    width: int
    origin: str = "the matrix"

    def __len__(self) -> int:
        return len(self.values)

    def cuts(self) -> list[slice]:
        """The same for equal matrices, so sums over bands are the same too."""
        return cut_rows(self.starts, BAND_CELLS)

    def bands(self) -> Iterator[Band]:
        return map(self.band, self.cuts())

    def band(self, rows: slice) -> Band:
        starts = self.starts[rows.start : rows.stop + 1]
        span = slice(int(starts[0]), int(starts[-1]))
        # Copies of mapped data, which cannot change after the check.
        columns, values = (
            np.require(array[span], requirements="W") for array in (self.columns, self.values)
        )
        band = Band(rows, starts - starts[0], columns, values)
        if len(values) and not (columns.min() >= 0 and columns.max() < self.width):
            raise WvError(f"{self.origin}: a cell's column lies outside the vocabulary")
        if len(values) and not (values.min() >= 0 and values.max() < np.inf):
            bad = np.flatnonzero(~((values >= 0) & (values < np.inf)))[0]
            raise bad_count(self.origin, band.row_ids()[bad], columns[bad], values[bad])
        return band


@dataclass(frozen=True, repr=False)
class Matrix:
    """How often each word met each context: a word, a pair's second half, or a document."""

    words: Vocabulary
    contexts: Vocabulary
    """The same object as `words` where rows and columns have one vocabulary."""
    cells: Cells
    counting: dict[str, Any]
    """The settings that shards must share. `unit` is always among them."""
    vocabulary: Literal["complete", "given", "pruned"]
    """Whether the words are all that occurred, those of --vocab, or the most frequent."""
    tokenizer: Tokenizer
    provenance: list[Step]
    name: str

    def __repr__(self) -> str:
        return f"<Matrix: {len(self.words):,} x {len(self.contexts):,}, {len(self.cells):,} cells>"

    @property
    def unit(self) -> Unit:
        return self.counting["unit"]

    def to_scipy(self) -> "csr_array":
        """All the counts in memory, with a row for each word and a column for each context."""
        return self.cells.band(slice(0, len(self.words))).to_scipy(len(self.contexts))
