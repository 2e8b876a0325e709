"""The tokeniser inside a file of vectors or a matrix."""

from pkgutil import resolve_name
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordvec_cli.core.tokenizer import NO_TOKENIZER, Tokenizer
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.container import Container

# The setting that marks each kind. The first that a file has decides.
_KINDS = {
    "tokenizer_json": "wordvec_cli.text.tokenizers.model_pieces:ModelTokenizer",
    "bpe": "wordvec_cli.text.tokenizers.pieces:PieceTokenizer",
    "verbatim": "wordvec_cli.core.tokenizer:Tokenizer",
    "pattern": "wordvec_cli.text.tokenizers.patterns:PatternTokenizer",
    "keep_case": "wordvec_cli.text.tokenizers.words:WordTokenizer",
}
_TENSORS = {
    "bpe": "bpe_model",
    "phrases": "phrases",
    "stop_words": "stop_words",
    "tokenizer_json": "tokenizer_json",
}
_TYPES = {"rules": int, "stem": str, "pattern": str}
"""Any other setting is a bool."""
_SINCE_VERSION_3 = {*_TYPES, "stop_words", "japanese"}
POOLING_VERSION = 4
"""The first with a tokenizer.json, and with weights."""


def format_version(tokenizer: Tokenizer) -> int:
    """The oldest that holds vectors or a matrix with this tokeniser: more releases read it."""
    if "tokenizer_json" in (tokenizer.settings() or {}):
        return POOLING_VERSION
    if _SINCE_VERSION_3 & (tokenizer.settings() or {}).keys():
        return 3
    return 2 if tokenizer.phrases else 1


def tokenizer_parts(tokenizer: Tokenizer) -> tuple[Any, dict[str, NDArray[Any]]]:
    """The metadata entry, and the tensors of the settings that are whole files."""
    settings = tokenizer.settings()
    if settings is None:
        return None, {}
    stored = [name for name in _TENSORS if name in settings]
    tensors = {_TENSORS[name]: np.frombuffer(settings[name], np.uint8) for name in stored}
    return settings | dict.fromkeys(stored, True), tensors


def tokenizer_from(container: Container) -> Tokenizer:
    settings: dict[str, Any] | None = container.entry("tokenizer", dict, None)
    if settings is None:
        return NO_TOKENIZER
    malformed = container.corrupt("its tokenizer entry is malformed")
    kinds = [code for mark, code in _KINDS.items() if mark in settings]
    if not kinds or any(
        type(value) is not _TYPES.get(name, bool) for name, value in settings.items()
    ):
        raise malformed
    fields = {
        name: container.tensor(_TENSORS[name], "U8", None).tobytes() if name in _TENSORS else value
        for name, value in settings.items()
        if name != "verbatim"
    }
    if kinds[0] == _KINDS["keep_case"]:
        # Files were written before the rules had a version.
        fields.setdefault("rules", 1)
    if kinds[0] == _KINDS["tokenizer_json"]:
        fields["name"] = container.name
    try:
        return resolve_name(kinds[0])(**fields)
    except TypeError:
        raise malformed from None
    except UsageError as error:
        raise WvError(
            f"{container.name}: it is corrupt, or a newer wv wrote its tokeniser: {error}"
        ) from None
