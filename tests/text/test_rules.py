"""The newest rules for words. test_markup.py has those for HTML."""

import re
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordvec_cli.errors import WvError
from wordvec_cli.streams import text as text_streams
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers import segmenting
from wordvec_cli.text.tokenizers.rules import spelled, words_of
from wordvec_cli.text.tokenizers.words import WordTokenizer

CUTTERS = {keep: WordTokenizer(keep_case=keep).cutter() for keep in (False, True)}
FAMILY = "👨\u200d👩\u200d👧"


def cut(text, keep_case=False):
    return CUTTERS[keep_case](f"{text}\n".encode()).decode()[:-1]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Pi is 3.14, not 1,000. 5. 6 v2.0.1", "pi is 3.14 not 1,000 5 6 v2.0.1"),
        ("C++, C# and c++11; a+b, x++y, no#", "c++ c# and c++ 11 a b x y no"),
        ("The U.S. and U.S, e.g. U.S.Army. End.Next", "the u.s. and u.s. e.g. u.s. army end next"),
        ("COVID-19 self-made 1914-18 Ту-154", "covid-19 self made 1914 18 ту-154"),
        ("L'eau qu’il dell'Italia", "l eau qu il dell italia"),
        ("Don´t ´go´ l´eau", "don't go l eau"),
        ("aujourd'hui it's o'clock c'mon", "aujourd'hui it's o'clock c'mon"),
        ("ﬁne Ｗｉｄｅ ３.１ 𝐁𝐨𝐥𝐝 x² ﻻ", "fine wide 3.1 bold x² لا"),
        (f"ok👍🏽👍 {FAMILY}🇫🇷🇩🇪❤\ufe0fx © →", f"ok 👍 👍 {FAMILY} 🇫🇷 🇩🇪 ❤ x"),
        ('דו"ח דו״ח ג׳ירפה "שלום" a"b', "דו״ח דו״ח ג'ירפה שלום a b"),
        ("col·lecció coŀlecció a·b l·l\u0301", "col·lecció col·lecció a b l ĺ"),
        ("See https://www.Example.com/a?b=1&c=2#d, now", "see example.com now"),
        ("(www.my-site.org) [a](http://b.de:80/España)c", "my-site.org a b.de c"),
        ("John.Smith@mail.example.com. @ann 3@1.50", "john smith mail.example.com ann 3 1.50"),
        ("见http://a.cn/x北京", "见 a.cn 北京"),
        ("http:// www. a@ a@b", "http www a a b"),
    ],
)
def test_known_answers(text, tokens):
    assert cut(text) == tokens
    # Far from a block's end, the kernel takes whole stretches at once.
    assert cut(text + " z" * 40) == tokens + " z" * 40


awkward = st.sampled_from(
    [
        *"aalLUsİΣéﬁＡ01３..,-+#'’´_·\"״׳דו\u05b8\u0301\u200c\u200d👍🇫  \n",
        *("++", "qu'", "l'", "U.S", "l·l", "Word " * 15, "x" * 70),
    ]
)
visible = st.characters(exclude_categories=("Cf", "Cs", "Mn", "Sk"), exclude_characters="\0<&@:")
spaced = visible.filter(lambda one: not segmenting.UNSPACED_RUN.search(spelled(one, True, 2)))


@settings(max_examples=1500)
@given(st.lists(awkward | awkward | spaced, max_size=25).map("".join), st.booleans())
def test_the_kernel_cuts_as_queries_are_cut(text, keep_case):
    lines = (
        " ".join(spelled(word, keep_case, 2) for word in words_of(line, 2))
        for line in text.split("\n")
    )
    assert cut(text, keep_case) == "\n".join(lines)


@settings(max_examples=300)
@given(st.lists(awkward, max_size=25).map("".join))
def test_composed_and_decomposed_letters_are_cut_alike(text):
    assert cut(unicodedata.normalize("NFD", text)) == cut(unicodedata.normalize("NFC", text))


LABEL = r"[a-z0-9](?:-*[a-z0-9])*"


@settings(max_examples=500)
@given(
    st.sampled_from(["http://", "https://www.", "www."]),
    st.text("ab1.-/?=), ", max_size=12).map("a{}".format),
)
def test_a_url_is_its_host(start, rest):
    url = re.match(rf"({LABEL}(?:\.-*{LABEL})*)(?:[/?][^ )]*)?", rest)
    assert cut(f"x {start}{rest}").split() == ["x", url[1], *cut(rest[url.end() :]).split()]


PIECES = [
    *("<a b='c d'>", "<b>", "<!--", "-->", "<script>", "</script>", "<", ">", '"', "<i x", "=y"),
    *(" ", " ", " ", "\n", "U.S.", "é", "&amp;", "北京", "の", "&#12398;", "ｶ"),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map("".join), st.integers(4, 9))
def test_the_block_size_changes_nothing(write, monkeypatch, text, size):
    monkeypatch.setattr(text_streams, "BLOCK_BYTES", size)
    monkeypatch.setattr(segmenting, "_can_segment", lambda extra: True)
    japanese = segmenting._JAPANESE._replace(cut=lambda runs: [f"ja:{run}" for run in runs])
    monkeypatch.setattr(segmenting, "_JAPANESE", japanese)
    source = TextSource([write(text + "\n")], tokenizer=WordTokenizer())
    assert b"".join(source.tokenized(2)).decode() == cut(text) + "\n"


def test_a_long_line_without_markup_still_comes_in_blocks(write, monkeypatch):
    monkeypatch.setattr(text_streams, "BLOCK_BYTES", 50)
    source = TextSource([write("a < b <unk> é " * 100)], tokenizer=WordTokenizer())
    assert max(map(len, source.tokenized(1))) < 100


@pytest.mark.parametrize(
    ("text", "extra", "stray"),
    [("パンを食べる", "ja", "パンを 食 べる"), ("ภาษาไทย", "th", "ภาษาไทย")],
)
def test_without_its_extra_a_language_is_refused_and_a_stray_word_is_not(
    monkeypatch, text, extra, stray
):
    monkeypatch.setattr(segmenting, "_can_segment", lambda extra: extra == "zh")
    with pytest.raises(WvError, match=f"the {extra} extra"):
        cut(text)
    assert cut(f"{text}{' word' * 20}") == f"{stray}{' word' * 20}"


def test_a_borrowed_kana_leaves_a_line_chinese():
    assert cut("我爱北京天安门の我们喜欢猫") == "我 爱 北京 天安门 の 我们 喜欢 猫"


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("C++", "c++"),
        ("U.S", "u.s."),
        ("COVID-19", "covid-19"),
        ("Ｆiﬁ", "fifi"),
        ("👍🏽", "👍"),
        ('דו"ח', "דו״ח"),
        ("U.S. Army!", "u.s._army"),
        ("l'eau de-vie", "l_eau_de_vie"),
    ],
)
def test_queries_find_the_tokens(typed, key):
    assert key in WordTokenizer(phrases=b"a b").keys_for(typed)


def test_a_query_does_not_lose_its_punctuation_or_load_numba():
    script = (
        "import sys; from wordvec_cli.text.tokenizers.words import WordTokenizer as W;"
        "print(*W(stem='english').keys_for('C+'), 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == b"C+ c+ False\n"
