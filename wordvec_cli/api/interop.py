"""To and from other libraries' objects. Each library is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.api.handles import parts_of
from wordvec_cli.api.public import public
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.errors import ArgumentError, WvError

if TYPE_CHECKING:
    import gensim.models
    import pandas
    import polars
    import torch

    from wordvec_cli.api.vectors import Vectors

_WITHOUT_GENSIM = (
    "its release 4.4 has no build for Python 3.14, so save('vectors.bin'), and open that "
    "with load_word2vec_format('vectors.bin', binary=True) where gensim is installed"
)


def to_gensim(vectors: "Vectors") -> "gensim.models.KeyedVectors":
    """As gensim's KeyedVectors: a copy of the words, their counts and their vectors."""
    parts = parts_of(vectors)
    keyed = _library("gensim.models").KeyedVectors(parts.dim)
    keyed.add_vectors(list(parts.words), parts.rows())
    if parts.words.counts.any():
        keyed.expandos["count"] = parts.words.counts.copy()
    return keyed


def to_pandas(vectors: "Vectors") -> "pandas.DataFrame":
    """As a table whose index is the words, with a column for each dimension."""
    parts, pandas = parts_of(vectors), _library("pandas")
    return pandas.DataFrame(parts.rows(), pandas.Index(list(parts.words), name="word"), copy=True)


def to_polars(vectors: "Vectors") -> "polars.DataFrame":
    """As a table of two columns, `word` and `vector`."""
    parts = parts_of(vectors)
    return _library("polars").DataFrame(
        {"word": list(parts.words), "vector": np.array(parts.rows())}
    )


@public
def to_torch(vectors: "Vectors", *, freeze: bool = True) -> "torch.nn.Embedding":
    """As an Embedding with a copy of the rows. `words.find(word)` gives a word's index in it."""
    torch = _library("torch")
    weights = torch.from_numpy(np.array(parts_of(vectors).rows()))
    return torch.nn.Embedding.from_pretrained(weights, freeze=freeze)


def gensim_parts(model: Any) -> tuple[list[Any], Any, Any, Subwords | None]:
    """The words, their vectors, their counts and the n-grams."""
    keyed = getattr(model, "wv", model)
    if not hasattr(keyed, "index_to_key"):
        raise ArgumentError(f"expected gensim's KeyedVectors, not {type(model).__name__}")
    size, subwords = len(keyed.index_to_key), None
    if getattr(keyed, "bucket", 0) and keyed.max_n >= max(1, keyed.min_n):
        ngrams = np.array(keyed.vectors_ngrams, np.float32)
        subwords = Subwords(max(1, keyed.min_n), keyed.max_n, ngrams, keyed.bucket)
    counts = keyed.expandos.get("count")
    return (
        keyed.index_to_key,
        keyed.vectors[:size],
        None if counts is None else counts[:size],
        subwords,
    )


def table_parts(table: Any, key: str | None) -> tuple[list[Any], Any]:
    """The words and their vectors."""
    if not hasattr(table, "columns"):
        raise ArgumentError(f"expected a pandas or Polars DataFrame, not {type(table).__name__}")
    if not len(table):
        raise WvError("the table has no rows")
    columns = {name: table[name] for name in table.columns}
    texts = [
        name for name, column in columns.items() if isinstance(column.head(1).to_list()[0], str)
    ]
    # pandas numbers the rows of a table that has no index, and those numbers are no words.
    has_index = hasattr(table, "index") and (table.index.name or table.index.dtype.kind not in "iu")
    if key is None and len(texts) == 1:
        key = texts[0]
    if key not in columns and not (key is None and has_index and not texts):
        raise WvError(
            "name the column of words with key=; the table has "
            + ", ".join(map(repr, list(columns)[:12]))
        )
    words = (table.index if key is None else columns.pop(key)).to_list()
    lists = [one for one in columns.values() if np.ndim(one.head(1).to_list()[0])]
    if len(lists) == 1:
        return words, lists[0].to_list() if lists[0].to_numpy().ndim == 1 else lists[0].to_numpy()
    return words, np.transpose([column.to_numpy() for column in columns.values()])


def torch_weights(embedding: Any) -> NDArray[Any]:
    weights = getattr(embedding, "weight", embedding)
    if not hasattr(weights, "detach"):
        raise ArgumentError(f"expected a torch.nn.Embedding, not {type(embedding).__name__}")
    return as_array(weights)


def as_array(values: Any) -> NDArray[Any]:
    """A tensor may be on a GPU, or be waiting for its gradient."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() else values
    return np.asarray(values)


def _library(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        name = module.partition(".")[0]
        remedy = _WITHOUT_GENSIM if name == "gensim" else f"install it with: pip install {name}"
        raise WvError(f"this needs {name}; {remedy}") from error
