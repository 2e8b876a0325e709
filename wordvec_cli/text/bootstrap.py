"""Resampling a text's lines as they stream past."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import mul

import numpy as np

from wordvec_cli.errors import WvError
from wordvec_cli.streams.text import Block, whole_lines

_FEWEST_LINES = 20


def resample_lines(blocks: Iterable[Block], seed: int, name: str) -> Iterator[Block]:
    """Each line comes a Poisson(1) number of times, which needs no count of the lines."""
    random, total = np.random.default_rng([seed, 0, 1]), 0
    for block in whole_lines(blocks):
        lines = [line for line in block.data.splitlines(keepends=True) if not line.isspace()]
        total += len(lines)
        copies = random.poisson(1, len(lines)).tolist()
        yield replace(block, data=b"".join(map(mul, lines, copies)), labels=())
    if total < _FEWEST_LINES:
        raise WvError(
            f"{name} has {total} line(s), too few for --bootstrap to resample; "
            "put each sentence or document on a line"
        )
