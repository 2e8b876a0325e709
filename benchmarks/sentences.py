"""Distilling and embedding, beside Model2Vec and the teacher."""

import re
import sys
from itertools import cycle, islice
from pathlib import Path

from benchmarks.data import Data
from benchmarks.measure import PEERS, race, run, show, show_quality

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"


def _sentences(data: Data, count: int) -> str:
    with open(data.raw) as lines:
        found = [one for line in lines for one in re.split(r"(?<=[.!?]) ", line.strip()) if one]
    Path(path := data.path(f"{count}.txt")).write_text(
        "\n".join([*islice(cycle(found), count), ""])
    )
    return path


def distilling(data: Data) -> None:
    """Both forms of `distill`, and `embed` of a million sentences. Needs --model2vec."""
    if data.model2vec is None:
        return
    peer = PEERS.replace(sys.executable, str(data.model2vec), 1)
    alone, fitted, theirs = map(data.path, ("alone.wv", "fitted.wv", "theirs"))
    show(
        "the tokens alone",
        run(f"wv distill -q {TEACHER} -o {alone} < /dev/null"),
        run(f"{peer} model2vec_distill {TEACHER} {theirs}"),
    )
    show("fitted to the corpus", run(f"wv distill -q {TEACHER} {data.corpus} -o {fitted}"))
    for path in (theirs, alone, fitted):
        show_quality(Path(path).name, [path], None, data.pair_sets)
    folder, rows, million = data.path("folder"), data.path("rows.npy"), _sentences(data, 1_000_000)
    run(f"wv convert -q {fitted} --to model2vec -o {folder}")
    race(
        "a million sentences",
        f"rm -f {rows}; wv embed -q -e {fitted} {million} -o {rows}",
        f"rm -f {rows}; {peer} model2vec_encode {folder} {million} {rows}",
    )
    run(f"{PEERS} teacher_encode {TEACHER} {_sentences(data, 5000)}")
