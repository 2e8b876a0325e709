"""Shuffle sentence pairs, and hold some out. Neither side of a held-out pair stays in training."""

import random
import sys
from pathlib import Path

from xopen import xopen

source, count, train, test = sys.argv[1:]
with xopen(source, encoding="utf-8-sig") as lines:
    pairs = [line.rstrip("\n").split("\t")[:2] for line in lines if "\t" in line]
random.Random(1).shuffle(pairs)
held_out = pairs[: int(count)]
unseen = {sentence for pair in held_out for sentence in pair}
for path, rows in ((test, held_out), (train, [pair for pair in pairs if unseen.isdisjoint(pair)])):
    Path(path).write_text("".join("\t".join(pair) + "\n" for pair in rows), "utf-8")
