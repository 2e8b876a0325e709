"""Processes for the large benchmarks: `python -m benchmarks.large_tools NAME ARGUMENT...`."""

import heapq
import sys
import time
from functools import partial

import numpy as np
from xopen import xopen

import wordvec_cli as api
from wordvec_cli.core.arrays import Longs
from wordvec_cli.kernels.cbow import Sharing
from wordvec_cli.kernels.runs import Examples, Runs
from wordvec_cli.models import predictive_fit
from wordvec_cli.models.options import model_for
from wordvec_cli.parallel import Workers
from wordvec_cli.text.word_table import spell_pieces
from wordvec_cli.training.cbow import CbowSchedule, share_out, useful_threads
from wordvec_cli.training.rounds import Round, Schedule
from wordvec_cli.training.schedule import block_order
from wordvec_cli.training.skipgram import SkipGramSchedule

_AT_ONCE, _LINE = 1_000_000, 100
# The shares of the default model's kernel, from a profile. The parts have the rest.
_COLLECTING, _APPLYING, _AVERAGING = 0.2, 0.1, 0.2
_REPLAYED = 100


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


def _block_balance(sizes: Longs, parts: int, cores: int) -> float:
    """The share of the time that threads work, if they claim real blocks as the kernel does."""
    threads, free = [0] * min(cores, parts), np.zeros((2, parts), np.int64)
    for word_part, context_part, _ in block_order(parts, cores, np.random.default_rng(1)):
        start = max(heapq.heappop(threads), free[0, word_part], free[1, context_part])
        end = free[0, word_part] = free[1, context_part] = (
            start + sizes[word_part * parts + context_part]
        )
        heapq.heappush(threads, end)
    return sizes.sum() / cores / max(threads)


def _mini_batch_time(parts: list[float], sharing: Sharing, threads: int) -> float:
    """For work that adds up to 1. A free thread prefers a column task that is ready."""
    ranges, groups = len(sharing.column_cuts) - 1, sharing.run_groups
    phases = [(groups, _COLLECTING), (sharing.word_groups, _APPLYING), (groups, _AVERAGING)]
    free, ready = [0.0] * threads, 0.0
    for count, share in phases:
        ends = []
        for _ in range(count * ranges):
            while parts and free[0] < ready:
                heapq.heapreplace(free, free[0] + parts.pop())
            ends.append(max(free[0], ready) + share / (count * ranges))
            heapq.heapreplace(free, ends[-1])
        ready = max(ends)
    for part in parts:
        heapq.heapreplace(free, free[0] + part)
    return max(free)


def _mini_batch_balance(schedule: CbowSchedule, source: Runs, sizes: Longs, cores: int) -> float:
    threads = useful_threads(schedule.parts, cores)
    sharing = share_out(source, schedule._model.inputs.shape[1], threads)
    shares = sizes / sizes.sum(axis=1, keepdims=True) * (1 - _COLLECTING - _APPLYING - _AVERAGING)
    return 1 / cores / np.mean([_mini_batch_time(one.tolist(), sharing, threads) for one in shares])


def predict_scaling(model: str, threads: str, output: str) -> None:
    """Train one epoch on standard input. The main thread's own work is the serial part."""
    # Only the first round is kept for the replay, or the others would count as wv's memory.
    spent, balances = [], []
    run_epochs, prepare = predictive_fit.run_epochs, CbowSchedule._prepare
    train = SkipGramSchedule.train

    def trained(self: SkipGramSchedule, this_round: Round, workers: Workers) -> tuple[float, int]:
        result = train(self, this_round, workers)
        sizes = np.diff(self._sorted.offsets[: len(this_round.shards)].sum(axis=0))
        balances[:] = balances or [partial(_block_balance, sizes, self.parts)]
        return result

    def prepared(self: CbowSchedule, source: Runs, *arguments: object) -> Examples:
        examples = prepare(self, source, *arguments)
        sizes = np.diff(examples.part_starts[:_REPLAYED])
        balances[:] = balances or [partial(_mini_batch_balance, self, source, sizes)]
        return examples

    def timed(schedule: Schedule, *arguments: object) -> int:
        clocks = time.perf_counter, time.process_time, time.thread_time
        before = [clock() for clock in clocks]
        examples = run_epochs(schedule, *arguments)
        spent.extend(clock() - start for clock, start in zip(clocks, before, strict=True))
        return examples

    predictive_fit.run_epochs = timed
    CbowSchedule._prepare, SkipGramSchedule.train = prepared, trained
    options = {"preset": "balanced"} if model == "default" else {"model": model}
    vectors = api.train("-", epochs=1, threads=int(threads), **options)
    api.save(vectors, output)
    (wall, work, own), tokens = spent, int(vectors.words.counts.sum())
    epochs = model_for(options).for_corpus(vectors.words.counts).epochs
    serial = time.thread_time() + (epochs - 1) * own
    total = time.process_time() + (epochs - 1) * work
    print(f"{len(vectors.words):,} words, {1e9 * wall / tokens:.0f} ns a token and epoch")
    print(f"{epochs} epochs: {serial:.1f} of {total:.0f} CPU seconds are serial")
    print(f"of which {epochs * own:.1f} fall within the epochs")
    for cores in (16, 64):
        balance = balances[0](cores)
        efficiency = total / cores / (serial + (total - serial) / cores / balance)
        print(f"{cores} cores: {balance:.0%} balanced, {efficiency:.0%} efficient")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
