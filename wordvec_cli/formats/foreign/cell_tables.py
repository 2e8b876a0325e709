"""A matrix as a table with headings and a row for each cell, for a spreadsheet or a data frame."""

from collections.abc import Iterator

import numpy as np

from wordvec_cli.core.matrix import Matrix
from wordvec_cli.formats.foreign.rows import text_keys
from wordvec_cli.streams import table_output
from wordvec_cli.streams.outputs import Output

_COLUMNS = {"word": str, "context": str, "count": float}


def write_csv(matrix: Matrix, output: Output) -> None:
    table_output.write_csv(output, _COLUMNS, _cells(matrix, "CSV"))


def write_parquet(matrix: Matrix, output: Output) -> None:
    table_output.write_parquet(output, _COLUMNS, _cells(matrix, "Parquet"))


def _cells(matrix: Matrix, where: str) -> Iterator[tuple[str, str, float]]:
    words, contexts = (
        np.array(text_keys(side, where), object) for side in (matrix.words, matrix.contexts)
    )
    for band in matrix.cells.bands():
        counts = band.values.tolist()
        yield from zip(words[band.row_ids()], contexts[band.columns], counts, strict=True)
