"""The names of the formats, apart from their code so that the command line starts fast."""

import re
from typing import Literal

from wordvec_cli.errors import UsageError

Format = Literal[
    "wv", "word2vec", "word2vec-bin", "glove", "fasttext", "npy", "projector", "tsv", "npz", "mtx"
]
Dtype = Literal["float32", "float16", "int8"]

_BY_SUFFIX: dict[str, Format] = {
    "txt": "word2vec",
    "vec": "word2vec",
    "bin": "word2vec-bin",
    "npy": "npy",
    "tsv": "tsv",
    "npz": "npz",
    "mtx": "mtx",
    "wv": "wv",
}


def format_for(path: str | None, default: Format = "wv") -> Format:
    """The format that a file's name asks for."""
    match = re.search(r"\.(\w+?)(\.(gz|bz2|xz|zst))?$", path or "")
    return _BY_SUFFIX.get(match[1].lower(), default) if match else default


def check_dtype(dtype: Dtype | None, to: Format) -> None:
    if dtype not in (None, "float32") and to != "wv" and (to, dtype) != ("npy", "float16"):
        raise UsageError(f"--to {to} cannot store {dtype}")
