"""Timing whole processes."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

_FOLDER = Path(__file__).parent
# gensim has no build for Python 3.14, so `make bench` gives it an environment of its own.
GENSIM_PYTHON = shlex.quote(str(_FOLDER.parent / ".venv-gensim" / "bin" / "python"))
PEERS = shlex.join([sys.executable, str(_FOLDER / "peers.py")])
GENSIM_PEERS = f"{GENSIM_PYTHON} {shlex.quote(str(_FOLDER / 'peers.py'))}"
AVX2 = "NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES=+avx2,+fma,+bmi,+bmi2"


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float

    def __add__(self, later: "Run") -> "Run":
        return Run(self.seconds + later.seconds, max(self.peak_mb, later.peak_mb))

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.peak_mb:6.0f} MB"


def run(script: str, repeats: int = 1) -> Run:
    """The median time of a shell command, and the peak memory of its largest process."""
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        with subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", script], stdout=subprocess.DEVNULL
        ) as shell:
            _, status, usage = os.wait4(shell.pid, 0)
        if status:
            sys.exit(f"failed: {script}")
        runs.append(Run(time.perf_counter() - started, usage.ru_maxrss / 1000))
    return Run(statistics.median(one.seconds for one in runs), max(one.peak_mb for one in runs))


def time_wv(script: str) -> Run:
    """The median of five, which also leaves out a first run's compilation."""
    return run(script, repeats=5)


def show(name: str, ours: Run, peer: Run | None = None) -> None:
    beside = "" if peer is None else f" | peer {peer} | {peer.seconds / ours.seconds:5.1f}x"
    print(f"{name:38} wv {ours}{beside}", flush=True)


def race(name: str, ours: str, peer: str) -> Run:
    """Time both, one straight after the other. Returns the peer's run."""
    theirs = run(peer)
    show(name, time_wv(ours), theirs)
    return theirs


def show_quality(name: str, files: list[str], analogies: Path | None, pairs: list[Path]) -> None:
    """Mean scores. Analogies are among the 30,000 most frequent words."""
    sets = ([(analogies, "--top", "30000")] if analogies else []) + [(path,) for path in pairs]
    cells = [
        f"{test[0].stem[:10]} {statistics.mean(_score(file, *test) for file in files):.3f}"
        for test in sets
    ]
    if cells:
        print(f"{name:38}", *cells, sep="  ", flush=True)


def _score(file: str, *arguments: str | Path) -> float:
    report = subprocess.check_output(["wv", "eval", "-q", "--json", file, *map(str, arguments)])
    return json.loads(report)[0]["score"]
