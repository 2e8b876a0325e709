"""Large corpora: a billion tokens, a hundred million words, checkpoints and a cluster."""

import sys

from benchmarks.data import Data
from benchmarks.measure import run, show

_TOOLS = f"{sys.executable} -m benchmarks.large_tools"


def billion(data: Data) -> None:
    """One epoch of two models, on the corpus and on a Zipfian text of two million words."""
    text = data.path("billion.zst")
    run(f"test -e {text} || {_TOOLS} zipf_text 1000000000 2000000 {text}")
    for name, source in {"the corpus": data.tokens, "a billion tokens": text}.items():
        for model in ("default", "skipgram"):
            tool = f"{_TOOLS} predict_scaling {model} {data.threads} {data.path('large.wv')}"
            show(f"{name}, {model}", run(f"cat {source} | {tool} >&2"))


def distinct(data: Data) -> None:
    """`vocab --memory 1G` on 100M distinct tokens, half of which occur twice."""
    text = data.derived("distinct.txt", "seq 100000000; seq 2 2 100000000")
    output = data.path("distinct.vocab")
    show("vocab", run(f"wv vocab -q {text} --memory 1G -o {output}"))
    run(f"cut -f2 {output} | uniq -c >&2")


def checkpoints(data: Data) -> None:
    """Training at the defaults with a save every 5 s, beside none."""
    train = f"wv train -q {data.tokens} -o {data.path('scratch.wv')}"
    show(
        "saving", run(f"{train} --checkpoint {data.path('saves')} --checkpoint-every 5"), run(train)
    )


def cluster(data: Data) -> None:
    """`--scheduler local` beside one process, on ten times the text."""
    for command in ("vocab", "cooc"):
        job, first, second = (
            f"wv {command} -q {data.tenfold(data.tokens)}",
            data.path("one"),
            data.path("many"),
        )
        show(command, run(f"{job} --scheduler local -o {second}"), run(f"{job} -o {first}"))
        run(f"cmp {first} {second}")
