"""Processes for the large benchmarks: `python -m benchmarks.large_tools NAME ARGUMENT...`."""

import heapq
import sys
import time

import numpy as np
from xopen import xopen

import wordvec_cli as api
from wordvec_cli.core.arrays import Longs
from wordvec_cli.models.skipgram import SkipGram
from wordvec_cli.text.word_table import spell_pieces
from wordvec_cli.training.schedule import block_order
from wordvec_cli.training.skipgram import SkipGramSchedule

_AT_ONCE, _LINE = 1_000_000, 100


def zipf_text(tokens: str, words: str, path: str) -> None:
    random = np.random.default_rng(1)

    def piece(_: int) -> np.ndarray:
        ranks = np.exp(random.random((_AT_ONCE // _LINE, _LINE + 1)) * np.log(int(words) + 1))
        ranks[:, -1] = 0
        return ranks.astype(np.int32).ravel() - 1

    with xopen(path, "wb", compresslevel=1, threads=0) as file:
        names = [b"w%x" % word for word in range(int(words))]
        for text in spell_pieces(map(piece, range(int(tokens) // _AT_ONCE)), names):
            file.write(text)


def _balance(sizes: Longs, parts: int, cores: int) -> float:
    """The share of the time that threads work, if they claim real blocks as the kernel does."""
    threads, free = [0] * min(cores, parts), np.zeros((2, parts), np.int64)
    for word_part, context_part, _ in block_order(parts, cores, np.random.default_rng(1)):
        start = max(heapq.heappop(threads), free[0, word_part], free[1, context_part])
        end = free[0, word_part] = free[1, context_part] = (
            start + sizes[word_part * parts + context_part]
        )
        heapq.heappush(threads, end)
    return sizes.sum() / cores / max(threads)


def predict_scaling(threads: str, output: str) -> None:
    """Train one epoch on standard input. The main thread's own work is the serial part."""
    rounds, train = [], SkipGramSchedule.train

    def timed(self: SkipGramSchedule, *arguments: object) -> tuple[float, int]:
        clocks = time.perf_counter, time.process_time, time.thread_time
        before = [clock() for clock in clocks]
        result = train(self, *arguments)
        spent = [clock() - start for clock, start in zip(clocks, before, strict=True)]
        rounds.append(
            (
                spent,
                np.diff(self._sorted.offsets[: len(arguments[0].shards)].sum(axis=0)),
                self.parts,
            )
        )
        return result

    SkipGramSchedule.train = timed
    vectors = api.train("-", model="skipgram", epochs=1, threads=int(threads))
    api.save(vectors, output)
    wall, work, own = np.sum([spent for spent, _, _ in rounds], axis=0)
    tokens, (_, sizes, parts) = vectors.words.counts.sum(), rounds[0]
    epochs = SkipGram().for_corpus(vectors.words.counts).epochs
    serial = time.thread_time() + (epochs - 1) * own
    total = time.process_time() + (epochs - 1) * work
    print(f"{len(vectors.words):,} words, {1e9 * wall / tokens:.0f} ns a token and epoch")
    print(f"{epochs} epochs: {serial:.1f} of {total:.0f} CPU seconds are serial; {parts} parts")
    for cores in (16, 64):
        balance = _balance(sizes, parts, cores)
        efficiency = total / cores / (serial + (total - serial) / cores / balance)
        print(f"{cores} cores: blocks {balance:.0%} balanced, {efficiency:.0%} efficient")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
