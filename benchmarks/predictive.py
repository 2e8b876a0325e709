"""Skip-gram and CBOW beside gensim, and reading text beside plain Python."""

import filecmp
from dataclasses import dataclass

from benchmarks.data import Data
from benchmarks.measure import (
    AVX2,
    GENSIM_PEERS,
    PEERS,
    Run,
    race,
    run,
    show,
    show_quality,
    time_wv,
)


@dataclass(frozen=True)
class Job:
    """One training job, as wv and as gensim run it."""

    data: Data
    model: str = "skipgram"
    dim: int = 100
    negatives: int = 5

    @property
    def name(self) -> str:
        return f"{self.model}-{self.dim}d-{self.negatives}n"

    @property
    def rate(self) -> float:
        return 0.05 if self.model == "cbow" else 0.025

    def output(self, seed: int, suffix: str) -> str:
        return self.data.path(f"{self.name}-{seed}.{suffix}")

    def wv(self, seed: int = 1, text: str = "", threads: int = 0, output: str = "") -> str:
        return (
            f"wv train -q {text or self.data.tokens} -o {output or self.output(seed, 'wv')} "
            f"--model {self.model} --dim {self.dim} --negatives {self.negatives} --lr {self.rate} "
            f"--window 5 --sample 1e-4 --min-count 5 --epochs 5 --seed {seed} "
            f"--threads {threads or self.data.threads}"
        )

    def race(self, seed: int = 1) -> Run:
        peer = (
            f"{GENSIM_PEERS} word2vec {self.data.tokens} {self.output(seed, 'bin')} "
            f"{self.model} {self.dim} {self.negatives} {self.rate} {seed} {self.data.threads}"
        )
        gensim = race(f"{self.name}, seed {seed}", self.wv(seed), peer)
        held = self.wv(seed, output=self.data.path("scratch.wv"))
        show("the same, held to AVX2", time_wv(f"{AVX2} {held}"), gensim)
        return gensim


def train(data: Data) -> None:
    """Both models at equal settings, and then wv's defaults."""
    seeds = range(1, data.seeds + 1)
    for job in (Job(data, "cbow"), Job(data)):
        for seed in seeds:
            gensim = job.race(seed)
        for suffix in ("wv", "bin"):
            files = [job.output(seed, suffix) for seed in seeds]
            show_quality(f"{job.name}, .{suffix}", files, data.analogies, data.pair_sets)
    scratch = data.path("scratch.wv")
    defaults = f"wv train -q --tokenize {data.corpus} --threads {data.threads} -o {scratch}"
    show("defaults, from the corpus as given", time_wv(defaults), gensim)
    show_quality("defaults", [scratch], data.analogies, data.pair_sets)


def shapes(data: Data) -> None:
    """Skip-gram with larger vectors."""
    job = Job(data, dim=300)
    job.race()
    for suffix in ("wv", "bin"):
        show_quality(f".{suffix}", [job.output(1, suffix)], data.analogies, data.pair_sets)


def scaling(data: Data) -> None:
    """Threads, a pipe, line lengths, corpus size and a first run. wv is its own peer."""
    one, other = data.path("one.wv"), data.path("other.wv")
    for job in (Job(data, "cbow"), Job(data)):
        serial = time_wv(job.wv(threads=1, output=one))
        for name, script in {
            "2 threads": job.wv(threads=2, output=other),
            "5 threads": job.wv(threads=5, output=other),
            "pipe": f"cat {data.tokens} | {job.wv(text='-', output=other)}",
        }.items():
            timed = time_wv(script)
            verdict = "same" if filecmp.cmp(one, other, shallow=False) else "DIFFERENT"
            show(f"{job.model}, {name}: {verdict} bytes", timed, serial)
    words = f"tr -s ' \\n' '\\n' < {data.tokens}"
    for name, joiner in {"five-word-lines": "paste - - - - -", "one-line": "tr '\\n' ' '"}.items():
        text = data.derived(f"{name}.txt", f"{words} | {joiner}")
        show(name, time_wv(job.wv(text=text, output=other)))
    larger = job.wv(text=data.tenfold(data.tokens), output=other)
    show("ten times the text, the same words", run(larger.replace("-count 5 ", "-count 50 ")))
    cold = f"NUMBA_CACHE_DIR=$(mktemp -d -p {data.work}) wv train -q --tokenize -o {other}"
    for model in ("--model skipgram", "--model cbow", "--preset balanced"):
        show(f"first run, {model}", run(f"echo a b a b a b a b a b | {cold} {model}"))


def text(data: Data) -> None:
    """`vocab` beside a Counter loop and `tokenize` beside a findall loop, on ten times the text."""
    tokens, raw = data.tenfold(data.tokens), data.tenfold(data.raw)
    race("vocab", f"wv vocab -q {tokens}", f"{PEERS} counter {tokens}")
    race("tokenize", f"wv tokenize -q {raw}", f"{PEERS} findall {raw}")
