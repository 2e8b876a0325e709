"""Reading a model's folder: Model2Vec's, sentence-transformers' or any with safetensors weights.

Only data is read, and never code. A transformer gives its input embeddings.
"""

import posixpath
from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from wordvec_cli.core.arrays import Floats
from wordvec_cli.core.vectors import Pooling, VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.foreign.rows import as_stored, keyed_vectors
from wordvec_cli.formats.foreign.safetensors import Tensors, input_embeddings
from wordvec_cli.formats.labels import Labels
from wordvec_cli.streams.hub import TOKENIZER, files_of
from wordvec_cli.streams.inputs import Input, open_input
from wordvec_cli.text.tokenizers.model_pieces import ModelTokenizer

WEIGHTS = "model.safetensors"
_STATIC_KEYS = ("embeddings", "embedding.weight")


class _Folder:
    def __init__(self, name: str) -> None:
        self.name, self._find = name, files_of(name)
        modules = [one for one in self.json("modules.json", list) if isinstance(one, dict)]
        self.has_normalizer = any(str(one.get("type")).endswith("Normalize") for one in modules)
        self._inside = str(modules[0].get("path", "")) if modules else ""

    def json[Kind](self, file: str, kind: type[Kind]) -> Kind:
        """Empty if there is no such file."""
        if (path := self._find(file)) is None:
            return kind()
        try:
            content = orjson.loads(_bytes_of(path))
        except orjson.JSONDecodeError as error:
            raise WvError(f"{self.name}: its {file} is not JSON: {error}") from None
        return content if isinstance(content, kind) else kind()

    def _member(self, file: str) -> str:
        """Among the files of the first module."""
        member = posixpath.normpath(posixpath.join(self._inside, file))
        if member.startswith(("/", "..")):
            raise WvError(f"{self.name}: it names a file outside its folder")
        return member

    def path(self, file: str) -> str:
        if (path := self._find(self._member(file))) is None:
            raise WvError(f"{self.name} holds no {file}, so it is no model that wv can read")
        return path

    def weights(self) -> str:
        """Of a large model's many files, the one with the input embeddings."""
        if path := self._find(self._member(WEIGHTS)):
            return path
        files = self.json(self._member(f"{WEIGHTS}.index.json"), dict).get("weight_map")
        key = input_embeddings(files) if isinstance(files, dict) else None
        return self.path(str(files[key]) if files and key else WEIGHTS)


def _bytes_of(path: str) -> bytes:
    with open_input(path) as source:
        return bytes(source.whole()).removeprefix(b"\xef\xbb\xbf")


def read(source: Input, labels: Labels) -> VectorSet:
    """`source` holds nothing, but has the folder's name."""
    labels.refuse(name := source.name)
    folder = _Folder(name)
    # The weights come last, since a cache that has them is taken to be whole.
    config: dict[str, Any] = folder.json("config.json", dict)
    tokenizer = ModelTokenizer(tokenizer_json=_bytes_of(folder.path(TOKENIZER)), name=name)
    with open_input(folder.weights()) as weights:
        tensors = Tensors(weights)
    matrix, keys = as_stored(tensors[key := tensors.vectors_key()]), tokenizer.model.keys
    is_static = key in _STATIC_KEYS
    if is_static and "mapping" in tensors.ranks:
        mapping = tensors["mapping"]
        if (
            mapping.ndim != 1
            or mapping.dtype.kind != "i"
            or not np.all((mapping >= 0) & (mapping < len(matrix)))
        ):
            raise WvError(f"{name}: its mapping from tokens to rows is corrupt")
        matrix = matrix[mapping]
    if is_static and len(matrix) < len(keys):
        raise WvError(f"{name}: its tokenizer.json has more tokens than its {len(matrix):,} rows")
    # Each row keeps its token's id, so one that has no token is named by its number.
    names = [(key or f"<{row}>").encode() for row, key in enumerate(keys[: len(matrix)])]
    vectors = replace(keyed_vectors(names, matrix[: len(names)], name), tokenizer=tokenizer)
    if not is_static:
        return vectors
    firsts = {key: row for row, key in reversed(list(enumerate(names)))}
    own = _weights(tensors, len(matrix), name)[[firsts[key] for key in vectors.words.encoded()]]
    normalizes = bool(config.get("normalize", folder.has_normalizer))
    return replace(vectors, pooling=Pooling(own, normalizes))


def _weights(tensors: Tensors, rows: int, name: str) -> Floats:
    weights = as_stored(tensors["weights"]) if "weights" in tensors.ranks else np.ones(rows)
    if weights.shape != (rows,) or not np.isfinite(weights).all():
        raise WvError(f"{name}: its weights are not a number for each token")
    return weights.astype(np.float32)
