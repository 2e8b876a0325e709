"""Print wv's time beside each peer's, as whole processes. Run it with nothing else running."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import (
    classifiers,
    counts,
    large,
    predictive,
    queries,
    sentences,
    spaces,
    startup,
    subwords,
)
from benchmarks.data import Data
from wordvec_cli.limits import usable_cpus

SUITES = {
    suite.__name__: suite
    for suite in (
        *(predictive.train, predictive.shapes, predictive.scaling, predictive.text),
        *(counts.glove, counts.svd, counts.memory, queries.published, queries.huge),
        *(subwords.fasttext, subwords.presets, subwords.pieces, subwords.chinese),
        *(spaces.supervised, spaces.unsupervised, spaces.reduction, spaces.senses),
        *(classifiers.labelled, classifiers.many_labels, sentences.distilling),
        *(large.billion, large.distinct, large.checkpoints, large.cluster, startup.tiny),
    )
}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("corpus", type=Path, help="raw text, which may be compressed")
parser.add_argument("--analogies", type=Path, help="a file of analogy questions")
parser.add_argument("--pairs", type=Path, nargs="+", default=[], help="files of rated word pairs")
parser.add_argument("--glove", type=Path, help="the folder of Stanford's built programs")
parser.add_argument("--vectors", type=Path, help="published English vectors, in any format")
parser.add_argument("--chinese", type=Path, help="raw Chinese text, not compressed")
parser.add_argument("--other-language", type=Path, help="raw text in a second language")
parser.add_argument(
    "--dictionaries", type=Path, nargs=2, help="into it: for training, and for testing"
)
parser.add_argument("--vecmap", type=Path, help="the folder of VecMap's scripts")
parser.add_argument(
    "--sense-sets", type=Path, nargs="+", default=[], help="SCWS, or labelled contexts"
)
parser.add_argument(
    "--labelled", type=Path, help="a folder of NAME.train.txt and NAME.test.txt, in fastText's form"
)
parser.add_argument(
    "--model2vec",
    type=Path,
    help="a Python with model2vec[distill], which needs an old transformers",
)
parser.add_argument("--work", type=Path, help="keep the derived files here, and use them again")
parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
parser.add_argument("--seeds", type=int, default=3, help="how many runs each score is the mean of")
parser.add_argument("--threads", type=int, default=usable_cpus())
given = parser.parse_args()

with tempfile.TemporaryDirectory() as work:
    data = Data(
        given.corpus,
        given.analogies,
        given.pairs,
        given.work or Path(work),
        given.threads,
        given.seeds,
        given.glove,
        given.vectors,
        given.chinese,
        given.other_language,
        given.dictionaries,
        given.vecmap,
        given.sense_sets,
        given.labelled,
        given.model2vec,
    )
    for name in given.suites:
        print(f"\n# {name}: {SUITES[name].__doc__}", flush=True)
        SUITES[name](data)
