"""Tiny tokenisers of the usual kinds, models' folders, and a teacher that needs no PyTorch."""

import json
import string
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from wordvec_cli.text.tokenizers.model_pieces import ModelTokenizer

WORDS = ["king", "queen", "man", "woman", "the", "cat", "walk", "12", "19"]
TOPIC_WORDS = [f"t{topic}w{word}" for topic in range(4) for word in range(25)]


def _spec(model, specials=(), **parts):
    vocab = model["vocab"]
    ids = vocab if isinstance(vocab, dict) else {one: n for n, (one, _) in enumerate(vocab)}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    added = [{"id": ids[one], "content": one, "special": True, **flags} for one in specials]
    return {"version": "1.0", "added_tokens": added, "normalizer": None, "model": model, **parts}


def _numbered(tokens):
    return {token: number for number, token in enumerate(dict.fromkeys(tokens))}


def bert(lowercase=True, words=()):
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    letters = [*"abcdegiknsA1é中"]
    inner = [f"##{one}" for one in [*letters[:-1], "ing", "ab"]]
    vocab = _numbered([*specials, "[unused0]", *".,#[]", *letters, *WORDS, *inner, *words])
    model = {"type": "WordPiece", "unk_token": "[UNK]", "vocab": vocab}
    model |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 12}
    cleaning = {"clean_text": True, "handle_chinese_chars": True, "strip_accents": None}
    normalizer = {"type": "BertNormalizer", "lowercase": lowercase, **cleaning}
    return _spec(model, specials, normalizer=normalizer, pre_tokenizer={"type": "BertPreTokenizer"})


def byte_level():
    """Like GPT-2's, it gives a line's first word other tokens than the rest."""
    merges = [[f"Ġ{word[:end]}", word[end]] for word in WORDS for end in range(len(word))]
    merges = [list(pair) for pair in dict.fromkeys(map(tuple, merges))]
    alphabet = map(chr, [*range(33, 127), *range(161, 173), *range(174, 324)])
    vocab = _numbered([*alphabet, *map("".join, merges)])
    cutting = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    return _spec({"type": "BPE", "vocab": vocab, "merges": merges}, pre_tokenizer=cutting)


def unigram():
    pieces = ["<unk>", "▁", "▁##", *string.ascii_lowercase, "ing", *(f"▁{one}" for one in WORDS)]
    model = {"type": "Unigram", "unk_id": 0, "vocab": [[one, -1.0] for one in pieces]}
    steps = [
        {"type": "WhitespaceSplit"},
        {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True},
    ]
    return _spec(model, ["<unk>"], pre_tokenizer={"type": "Sequence", "pretokenizers": steps})


SPECS = {"bert": bert(), "cased": bert(False), "bytes": byte_level(), "unigram": unigram()}


def tokenizer_of(spec):
    return ModelTokenizer(tokenizer_json=json.dumps(spec).encode())


def token_rows(spec, dim=6):
    return np.random.default_rng(0).normal(size=(len(spec["model"]["vocab"]), dim)).astype("f4")


def model_folder(path, spec, tensors, **documents):
    (path := Path(path)).mkdir(parents=True, exist_ok=True)
    save_file(tensors, path / "model.safetensors")
    for name, document in {"tokenizer": spec, **documents}.items():
        (path / f"{name}.json").write_text(json.dumps(document))
    return str(path)


class TinyTeacher:
    """A weighted sum that hardly heeds `the`. A token alone is not quite itself, and words
    of one topic mean something more when they stand together.
    """

    overhead, identity = 2, "tiny"

    def __init__(self, spec=None, fails_after=np.inf):
        spec = spec or bert(words=TOPIC_WORDS)
        self.tokenizer_json, self.asked = json.dumps(spec).encode(), 0
        self._fails_after, self._model = fails_after, tokenizer_of(spec).model
        self._rows = token_rows(spec, 24)
        self._alone = self._rows + np.random.default_rng(1).normal(size=self._rows.shape)
        self._topics = np.array([int(k[1]) if k in TOPIC_WORDS else -1 for k in self._model.keys])
        self._rows[self._model.keys.index("the")] *= 0.05

    def answer(self, questions):
        self.asked += questions.size
        if self.asked > self._fails_after:
            raise KeyboardInterrupt
        rows = self._alone if questions.shape[1] == 1 else self._rows
        topics = self._topics[questions]
        is_one_topic = (topics == topics[:, :1]).all(axis=1) & (topics[:, 0] >= 0)
        more = (questions.shape[1] - 1) * is_one_topic[:, None] * self._rows[topics[:, 0]]
        return (rows[questions].sum(axis=1) + more).astype(np.float32)

    def encode(self, lines):
        return np.vstack([self.answer(self._model.cut(line).ids[None]) for line in lines])


def agreement(first, second):
    """The correlation between two models' cosines of all pairs of some lines."""
    units = [rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (first, second)]
    return np.corrcoef([(rows @ rows.T)[np.triu_indices(len(rows), 1)] for rows in units])[0, 1]
