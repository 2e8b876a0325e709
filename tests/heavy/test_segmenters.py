"""Japanese and Thai, with their extras."""

import pytest

FAR = " word" * 100


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("パンを食べる。人々が来ます。", "パン を 食べる 人々 が 来 ます"),
        ("ﾊﾟﾝとiPhoneを買う", "パン と iphone を 買う"),
        (f"図書館{FAR} これです", f"図書 館{FAR} これ です"),
        ("ฉันรักภาษาไทย, น้ำ ok", "ฉัน รัก ภาษาไทย น้ำ ok"),
        ("我爱北京天安门น้ำ\n\n猫が好き", "我 爱 北京 天安门 น้ำ\n\n猫 が 好き"),
    ],
)
def test_each_line_goes_to_its_own_segmenter(wv, text, tokens):
    assert wv("tokenize", stdin=text).text == tokens + "\n"


def test_simplified_leaves_japanese_alone(wv):
    assert wv("tokenize", "--simplified", stdin="東京です\n東京").text == "東京 です\n东京\n"


def test_japanese_takes_a_line_of_kanji_too(wv):
    assert wv("tokenize", stdin="我爱北京天安门").text == "我 爱 北京 天安门\n"
    assert wv("tokenize", "--japanese", stdin="東京都知事選挙").text == "東京 都 知事 選挙\n"
    assert wv("tokenize", stdin="東京都知事選挙").text != "東京 都 知事 選挙\n"


@pytest.mark.parametrize("run", ["すもももももも", "หน้าด้านหน้า"])
def test_an_endless_run_loses_nothing_on_any_threads(wv, monkeypatch, run):
    monkeypatch.setattr("wordvec_cli.streams.text.BLOCK_BYTES", 1000)
    text = f"{run * 500}\n" * 6
    one, three = (wv("tokenize", "--threads", n, stdin=text).text for n in (1, 3))
    assert one == three != text
    assert one.replace(" ", "") == text
