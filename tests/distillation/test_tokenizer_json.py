"""Cutting text by a tokenizer.json. The two tiers have different releases of its library."""

import json
import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.distillation.made_up import SPECS, WORDS, tokenizer_of
from wordvec_cli.errors import WvError
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.text.tokenizers.model_pieces import ModelTokenizer

pytestmark = pytest.mark.both_tiers

TOKENIZERS = {name: tokenizer_of(spec) for name, spec in SPECS.items()}
BITS = [*WORDS, *"abgAK1z.,!#[é中É\x01\xa0\u0301", "ing", "[CLS]", "[UNK]", " ", " ", "\t", "\n"]


@pytest.mark.parametrize("name", SPECS)
@given(st.lists(st.sampled_from(BITS), max_size=80))
def test_every_quick_way_gives_the_librarys_tokens(name, bits):
    tokenizer, text = TOKENIZERS[name], "".join([*bits, "\n"])
    wanted = [np.append(tokenizer.model.cut(line).ids, LINE_END) for line in text.split("\n")[:-1]]
    assert tokenizer.cutter().number(text.encode()).tolist() == np.concatenate(wanted).tolist()


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        ("bert", "The Kings, walking zoo 中é", "the king ##s , walk ##ing 中 e"),
        ("bert", "aaaaaaaaaaaaa cat", "cat"),
        ("cased", "A King é", "A é"),
        ("bytes", "a kings  é", "##a king ##s <0x20> <0x20> ##<0xC3> ##<0xA9>"),
        ("unigram", "walking ax 中 ##", "walk ##ing ▁ ##a ##x ▁ ▁##"),
    ],
)
def test_keys_are_spelled_as_words(name, text, keys):
    assert TOKENIZERS[name].cutter()(f"{text}\n".encode()).decode() == f"{keys}\n"


@pytest.mark.parametrize("name", SPECS)
def test_keys_differ_and_a_typed_word_finds_its_own(name):
    tokenizer = pickle.loads(pickle.dumps(TOKENIZERS[name]))
    keys = list(filter(None, tokenizer.model.keys))
    assert len(set(keys)) == len(keys)
    assert tokenizer.pieces_of(["kings", "cat"]) == [["king", "##s"], ["cat"]]
    assert tokenizer.decode(b"king ##s cat\n##s\n") == b"kings cat\ns\n"
    assert tokenizer.model.is_by_word == (name != "bytes")


def test_a_thread_may_forget_its_words(monkeypatch):
    monkeypatch.setattr("wordvec_cli.text.tokenizers.block_cutter._MOST_REMEMBERED_TOKENS", 2)
    cut = tokenizer_of(SPECS["unigram"]).cutter()
    assert [cut(b"the cats\n"), cut(b"cats the\n")] == [b"the cat ##s\n", b"cat ##s the\n"]


@pytest.mark.parametrize("name", SPECS)
@given(data=st.data())
def test_a_damaged_one_is_an_error_or_still_cuts(name, data):
    spec = place = json.loads(json.dumps(SPECS[name]))
    while True:
        key = data.draw(
            st.sampled_from(list(place if isinstance(place, dict) else range(len(place))))
        )
        if not (
            isinstance(place[key], dict | list) and place[key] and data.draw(st.integers(0, 3))
        ):
            break
        place = place[key]
    place[key] = data.draw(
        st.sampled_from([None, 0, -1, 2**31, 9999, "", "\0", "x y", [], {}, True])
    )
    with suppress(WvError):
        cut = ModelTokenizer(tokenizer_json=json.dumps(spec).encode()).cutter()
        assert cut("the kings é z\n\n".encode()).count(b"\n") == 2
