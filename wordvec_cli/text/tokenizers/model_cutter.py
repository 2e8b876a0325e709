"""Cutting text by a tokenizer.json. This is the one place that calls the tokenizers library.

Its interface changed at 1.0, and transformers still needs an earlier one, so both must work.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson
import tokenizers

from wordvec_cli.core.runs import Runs, run_totals
from wordvec_cli.errors import WvError, first_line
from wordvec_cli.text.tokenizers.token_keys import is_byte_level, keys_of

if TYPE_CHECKING:
    from wordvec_cli.text.tokenizers.wordpiece import WordPiece

# One call cuts many texts, which a token that no text holds keeps apart.
_SEPARATOR = "\0"
_PROBE = "It was, in the end:  (a) New York's\t12 of the 中文 cafés! "
_MOST_IDS_PER_TOKEN = 4


class ModelCutter:
    """It leaves out the unknown token. Threads may share one."""

    def __init__(self, tokenizer_json: bytes, name: str) -> None:
        self._name = name
        with self._explained():
            self._spec = spec = orjson.loads(tokenizer_json)
            spec |= {"padding": None, "truncation": None, "post_processor": None}
            spec.setdefault("added_tokens", [])
            self._check_ids()
            if spec["model"].get("dropout"):
                spec["model"]["dropout"] = None
            text = orjson.dumps(spec).replace(
                b'"prepend_scheme":"first"', b'"prepend_scheme":"always"'
            )
            library: Any = tokenizers.Tokenizer.from_str(text.decode())
            library.add_tokens([tokenizers.AddedToken(_SEPARATOR, normalized=False)])
            self._library = library.compile() if hasattr(library, "compile") else library
            self._separator = self._library.token_to_id(_SEPARATOR)
            unknown = self._library.token_to_id(spec["model"].get("unk_token") or "")
            self._unknown = spec["model"].get("unk_id", unknown)
            self._adds_space = is_byte_level(spec)

    def _check_ids(self) -> None:
        """The library makes room for every id up to the largest."""
        vocab, added = self._spec["model"]["vocab"], self._spec["added_tokens"]
        ids = [*(vocab.values() if isinstance(vocab, dict) else ()), *(one["id"] for one in added)]
        if max(ids, default=0) > _MOST_IDS_PER_TOKEN * (len(vocab) + len(added)):
            raise WvError(f"{self._name}: its tokenizer.json has far more ids than tokens")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (MemoryError, WvError):
            raise
        except BaseException as error:
            # The library raises plain exceptions, and Rust's panics are not even those.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            raise WvError(
                f"{self._name}: its tokenizer.json is unusable: {first_line(error)}"
            ) from None

    @cached_property
    def tokens(self) -> list[str]:
        """By id. An id that has none, or has the unknown token, is an empty string."""
        ids = self._library.get_vocab()
        if ids[_SEPARATOR] == len(ids) - 1:
            del ids[_SEPARATOR]
        tokens = [""] * (max(ids.values(), default=-1) + 1)
        for token, number in ids.items():
            if number not in (self._unknown, self._separator):
                tokens[number] = token
        return tokens

    @cached_property
    def keys(self) -> list[str]:
        with self._explained():
            return keys_of(self._spec, self.tokens)

    @cached_property
    def special_ids(self) -> list[int]:
        added = self._spec["added_tokens"]
        return [self._library.token_to_id(one["content"]) for one in added if one.get("special")]

    @cached_property
    def is_by_word(self) -> bool:
        """Whether a line's tokens are those of its words, so that each word need be cut once."""
        has_phrases = any(len(one["content"].split()) > 1 for one in self._spec["added_tokens"])
        whole, parts = (self.cut(texts).ids for texts in (_PROBE, "\0".join(_PROBE.split())))
        return np.array_equal(whole, parts) and not has_phrases

    def cut(self, texts: str) -> Runs:
        """The tokens of some texts, which have a NUL between each two."""
        with self._explained():
            encode = getattr(self._library, "encode_batch_fast", self._library.encode_batch)
            ids = np.array(encode([texts], add_special_tokens=False)[0].ids, np.int32)
        ends = np.flatnonzero(ids == self._separator)
        if len(ends) != texts.count(_SEPARATOR):
            raise WvError(f"{self._name}: its tokenizer.json makes tokens of NUL")
        is_kept = (ids != self._separator) & (ids != self._unknown)
        sizes = run_totals(is_kept, np.concatenate([[0], ends, [len(ids)]]))
        return Runs.of(sizes, ids[is_kept])

    def cut_typed(self, words: list[str]) -> Runs:
        """Words, as they would be cut inside a line."""
        space = " " * (self._adds_space and not self.is_by_word)
        typed = (space + word.encode(errors="replace").decode().replace("\0", "") for word in words)
        return self.cut("\0".join(typed))

    def word_piece(self) -> "WordPiece | None":
        from wordvec_cli.text.tokenizers.wordpiece import WordPiece

        with self._explained():
            return WordPiece.of(self._spec, self.tokens)
