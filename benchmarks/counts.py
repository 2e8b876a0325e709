"""Counting and the count-based models, beside Stanford's GloVe, scikit-learn and gensim."""

from benchmarks.data import Data
from benchmarks.measure import (
    GENSIM_PEERS,
    PEERS,
    race,
    run,
    show,
    show_quality,
    time_wv,
)


def glove(data: Data) -> None:
    """Window 10, 100 dimensions, x_max 10, 15 iterations. Needs --glove."""
    if data.glove is None:
        return
    names = ("vocab", "cells", "shuffled", "stanford", "wv.cooc", "glove.wv", "wv.cells")
    vocab, cells, shuffled, theirs, matrix, ours, records = map(data.path, names)
    enter, tools, text = f"cd {data.work} &&", data.glove.resolve(), data.tokens
    counting = run(
        f"{enter} ({tools}/vocab_count -min-count 5 < {text} > {vocab} && {tools}/cooccur "
        f"-vocab-file {vocab} -window-size 10 -memory 4 < {text} > {cells}) 2> /dev/null"
    )
    show("cooc", time_wv(f"wv cooc -q {text} --window 10 -o {matrix}"), counting)
    run(f"wv cooc -q {text} --window 10 --vocab {vocab} | wv convert -q --to glove -o {records}")
    run(f"{PEERS} compare_cells {records} {cells}")

    training = run(
        f"{enter} ({tools}/shuffle -memory 4 < {cells} > {shuffled} && {tools}/glove -input-file "
        f"{shuffled} -vocab-file {vocab} -save-file {theirs} -vector-size 100 -x-max 10 -iter 15 "
        f"-threads {data.threads}) 2> /dev/null"
    )
    train = f"wv train -q {text} --model glove --threads {data.threads} -o {ours}"
    equal = "--dim 100 --window 10 --x-max 10 --epochs 15 --lr 0.05"
    show_quality("Stanford", [f"{theirs}.txt"], data.analogies, data.pair_sets)
    show("glove", time_wv(f"{train} {equal}"), counting + training)
    show_quality("glove", [ours], data.analogies, data.pair_sets)
    show("glove, defaults", run(train), counting + training)
    show_quality("glove, defaults", [ours], data.analogies, data.pair_sets)


def svd(data: Data) -> None:
    """PPMI-SVD beside a scipy and scikit-learn script, and LSA beside gensim's LsiModel."""
    ours, theirs = data.path("svd.wv"), data.path("svd.bin")
    for peer, options in {"ppmi_svd": "ppmi --window 5 --weighting flat", "lsi": "lsa"}.items():
        train = f"wv train -q {data.tokens} --dim 100 -o {ours} --model {options}"
        race(peer, train, f"{GENSIM_PEERS} {peer} {data.tokens} {theirs}")
        for name, file in {"wv": ours, "peer": theirs}.items():
            show_quality(f"{peer}, {name}", [file], data.analogies, data.pair_sets)


def memory(data: Data) -> None:
    """`cooc --memory 1G` on ten times the text."""
    show(
        "cooc",
        run(f"wv cooc -q {data.tenfold(data.tokens)} --memory 1G -o {data.path('big.cooc')}"),
    )
