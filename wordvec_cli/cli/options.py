"""Arguments and options that several commands share."""

import os
import re
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from wordvec_cli import progress
from wordvec_cli.cli.messages import reporter_for
from wordvec_cli.core.parameters import WIDEST_WINDOW, Window
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.counting.settings import DEFAULT_MEMORY
from wordvec_cli.errors import UsageError, WvError

if TYPE_CHECKING:
    from wordvec_cli.text.source import TextSource

DEFAULT_VECTORS = "vectors.wv"
_MOST_THREADS = 1024


def _install_reporter(quiet: bool) -> bool:
    progress.install(reporter_for(quiet))
    return quiet


def _bound_threads(threads: int | None) -> int | None:
    from wordvec_cli.parallel import set_default_threads

    set_default_threads(threads)
    return threads


Quiet = Annotated[
    bool, Option("-q", "--quiet", callback=_install_reporter, help="Show no progress and no notes.")
]
Threads = Annotated[
    int | None,
    Option(
        min=1,
        max=_MOST_THREADS,
        metavar="N",
        callback=_bound_threads,
        help="Never changes a result. [default: all CPUs]",
    ),
]
Seed = Annotated[int, Option(min=0, metavar="N", help="Decides everything random.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
OutputPath = Annotated[
    str | None,
    Option("-o", "--output", metavar="PATH", help="Write here. [default: standard output]"),
]

Texts = Annotated[
    list[str] | None,
    Argument(metavar="[TEXT]...", help="Files or folders. [default: standard input]"),
]
Encoding = Annotated[str, Option(metavar="NAME", help="The encoding of the input.")]
Column = Annotated[
    str | None, Option(metavar="NAME", help="Read this column of a CSV, TSV or JSON Lines file.")
]
IdColumn = Annotated[str | None, Option(metavar="NAME", help="Label each document by this column.")]
Memory = Annotated[
    str | None, Option(metavar="SIZE", help="Count within this, spilling to disk. [default: 1G]")
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS|local", help="Count on a Dask cluster that can read the files."),
]
PerFile = Annotated[bool, Option("--per-file", help="Make each file one line.")]
Tokenize = Annotated[bool, Option("--tokenize", help="Take raw text, as `wv tokenize` does.")]
TokenizeAsTrained = Annotated[
    bool, Option("--tokenize", help="Take raw text. [default: if the vectors were trained so]")
]
KeepCase = Annotated[bool, Option("--keep-case", help="Tokenise without lowering the case.")]
Simplified = Annotated[
    bool, Option("--simplified", help="Tokenise both Chinese scripts into the simplified one.")
]
Bpe = Annotated[
    str | None, Option(metavar="MODEL", help="Take raw text, and cut it into this model's pieces.")
]
Phrases = Annotated[
    list[str] | None,
    Option(metavar="TABLE", help="Join these phrases with _. May be repeated, pass by pass."),
]
Vocab = Annotated[
    str | None, Option(metavar="FILE", help="Keep only the words of this vocabulary or list.")
]
MinCount = Annotated[int, Option(min=1, metavar="N", help="Drop rarer words.")]
MaxSize = Annotated[int | None, Option(min=1, metavar="N", help="Keep the N most frequent words.")]
WindowSize = Annotated[
    str | None,
    Option(metavar="N|line", help="Context words on each side, or the whole line. [default: 5]"),
]

VectorsPath = Annotated[
    str | None,
    Option(
        "-e",
        "--vectors",
        metavar="PATH",
        help="The vectors to use. [default: $WV_VECTORS, or ./vectors.wv]",
    ),
]
VectorsFile = Annotated[str, Argument(metavar="[VECTORS]", help="A file, or - for standard input.")]
VectorFormat = Annotated[
    Literal["wv", "word2vec", "word2vec-bin", "glove", "fasttext", "npy", "tsv"] | None,
    Option(metavar="FORMAT", help="As for `wv convert`. [default: by the name of -o, or wv]"),
]
RetrievalRule = Annotated[
    Literal["csls", "nn", "reranked"] | None,
    Option(help="[default: reranked if the map has learned that; else csls]"),
]
Top = Annotated[int | None, Option(min=1, metavar="N", help="Keep the first N words.")]
Words = Annotated[str | None, Option(metavar="FILE", help="Keep the words of a list.")]
RowLabels = Annotated[
    str | None, Option(metavar="FILE", help="The names of the rows, for a file that has none.")
]
ColumnLabels = Annotated[
    str | None, Option(metavar="FILE", help="The same for a matrix's columns.")
]
Answers = Annotated[int, Option("-k", min=1, metavar="N", help="How many answers to give.")]


def text_source(
    paths: list[str] | None,
    encoding: str,
    column: str | None,
    per_file: bool,
    tokenize: bool,
    keep_case: bool,
    id_column: str | None = None,
    simplified: bool = False,
    bpe: str | None = None,
    phrases: list[str] | None = None,
) -> "TextSource":
    from wordvec_cli.text.source import TextSource
    from wordvec_cli.text.tokenizers.words import WordTokenizer

    spelling = (
        WordTokenizer(keep_case=keep_case, simplified=simplified) if tokenize else NO_TOKENIZER
    )
    if keep_case or simplified:
        option = "--keep-case" if keep_case else "--simplified"
        if bpe:
            raise UsageError(f"{option} does not apply to --bpe, whose model has its own spelling")
        if not tokenize:
            raise UsageError(f"{option} applies only to --tokenize; tokens stand as they are")
    if bpe or phrases:
        inputs(*(paths or ["-"]), *(phrases or ()), bpe)
    if bpe:
        from wordvec_cli.text.bpe import read_model
        from wordvec_cli.text.tokenizers.pieces import PieceTokenizer

        spelling = PieceTokenizer(bpe=read_model(bpe))
    source = TextSource(paths or (), encoding, column, per_file, spelling, id_column)
    return source.with_phrases(phrases or ())


def parse_window(text: str | None) -> Window | None:
    if text is None:
        return None
    if text == "line":
        return "line"
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= WIDEST_WINDOW):
        raise UsageError(f"--window must be `line`, or a number from 1 to {WIDEST_WINDOW}")
    return int(text)


def parse_memory(text: str | None) -> int:
    if text is None:
        return DEFAULT_MEMORY
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?([KMGT])(?:i?B)?", text, re.IGNORECASE)
    if match is None or not float(match[1]):
        raise UsageError("--memory must be a size with a unit, such as 500M or 4G")
    return int(float(match[1]) * 1024 ** ("KMGT".index(match[2].upper()) + 1))


def count_or_path(text: str, option: str) -> int | str:
    """Digits are a count. A file with such a name is `./123`."""
    if not text.isdecimal():
        return text
    if not 0 < len(text.lstrip("0")) < 19:
        raise UsageError(f"{option} must be a file, or a number from 1 up")
    return int(text)


def vectors_path(given: str | None) -> str:
    path = given or os.environ.get("WV_VECTORS")
    if not path and not os.path.exists(DEFAULT_VECTORS):
        raise WvError(
            f"there is no {DEFAULT_VECTORS} here; name the vectors with -e or $WV_VECTORS, "
            "or make them with `wv train`"
        )
    return path or DEFAULT_VECTORS


def inputs(*paths: str | None) -> list[str]:
    """The paths that were given. Standard input can serve only one of them."""
    given = [path for path in paths if path is not None]
    if given.count("-") > 1:
        raise UsageError("two inputs cannot both come from standard input; name a file for one")
    return given
