"""The Python interface. docs/python.md describes it; everything else in the package is private."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from wordvec_cli.alignment.settings import AlignSettings
from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.maps import Map as Map
from wordvec_cli.core.maps import Side
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError as WvError
from wordvec_cli.evaluation.reading import read_sets
from wordvec_cli.evaluation.scores import Score as Score
from wordvec_cli.evaluation.scores import evaluate as score_sets
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.formats.own.maps import load_map as load_map
from wordvec_cli.formats.own.maps import write_map
from wordvec_cli.formats.registry import format_for
from wordvec_cli.queries import answers
from wordvec_cli.queries.answers import Neighbor as Neighbor
from wordvec_cli.queries.answers import similarity as similarity
from wordvec_cli.queries.lookup import UnknownWordError as UnknownWordError
from wordvec_cli.queries.lookup import look_up
from wordvec_cli.queries.mapping import apply_map
from wordvec_cli.queries.questions import Method, Question
from wordvec_cli.reduction.settings import ReduceSettings
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.text.source import TextSource, source_of_lines
from wordvec_cli.text.tokenizers.words import WordTokenizer
from wordvec_cli.training.settings import Settings as Settings

Vectors = VectorSet
Lines = Iterable[str | Sequence[str]]
"""Each line is a string, or a list of its tokens."""


def load(path: PathLike, labels: PathLike | None = None) -> VectorSet:
    """Open vectors in any format that `wv` reads. A .wv file is mapped, not read."""
    return load_vectors(path, labels)


def save(vectors: VectorSet, path: PathLike, to: str | None = None) -> None:
    """Write vectors, by default in the format that the file's name asks for."""
    from wordvec_cli.formats.files import write_content

    with open_output(path) as output:
        write_content(vectors, output, to or format_for(os.fspath(path)))


def train(
    corpus: PathLike | Lines,
    settings: Settings | None = None,
    *,
    tokenize: bool = False,
    phrases: PathLike | Sequence[PathLike] = (),
    init: VectorSet | None = None,
    threads: int | None = None,
) -> VectorSet:
    """Train on a file, a folder or lines. The result is what `wv train` writes."""
    from wordvec_cli.training.train import train as train_vectors

    tables = [phrases] if isinstance(phrases, str | os.PathLike) else phrases
    with _as_source(corpus, tokenize) as source:
        joined = source.with_phrases(tables)
        return train_vectors(joined, settings or Settings(), threads=threads, init=init)


def vector(vectors: VectorSet, word: str) -> Floats:
    """A copy of one word's vector."""
    return look_up(vectors, word).row


def neighbors(
    vectors: VectorSet, *words: str, minus: Sequence[str] = (), k: int = 10, context: bool = False
) -> list[Neighbor]:
    """The words nearest the sum of `words` less that of `minus`."""
    question = Question(words, (minus,) if isinstance(minus, str) else tuple(minus))
    return answers.answer(vectors, [answers.resolve(vectors, question)], k, context=context)[0]


def analogy(
    vectors: VectorSet, a: str, b: str, c: str, *, k: int = 5, method: Method = "add"
) -> list[Neighbor]:
    """The words nearest a - b + c."""
    return answers.answer(vectors, [answers.resolve(vectors, Question((a, c), (b,)))], k, method)[0]


def embed(
    vectors: VectorSet,
    text: PathLike | Lines,
    *,
    weighting: Literal["mean", "sif"] = "mean",
    tokenize: bool = False,
) -> Floats:
    """A row for each line of a file, or for each of some lines."""
    from wordvec_cli.queries import embedding

    with _as_source(text, tokenize) as source:
        return embedding.embed(vectors, source, weighting).rows()


def evaluate(
    vectors: VectorSet,
    *sets: PathLike,
    top: int = EvalSettings.top,
    method: Method = "add",
    against: VectorSet | None = None,
) -> list[Score]:
    """A score for each test set, as `wv eval --json` gives it."""
    return score_sets(vectors, read_sets(sets), EvalSettings(top, method), against)


def align(
    source: VectorSet, target: VectorSet, *, threads: int | None = None, **options: Any
) -> Map:
    """The options are those of `wv align`, such as `dictionary=path` or `unsupervised=True`."""
    from wordvec_cli.alignment.align import align as learn_map

    return learn_map(source, target, AlignSettings(**options), threads)


def save_map(mapping: Map, path: PathLike) -> None:
    with open_output(path, binary=True) as output:
        write_map(mapping, output)


def apply(mapping: Map, vectors: VectorSet, side: Side = "source") -> VectorSet:
    """Take vectors through one side of a map."""
    return apply_map(mapping, vectors, side)


def translate(
    mapping: Map | None, source: VectorSet, target: VectorSet, word: str, *, k: int = 5
) -> list[Neighbor]:
    """A word's nearest words in the target. Vectors that share a space need no map."""
    return Translator(mapping, source, target).translate([look_up(source, word)], k)[0]


def reduce(vectors: VectorSet, *, threads: int | None = None, **options: Any) -> VectorSet:
    """The options are those of `wv reduce`, such as `dim=50`."""
    from wordvec_cli.reduction.reduce import reduce as reduce_vectors

    return reduce_vectors(vectors, ReduceSettings(**options), threads)[0]


@contextmanager
def _as_source(text: PathLike | Lines, tokenize: bool) -> Iterator[TextSource]:
    tokenizer = WordTokenizer() if tokenize else NO_TOKENIZER
    if isinstance(text, str | os.PathLike):
        yield TextSource([text], tokenizer=tokenizer)
        return
    with source_of_lines(text, tokenizer) as source:
        yield source
