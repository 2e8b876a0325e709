"""What the tokens of a tokenizer.json are called as the keys of rows.

Whatever a tokeniser's own marks, a token that starts a word is spelled as that word, and any other
has ## before it. So `king` is a key, and not `Ġking` or `▁king`.
"""

import re
from typing import Any

import orjson

from wordvec_cli.core.tokenizer import INNER_MARK

_UNPRINTABLE = re.compile("[\0-\x20\udc80-\udcff]")
_VISIBLE_BYTES = [*range(33, 127), *range(161, 173), *range(174, 256)]
# GPT-2's alphabet gives each other byte, in turn, a character from U+0100 on.
_BYTE_OF = dict(enumerate(sorted(set(range(256)) - set(_VISIBLE_BYTES)), 256))
_METASPACE = "\N{LOWER ONE EIGHTH BLOCK}"


def is_byte_level(spec: dict[str, Any]) -> bool:
    parts = [spec.get(part) for part in ("normalizer", "pre_tokenizer")]
    return b'"ByteLevel"' in orjson.dumps(parts) or bool(spec["model"].get("byte_level"))


def keys_of(spec: dict[str, Any], tokens: list[str]) -> list[str]:
    """None holds white space. An empty token keeps an empty key."""
    prefix = spec["model"].get("continuing_subword_prefix")
    added = {one["content"] for one in spec["added_tokens"]}
    if is_byte_level(spec):
        keys = [one if one in added else _marked(_decoded(one), " ") for one in tokens]
    elif prefix:
        keys = [
            INNER_MARK + one[len(prefix) :] if one.startswith(prefix) else one for one in tokens
        ]
    elif any(one.startswith(_METASPACE) for one in tokens):
        keys = [one if one in added else _marked(one, _METASPACE) for one in tokens]
    else:
        keys = tokens
    return [_UNPRINTABLE.sub(_escaped, key) for key in keys]


def _decoded(token: str) -> str:
    return token.translate(_BYTE_OF).encode("latin-1", "replace").decode(errors="surrogateescape")


def _marked(token: str, start: str) -> str:
    if not token.startswith(start):
        return token and INNER_MARK + token
    rest = token[1:]
    # Without their mark, these would pass for other tokens.
    return token if not rest or rest.startswith((INNER_MARK, start)) else rest


def _escaped(found: re.Match[str]) -> str:
    return f"<0x{ord(found[0]) & 0xFF:02X}>"
