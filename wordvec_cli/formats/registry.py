"""The table of file formats. Detection, `--to`, `info` and the error messages all read it."""

import os
import re
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Literal

from wordvec_cli.errors import UsageError

Holds = Literal["vectors", "matrix"]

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
    signature: bytes | None = None
    is_text: bool = False
    dtypes: tuple[str, ...] = ("float32",)
    stores_words: bool = True
    labels_suffix: str | None = None
    """For a format that is two files: how the name of the one with the words ends."""
    writer: str | None = "write"
    """The name of the function, where one module writes several formats."""
    has_reader: bool = True

    @property
    def code(self) -> ModuleType:
        return import_module(f"wordvec_cli.formats.{self.module}")


def _text(name: str, *suffixes: str, labels_suffix: str | None = None) -> Format:
    """One reader takes all of these, and calls them `text`."""
    return Format(
        name,
        "vectors",
        "foreign.text",
        suffixes,
        is_text=True,
        labels_suffix=labels_suffix,
        writer=f"write_{name}",
        has_reader=False,
    )


OWN = Format("wv", "vectors", "own.files", ("wv",), dtypes=("float32", "float16", "int8"))

# Formats with no signature are tried in this order.
FORMATS = (
    OWN,
    _text("word2vec", "txt", "vec"),
    Format("word2vec-bin", "vectors", "foreign.word2vec_binary", ("bin",)),
    _text("glove"),
    Format("fasttext", "vectors", "foreign.fasttext"),
    Format(
        "npy",
        "vectors",
        "foreign.npy",
        ("npy",),
        b"\x93NUMPY",
        dtypes=("float32", "float16"),
        stores_words=False,
    ),
    _text("projector", labels_suffix=".labels.tsv"),
    _text("tsv", "tsv"),
    Format("text", "vectors", "foreign.text", writer=None),
    Format("wv", "matrix", "own.files", has_reader=False),
    Format("npz", "matrix", "foreign.npz", ("npz",), b"PK\x03\x04"),
    Format(
        "mtx",
        "matrix",
        "foreign.mtx",
        ("mtx",),
        b"%%MatrixMarket",
        is_text=True,
        stores_words=False,
    ),
    Format("tsv", "matrix", "foreign.cell_text", is_text=True),
    Format("glove", "matrix", "foreign.glove_records", stores_words=False),
)


def writable(holds: Holds | None = None) -> dict[str, Format]:
    return {form.name: form for form in FORMATS if form.writer and holds in (None, form.holds)}


def format_named(name: str, holds: Holds) -> Format:
    formats = writable(holds)
    if name not in formats:
        other = writable().get(name)
        cause = "is unknown" if other is None else f"is for {CALLED[other.holds]}"
        raise UsageError(
            f"--to {name} {cause}; the formats of {CALLED[holds]} are {', '.join(formats)}"
        )
    return formats[name]


def format_for(path: str | os.PathLike[str] | None, default: str = OWN.name) -> str:
    """The name of the format that a file's name asks for."""
    match = re.search(r"\.(\w+?)(\.(gz|bz2|xz|zst))?$", os.fspath(path or ""))
    suffix = match[1].lower() if match else None
    return next((form.name for form in FORMATS if suffix in form.suffixes), default)


def check_dtype(dtype: str | None, to: str) -> None:
    if dtype and not any(form.name == to and dtype in form.dtypes for form in FORMATS):
        raise UsageError(f"--to {to} cannot store {dtype}")
