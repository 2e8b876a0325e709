"""The first version of the rules, by which older files go on cutting text."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordvec_cli.streams import text as text_streams
from wordvec_cli.text.chinese import HAN_RUN
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers.words import WordTokenizer

TOKENIZERS = {keep: WordTokenizer(keep_case=keep, rules=1).cutter() for keep in (False, True)}


def tokenize(text, keep_case=False):
    return TOKENIZERS[keep_case](f"{text}\n".encode()).decode()[:-1]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Hello, World!  It's 3.14", "hello world it's 3 14"),
        ("don’t 'quote' the dogs' o''clock l'été", "don't quote the dogs o clock l'été"),
        ("self-made new_york _lead trail_", "self made new_york lead trail"),
        ("Cafe\u0301 CAFÉ", "café café"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("ภาษาไทย น้ำ", "ภาษาไทย น้ำ"),
        ("ΟΔΟΣ ΣΟΦΟΣ. İstanbul I\u0307zmir", "οδος σοφος istanbul izmir"),
        ("\u1112\u1161\u11ab", "한"),
        ("co\xadop می\u200cخواهم a\u200bb", "coop می\u200cخواهم a b"),
        ("👍\ufe0f \u0301x a\xa0b a\u2028b", "x a b a b"),
        ("Ⱥ" * 50, "ⱥ" * 50),
        ("one.\n\n  ...\ntwo ", "one\n\n\ntwo"),
    ],
)
def test_known_answers(text, tokens):
    assert tokenize(text) == tokens


def test_keep_case_still_normalises():
    assert tokenize("Cafe\u0301 İzmir O’Neil", keep_case=True) == "Café İzmir O'Neil"


def plain_tokenize(line, keep_case):
    kinds = "".join("j" if c in "'’_" else unicodedata.category(c)[0] for c in line)
    words = (line[m.start() : m.end()] for m in re.finditer("[LN](j?[LNM])*", kinds))
    return " ".join(map(WordTokenizer(keep_case=keep_case, rules=1).normalize, words))


awkward = st.sampled_from(
    [*"aIΣİéÅ\u212b\u0301\u0323\u0307\u093c\u0958\u1100\u1161'’_ .\n", "word " * 60]
)
visible = st.characters(exclude_categories=("Cf", "Cs", "Mn"), exclude_characters="\0").filter(
    lambda character: not HAN_RUN.match(character)
)


@settings(max_examples=300)
@given(st.lists(awkward | visible, max_size=40).map("".join), st.booleans())
def test_the_kernel_agrees_with_plain_python(text, keep_case):
    tokens = tokenize(text, keep_case)
    assert tokens == "\n".join(plain_tokenize(line, keep_case) for line in text.split("\n"))
    assert tokenize(unicodedata.normalize("NFD", text), keep_case) == tokens


@given(st.text("aÉ'. \n", min_size=1, max_size=60), st.integers(4, 9))
def test_the_block_size_changes_nothing(write, monkeypatch, text, size):
    monkeypatch.setattr(text_streams, "BLOCK_BYTES", size)
    source = TextSource([write(text + "\n")], tokenizer=WordTokenizer(rules=1))
    assert b"".join(source.tokenized(2)).decode() == tokenize(text) + "\n"
