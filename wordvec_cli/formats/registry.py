"""The table of file formats. Detection, `--from`, `--to`, `info` and the messages all read it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from wordvec_cli.errors import UsageError
from wordvec_cli.streams.arrow import is_arrow, is_parquet
from wordvec_cli.streams.inputs import Input
from wordvec_cli.streams.signatures import START_BYTES

Holds = Literal["vectors", "matrix"]
Part = Literal["subwords", "context vectors", "senses", "tokeniser", "weights"]

CALLED: dict[Holds, str] = {"vectors": "vectors", "matrix": "a matrix of counts"}


@dataclass(frozen=True)
class Format:
    """Its module has `read(source, labels)` and `write(content, output)`.

    Unless the format has a signature, `recognizes(source)` tells it by its first bytes.
    """

    name: str
    holds: Holds
    module: str
    """Under `formats`. It is imported only when needed, since some load numba or scipy."""
    suffixes: tuple[str, ...] = ()
    """Those that ask for it. Of formats that share one, the first is meant."""
    signature: bytes | Callable[[Input], bool] | None = None
    """Its first bytes, or a test of them that spares the import of the module."""
    is_text: bool = False
    dtypes: tuple[str, ...] = ("float32",)
    stores_words: bool = True
    keeps: tuple[Part, ...] = ()
    """What it holds beside words and numbers."""
    labels_suffix: str | None = None
    """For a format that is two files: how the name of the one with the words ends."""
    writer: str | None = "write"
    """The name of the function, where one module writes several formats."""
    has_reader: bool = True
    from_name: str | None = None
    """For `--from`, where a format of vectors has the same name."""
    separator: str | None = None
    """What `--from` settles for the one reader of text."""
    guessed_as: str | None = None
    """For a format that nothing tells for sure, so that only `--from` reads it."""
    extra: str | None = None
    is_folder: bool = False
    """Then `write` takes its path."""

    @property
    def code(self) -> ModuleType:
        return import_module(f"wordvec_cli.formats.{self.module}")

    def recognizes(self, source: Input) -> bool:
        if self.signature is None:
            return self.code.recognizes(source)
        if isinstance(self.signature, bytes):
            return source.peek(len(self.signature)) == self.signature
        return self.signature(source)


def _text(name: str, *suffixes: str, **fields: Any) -> Format:
    """One reader takes all of these, and calls them `text`."""
    return Format(
        name,
        "vectors",
        "foreign.text",
        suffixes,
        is_text=True,
        writer=f"write_{name}",
        has_reader=False,
        **{"separator": "\t", **fields},
    )


def _arrow(name: str, signature: Callable[[Input], bool], *suffixes: str) -> Format:
    return Format(
        name, "vectors", "foreign.arrow", suffixes, signature, writer=f"write_{name}", extra="arrow"
    )


def _cells(name: str, **fields: Any) -> Format:
    return Format(
        name,
        "matrix",
        "foreign.cell_tables",
        (name,),
        writer=f"write_{name}",
        has_reader=False,
        **fields,
    )


def _is_matrix_market(source: Input) -> bool:
    return bool(re.match(rb"(?i)(\xef\xbb\xbf)?\s*%%?MatrixMarket", source.peek(START_BYTES)))


OWN = Format(
    "wv",
    "vectors",
    "own.files",
    ("wv", "safetensors"),
    dtypes=("float32", "float16", "int8"),
    keeps=("subwords", "context vectors", "senses", "tokeniser", "weights"),
)
CELLS = Format(
    "tsv", "matrix", "foreign.cell_text", ("tsv", "txt"), is_text=True, from_name="cells"
)
MODEL = Format(
    "model2vec",
    "vectors",
    "foreign.model2vec",
    dtypes=("float32", "float16"),
    keeps=("tokeniser", "weights"),
    has_reader=False,
    is_folder=True,
)

# Formats with no signature are tried in this order.
FORMATS = (
    OWN,
    _text("word2vec", "txt", "vec", separator=" "),
    Format("word2vec-bin", "vectors", "foreign.word2vec_binary", ("bin",)),
    _text("glove", "txt", "vec", separator=" "),
    Format(
        "fasttext", "vectors", "foreign.fasttext", ("bin",), keeps=("subwords", "context vectors")
    ),
    Format(
        "npy",
        "vectors",
        "foreign.npy",
        ("npy",),
        b"\x93NUMPY",
        dtypes=("float32", "float16"),
        stores_words=False,
    ),
    _text("tsv", "tsv"),
    _text("projector", "tsv", labels_suffix=".labels.tsv", stores_words=False),
    Format(
        "csv",
        "vectors",
        "foreign.csv_text",
        ("csv",),
        is_text=True,
        has_reader=False,
        separator=",",
    ),
    Format("json", "vectors", "foreign.json_text", ("json",), is_text=True),
    _arrow("parquet", is_parquet, "parquet", "pq"),
    _arrow("arrow", is_arrow, "arrow", "feather", "ipc"),
    Format("safetensors", "vectors", "foreign.safetensors", writer=None),
    MODEL,
    TEXT := Format("text", "vectors", "foreign.text", writer=None),
    Format(
        "wv",
        "matrix",
        "own.files",
        ("cooc", "wv", "safetensors"),
        keeps=("tokeniser",),
        has_reader=False,
    ),
    Format("npz", "matrix", "foreign.npz", ("npz",), b"PK\x03\x04"),
    Format(
        "mtx",
        "matrix",
        "foreign.mtx",
        ("mtx",),
        _is_matrix_market,
        is_text=True,
        stores_words=False,
    ),
    CELLS,
    _cells("csv", is_text=True),
    _cells("parquet", extra="arrow"),
    Format(
        "glove",
        "matrix",
        "foreign.glove_records",
        ("bin",),
        stores_words=False,
        from_name="glove-cells",
    ),
    Format(
        "glove-bin",
        "vectors",
        "foreign.glove_binary",
        writer=None,
        guessed_as="GloVe's binary vectors, which have neither a header nor words",
    ),
)


def writable(holds: Holds | None = None) -> dict[str, Format]:
    return {form.name: form for form in FORMATS if form.writer and holds in (None, form.holds)}


SINGLE_FILES = [
    name for name, form in writable("vectors").items() if not (form.labels_suffix or form.is_folder)
]
"""The formats of vectors that any command can write."""


def readable() -> dict[str, Format]:
    """By the names that `--from` takes."""
    forms = (form for form in FORMATS if form.has_reader or form.separator)
    return {form.from_name or form.name: form for form in forms}


def format_named(name: str, holds: Holds) -> Format:
    formats = writable(holds)
    if name not in formats:
        other = writable().get(name)
        cause = "is unknown" if other is None else f"is for {CALLED[other.holds]}"
        raise UsageError(
            f"--to {name} {cause}; the formats of {CALLED[holds]} are {', '.join(formats)}"
        )
    return formats[name]
