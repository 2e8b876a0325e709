"""word2vec's text and binary formats."""

from collections.abc import Callable, Iterable

import numpy as np
import orjson

from wordvec_cli import progress
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import Vectors
from wordvec_cli.streams.outputs import Output

_NUMBERS_AT_ONCE = 1 << 18


def write_text(vectors: Vectors, output: Output) -> None:
    _write(vectors, output, _as_text)


def write_binary(vectors: Vectors, output: Output) -> None:
    _write(vectors, output, lambda rows: map(np.ndarray.tobytes, rows))


def _as_text(rows: Floats) -> list[bytes]:
    """The shortest decimals that read back exactly; orjson prints them much faster than numpy."""
    text = orjson.dumps(rows, option=orjson.OPT_SERIALIZE_NUMPY)
    return text[2:-2].replace(b",", b" ").split(b"] [")


def _write(vectors: Vectors, output: Output, spell: Callable[[Floats], Iterable[bytes]]) -> None:
    words = vectors.words.encoded()
    output.write(b"%d %d\n" % (len(words), vectors.dim))
    step = max(1, _NUMBERS_AT_ONCE // vectors.dim)
    with progress.task("writing", len(words), "words") as task:
        for start in range(0, len(words), step):
            rows = np.ascontiguousarray(vectors.rows(slice(start, start + step)))
            lines = zip(words[start : start + step], spell(rows), strict=True)
            output.write(b"".join([b"%b %b\n" % line for line in lines]))
            task.advance(len(rows))
