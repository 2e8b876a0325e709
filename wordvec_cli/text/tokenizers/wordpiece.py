"""A quick way through the commonest kind of tokenizer.json, for the words that are plain ASCII."""

import string
from typing import Any, Self

import numpy as np

from wordvec_cli.core.arrays import Ids
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.kernels.wordpiece import (
    FIRST_ROOT,
    FOREIGN,
    INNER_ROOT,
    MARK,
    NO_TOKEN,
    SPACE,
    PieceTrie,
    cut_text,
    plant,
)
from wordvec_cli.kernels.words import LINE_END


class WordPiece:
    @classmethod
    def of(cls, spec: dict[str, Any], tokens: list[str]) -> Self | None:
        """None unless the tokeniser is BERT's. A token that is to be left out is empty."""
        kinds = [(spec.get(part) or {}).get("type") for part in ("normalizer", "pre_tokenizer")]
        is_bert = kinds == ["BertNormalizer", "BertPreTokenizer"]
        has_prefix = spec["model"].get("continuing_subword_prefix") == "##"
        has_plain_words = any(one["content"][:1].isalnum() for one in spec["added_tokens"])
        is_suited = is_bert and has_prefix and "merges" not in spec["model"] and not has_plain_words
        return cls(spec, tokens) if is_suited else None

    def __init__(self, spec: dict[str, Any], tokens: list[str]) -> None:
        lowers = spec["normalizer"].get("lowercase", True)
        letters = string.digits + string.ascii_lowercase + string.ascii_uppercase * (not lowers)
        codes, marks = np.full(256, FOREIGN, np.uint8), np.full(256, NO_TOKEN, np.int32)
        for letter in string.digits + string.ascii_letters:
            codes[ord(letter)] = letters.index(letter.lower() if lowers else letter)
        codes[list(string.punctuation.encode())] = MARK
        codes[[one["content"].encode()[0] for one in spec["added_tokens"] if one["content"]]] = (
            FOREIGN
        )
        codes[list(string.whitespace.encode())], marks[ord("\n")] = SPACE, LINE_END
        ids, spellings, roots = [], [], []
        for number, token in enumerate(tokens):
            bare = token.removeprefix("##")
            if bare and not bare.strip(letters):
                ids.append(number)
                spellings.append(bare.encode())
                roots.append(FIRST_ROOT if bare == token else INNER_ROOT)
            elif len(token) == 1 and token in string.punctuation:
                marks[ord(token)] = number
        words = Vocabulary.of(spellings, np.zeros(len(ids), np.int64))
        nodes = len(words.utf8) + INNER_ROOT + 1
        self._trie = PieceTrie(
            codes,
            marks,
            np.zeros((nodes, len(letters)), np.int32),
            np.full(nodes, -1, np.int32),
            min(int(spec["model"].get("max_input_chars_per_word", 100)), 2**31),
        )
        entries = np.array(roots, np.int32), np.array(ids, np.int32)
        plant(self._trie, words.utf8, words.offsets, *entries)

    def cut(self, block: bytes) -> tuple[Ids, bytes]:
        """Its tokens and line ends, with DROPPED for each other word; and those words."""
        text = np.frombuffer(block + b" ", np.uint8)
        ids, foreign = np.empty(len(text), np.int32), np.empty(len(text), np.uint8)
        count, copied = cut_text(self._trie, text, ids, foreign)
        return ids[:count], foreign[:copied].tobytes()
