"""Writing the folder that Model2Vec and sentence-transformers both load."""

from typing import Any

import numpy as np
import orjson

from wordvec_cli import progress
from wordvec_cli.core.tiles import row_tiles
from wordvec_cli.core.tokenizer import APOSTROPHES, NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import WvError
from wordvec_cli.formats.container import safetensors_pieces
from wordvec_cli.formats.foreign.model_folder import WEIGHTS, read
from wordvec_cli.formats.foreign.rows import text_keys
from wordvec_cli.streams.hub import TOKENIZER
from wordvec_cli.streams.inputs import PathLike
from wordvec_cli.streams.outputs import open_folder
from wordvec_cli.text.tokenizers.model_pieces import ModelTokenizer
from wordvec_cli.text.tokenizers.words import WordTokenizer

__all__ = ["read", "write"]

_UNKNOWN = "[unknown word]"
_WORD = r"[\p{L}\p{N}\p{M}]+(?:'[\p{L}\p{M}]+|(?<=\p{N})[.,]\p{N}+)*"


def write(vectors: VectorSet, folder: PathLike) -> None:
    """The weights are multiplied in, so that a reader needs nothing but the table."""
    if isinstance(tokenizer := vectors.tokenizer, ModelTokenizer):
        spec = orjson.loads(tokenizer.tokenizer_json) | {"padding": None, "truncation": None}
        ids = vectors.words.find_all([key.encode() for key in tokenizer.model.keys])
    else:
        spec, ids = _of_words(vectors), np.append(np.arange(len(vectors.words)), -1)
    dtype = "float16" if vectors.storage.dtype == "float16" else "float32"
    table, known = np.zeros((len(ids), vectors.dim), dtype), np.flatnonzero(ids >= 0)
    for span in row_tiles(len(known), vectors.dim):
        table[known[span]] = vectors.weighted_rows(ids[known[span]])
    normalizes = vectors.pooling is not None and vectors.pooling.normalizes
    modules = [(".", "StaticEmbedding"), *[("1_Normalize", "Normalize")] * normalizes]
    documents = {
        TOKENIZER: spec,
        "config.json": {
            "model_type": "model2vec",
            "architectures": ["StaticModel"],
            "hidden_dim": vectors.dim,
            "normalize": normalizes,
            "max_length": None,
        },
        "modules.json": [
            {"idx": n, "name": str(n), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for n, (path, kind) in enumerate(modules)
        ],
    }
    with open_folder(folder, [WEIGHTS, *documents]) as outputs:
        outputs[WEIGHTS].write_all(safetensors_pieces({"embeddings": table}))
        for name, document in documents.items():
            outputs[name].write(orjson.dumps(document))


def _of_words(vectors: VectorSet) -> dict[str, Any]:
    """A tokenizer.json for vectors of whole words."""
    tokenizer = vectors.tokenizer
    cutting: dict[str, Any] = {"normalizer": None, "pre_tokenizer": {"type": "WhitespaceSplit"}}
    if tokenizer in [
        WordTokenizer(keep_case=case, rules=rules) for case in (False, True) for rules in (1, 2)
    ]:
        progress.note(
            "a tokenizer.json cuts plain words as wv does, but not markup, links, "
            "abbreviations or scripts without spaces"
        )
        steps = [
            {"type": "Replace", "pattern": {"String": APOSTROPHES[1]}, "content": APOSTROPHES[0]},
            *[{"type": "Lowercase"}] * (not tokenizer.keep_case),
            {"type": "NFC"},
        ]
        words = {"pattern": {"Regex": _WORD}, "behavior": "Removed", "invert": True}
        cutting = {
            "normalizer": {"type": "Sequence", "normalizers": steps},
            "pre_tokenizer": {"type": "Split", **words},
        }
    elif tokenizer != NO_TOKENIZER:
        raise WvError(
            f"{vectors.name} has a tokeniser with options that no tokenizer.json can hold; "
            "make the vectors with plain --tokenize, or write another format"
        )
    keys = [*text_keys(vectors.words, TOKENIZER), _UNKNOWN]
    vocab = {key: row for row, key in enumerate(keys)}
    model = {"type": "WordLevel", "vocab": vocab, "unk_token": _UNKNOWN}
    return {"version": "1.0", "added_tokens": [], **cutting, "model": model}
