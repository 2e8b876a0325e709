"""Classifiers, beside `fasttext supervised`."""

import os
import random
import re
import subprocess
from pathlib import Path

import numpy as np

from benchmarks.data import Data
from benchmarks.measure import AVX2, race, run, show, time_wv

_USUAL = "-epoch 25 -lr 1 -wordNgrams 2"
# Of the settings that were tried, the quickest that came near fastText's best score.
_TUNED = {
    "trec": "-epoch 25 -lr 0.5 -wordNgrams 2",
    "banking77": "-epoch 50 -lr 1 -wordNgrams 2",
    "20news": "-epoch 25 -lr 1",
    "langid": "-epoch 25 -lr 1 -minn 2 -maxn 4",
}
_LABEL = re.compile(r"__label__\S+")


def _prepared(source: Path, target: str) -> list[str]:
    """fastText gets its text in lower case and cut, and the time for that is not counted."""
    lines = source.read_text().splitlines()
    texts = [" ".join(re.findall(r"\w+|[^\w\s]", _LABEL.sub("", line).lower())) for line in lines]
    rows = (
        " ".join([*_LABEL.findall(line), text]) for line, text in zip(lines, texts, strict=True)
    )
    Path(target).write_text("\n".join([*rows, ""]))
    return texts


def labelled(data: Data) -> None:
    """Training, size, scores, and labelling a million lines. Needs --labelled and `fasttext`."""
    ours, theirs, many = (data.path(name) for name in ("labels.wv", "labels", "many.txt"))
    cut_train, cut_test = data.path("cut.train"), data.path("cut.test")
    for train in sorted(data.labelled.glob("*.train.txt")) if data.labelled else ():
        name = train.name.removesuffix(".train.txt")
        test = train.with_name(f"{name}.test.txt")
        _prepared(train, cut_train)
        with open(many, "w") as file:
            texts = random.Random(0).choices(_prepared(test, cut_test), k=1_000_000)
            file.writelines(f"{text}\n" for text in texts)
        fit = f"wv classify train -q {train} --threads {data.threads} -o {ours}"
        options = f"{_TUNED.get(name, _USUAL)} -thread {data.threads} -verbose 0"
        peer = race(
            f"{name}, training",
            fit,
            f"fasttext supervised -input {cut_train} -output {theirs} {options}",
        )
        show("the same, held to AVX2", time_wv(f"{AVX2} {fit}"), peer)
        print("MB:", *(f"{os.path.getsize(one) / 1e6:.0f}" for one in (ours, f"{theirs}.bin")))
        subprocess.run(f"wv eval -q {ours} {test} | cut -f 2,3 | sed -n 1,6p", shell=True)
        subprocess.run(["fasttext", "test", f"{theirs}.bin", cut_test], check=True)
        peer = run(f"fasttext predict-prob {theirs}.bin {many}")
        show(f"{name}, a million lines", run(f"wv classify predict -q {ours} {many}", 3), peer)


def many_labels(data: Data) -> None:
    """A million generated lines with 10,000 labels, each of which has 20 words of its own."""
    generator, labels, words, lines = np.random.default_rng(0), 10_000, 200_000, 1_000_000

    def zipfian(size: int, offset: int, shape: tuple[int, ...]) -> np.ndarray:
        ranks = offset * (size / offset + 1) ** generator.random(shape) - offset
        return np.minimum(ranks.astype(int), size - 1)

    wanted, drawn = zipfian(labels, 100, (lines,)), zipfian(words, 3, (lines, 20))
    own = generator.integers(words, size=(labels, 20))
    telling = own[wanted[:, None], generator.integers(20, size=drawn.shape)]
    drawn = np.where(generator.random(drawn.shape) < 0.2, telling, drawn)
    with open(text := data.path("many-labels.txt"), "w") as file:
        for label, row in zip(wanted.tolist(), drawn, strict=True):
            print(f"__label__{label}", *(f"w{word}" for word in row.tolist()), file=file)
    show("10,000 labels", run(f"wv classify train {text} -o {data.path('many-labels.wv')}"))
