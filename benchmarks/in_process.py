"""Warm calls from Python beside gensim's: `python -m benchmarks.in_process VECTORS`."""

import random
import statistics
import sys
import time
from collections.abc import Callable

import wordvec_cli

_ROUNDS = 5
# Until then BLAS's threads still spin from the other library's turn.
_REST_SECONDS = 0.3


def _seconds_a_call(function: Callable[[str], object], words: list[str]) -> float:
    time.sleep(_REST_SECONDS)
    started = time.perf_counter()
    for word in words:
        function(word)
    return (time.perf_counter() - started) / len(words)


def main(path: str) -> None:
    ours = wordvec_cli.load(path)
    theirs, words = ours.to_gensim(), list(ours)
    random.Random(1).shuffle(words)
    for name, asked, functions in (
        ("neighbors", words[:200], (ours.neighbors, theirs.most_similar)),
        ("one word's vector", words[:1] * 100_000, (ours.__getitem__, theirs.__getitem__)),
        ("every word's vector", words, (ours.__getitem__, theirs.__getitem__)),
    ):
        rounds = [[_seconds_a_call(one, asked) for one in functions] for _ in range(_ROUNDS)]
        own, peer = (1e6 * statistics.median(times) for times in zip(*rounds, strict=True))
        print(f"{name:38} wv {own:8.2f} us | peer {peer:8.2f} us | {peer / own:5.1f}x")


if __name__ == "__main__":
    main(sys.argv[1])
