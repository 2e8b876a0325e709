"""What stands behind a `Vectors`: its parts, and what makes repeated questions quick."""

import os
from typing import (
    TYPE_CHECKING,
    Any,
)

from wordvec_cli.api.rows import as_file
from wordvec_cli.core.arrays import Floats, Longs
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import ArgumentError
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.options.common import (
    FileOrItems,
)
from wordvec_cli.options.settings import does_not_apply
from wordvec_cli.streams.inputs import PathLike

if TYPE_CHECKING:
    from wordvec_cli.topk.sketch import Sketch


# Smaller vectors are searched in less time than a sketch's own steps take.
_FEWEST_NUMBERS_TO_SKETCH = 1 << 21
# Larger ones get their sketch only after enough searches to repay it.
_NUMBERS_PER_SEARCH = 1 << 26


class Handle:
    def __init__(self, parts: VectorSet) -> None:
        self._parts = parts
        self._rows = parts.storage.matrix.view()
        self._rows.flags.writeable = False
        self._checked: dict[Any, int] = {}
        """Keys whose rows are known to be sound, and can be handed out as they are stored."""
        self._sketch: Sketch | None = None
        self._searches = 0

    def __getstate__(self) -> VectorSet:
        return self._parts

    def __setstate__(self, parts: VectorSet) -> None:
        Handle.__init__(self, parts)

    def _shortlist(self, direction: Floats, k: int) -> Longs | None:
        numbers = len(self._parts.words) * self._parts.dim
        self._searches += 1
        if not _FEWEST_NUMBERS_TO_SKETCH <= numbers < self._searches * _NUMBERS_PER_SEARCH:
            return None
        if self._sketch is None:
            from wordvec_cli.topk.sketch import Sketch

            self._sketch = Sketch(self._parts)
        return self._sketch.shortlist(direction, k)


def parts_of(
    vectors: Handle | PathLike, labels: FileOrItems | None = None, verify: bool = False
) -> VectorSet:
    if isinstance(vectors, str | os.PathLike):
        return load_vectors(vectors, as_file(labels, "labels"), verify)
    if not isinstance(vectors, Handle):
        raise ArgumentError(f"vectors must be Vectors or a path, not {type(vectors).__name__}")
    if labels is not None:
        raise does_not_apply("labels", "Vectors, which have their words")
    return vectors._parts
