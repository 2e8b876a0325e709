"""Subwords beside fastText, the presets, phrases beside gensim, and BPE beside SentencePiece."""

import filecmp
import os

from benchmarks.data import Data
from benchmarks.measure import GENSIM_PEERS, PEERS, race, run, show, show_quality


def fasttext(data: Data) -> None:
    """Skip-gram with 3- to 6-grams. Needs the `fasttext` program."""
    ours, theirs = data.path("subwords.wv"), data.path("fasttext")
    race(
        "subword skip-gram",
        f"wv train -q {data.tokens} -o {ours} --model skipgram --subwords 3-6 --dim 100 --window 5 "
        f"--negatives 5 --sample 1e-4 --epochs 5 --lr 0.05 --threads {data.threads}",
        f"fasttext skipgram -input {data.tokens} -output {theirs} -minn 3 -maxn 6 -dim 100 -ws 5 "
        f"-neg 5 -t 1e-4 -epoch 5 -lr 0.05 -thread {data.threads} -verbose 0",
    )
    for name, file in {"wv": ours, "fastText": f"{theirs}.bin"}.items():
        show_quality(
            f"{name}, {os.path.getsize(file) / 1e6:.0f} MB", [file], data.analogies, data.pair_sets
        )


def presets(data: Data) -> None:
    """The quicker and the slower preset."""
    for preset in ("fast", "best"):
        file = data.path(f"{preset}.wv")
        show(preset, run(f"wv train -q {data.tokens} --preset {preset} -o {file}"))
        show_quality(preset, [file], data.analogies, data.pair_sets)


def pieces(data: Data) -> None:
    """Finding and joining phrases; learning and applying BPE."""
    table, model, ours, theirs = map(data.path, ("phrases", "model.bpe", "ours", "theirs"))
    race(
        "phrases, found and joined",
        f"wv phrases -q {data.tokens} -o {table} && wv tokenize -q {data.tokens} --phrases {table}",
        f"{GENSIM_PEERS} phrases {data.tokens}",
    )
    race("bpe", f"wv bpe -q {data.raw} -o {model}", f"{PEERS} learn_pieces {data.raw} {theirs}")
    race(
        "tokenize --bpe",
        f"wv tokenize -q {data.raw} --bpe {model} > {ours}",
        f"{PEERS} pieces {data.raw} {model} > {theirs}",
    )
    print("the same pieces" if filecmp.cmp(ours, theirs, shallow=False) else "OTHER pieces")


def chinese(data: Data) -> None:
    """Segmenting beside a loop over rjieba, and BPE on text without spaces. Needs --chinese."""
    if data.chinese is None:
        return
    model = data.path("chinese.bpe")
    race("tokenize", f"wv tokenize -q {data.chinese}", f"{PEERS} segment {data.chinese}")
    show("bpe", run(f"wv bpe -q {data.chinese} -o {model}"))
    race(
        "tokenize --bpe",
        f"wv tokenize -q {data.chinese} --bpe {model}",
        f"{PEERS} pieces {data.chinese} {model}",
    )
