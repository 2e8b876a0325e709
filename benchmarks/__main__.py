"""Print wv's time beside each peer's, as whole processes. Run it with nothing else running."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import counts, predictive, queries
from benchmarks.data import Data
from wordvec_cli.parallel import usable_cpus

SUITES = {
    suite.__name__: suite
    for suite in (
        *(predictive.train, predictive.shapes, predictive.scaling, predictive.text),
        *(counts.glove, counts.svd, counts.memory, queries.published, queries.huge),
    )
}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("corpus", type=Path, help="raw text, which may be compressed")
parser.add_argument("--analogies", type=Path, help="a file of analogy questions")
parser.add_argument("--pairs", type=Path, nargs="+", default=[], help="files of rated word pairs")
parser.add_argument("--glove", type=Path, help="the folder of Stanford's built programs")
parser.add_argument("--vectors", type=Path, help="published English vectors, in any format")
parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
parser.add_argument("--seeds", type=int, default=3, help="how many runs each score is the mean of")
parser.add_argument("--threads", type=int, default=usable_cpus())
given = parser.parse_args()

with tempfile.TemporaryDirectory() as work:
    data = Data(
        given.corpus,
        given.analogies,
        given.pairs,
        Path(work),
        given.threads,
        given.seeds,
        given.glove,
        given.vectors,
    )
    for name in given.suites:
        print(f"\n# {name}: {SUITES[name].__doc__}", flush=True)
        SUITES[name](data)
