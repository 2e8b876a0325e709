import math
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordvec_cli.counting.collocations import phrase_lines
from wordvec_cli.errors import WvError
from wordvec_cli.text import bpe
from wordvec_cli.text.lines import source_of_lines
from wordvec_cli.text.phrases import PhraseJoiner, read_phrases
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers import piece_cutter as pieces
from wordvec_cli.text.tokenizers import rewriter, segmenting
from wordvec_cli.text.tokenizers.words import WordTokenizer
from wordvec_cli.text.word_counter import count_words

PROSE = ["The lower tower, the lowest towers.", "我们喜欢猫。我们喜欢狗。", "Newer and newest!"] * 5


def learned(lines, size=60, coverage=1.0, keep_case=False):
    source = source_of_lines(lines)
    return bpe.learn_model(count_words(source, 1), size, coverage, keep_case)


MODEL = learned(PROSE)


@given(st.lists(st.text("lowerT 我们猫é\t\xa0.", max_size=30), min_size=1, max_size=5))
def test_pieces_are_those_of_sentencepiece(lines):
    wanted = "".join(
        " ".join(bpe.processor(MODEL).encode(line, out_type=str)) + "\n" for line in lines
    )
    assert (
        pieces.PieceCutter(MODEL)("".join(line + "\n" for line in lines).encode()).decode()
        == wanted
    )


def test_a_thread_that_forgets_its_words_cuts_the_same(monkeypatch):
    cutter, text = pieces.PieceCutter(MODEL), b"lower towers\n"
    first = cutter(text)
    monkeypatch.setattr(rewriter, "_MOST_REMEMBERED_BYTES", 0)
    assert (cutter(b"newest\n") and cutter(text)) == first


def test_no_line_is_too_long_to_learn_from():
    model = learned(["ab", "猫狗" * 50_000], size=12)
    assert "猫狗" in "".join(bpe.processor(model).id_to_piece(n) + " " for n in range(12))


def test_the_options_of_a_model():
    assert bpe.pieces_of(MODEL, ["TOWER"]) == bpe.pieces_of(MODEL, ["tower"])
    assert "N" in "".join(bpe.pieces_of(learned(PROSE, keep_case=True), ["Newer"])[0])
    assert bpe.processor(MODEL).get_piece_size() == 60
    rare = [*PROSE * 5, "ж"]
    assert [
        bpe.processor(learned(rare, coverage=share)).piece_to_id("ж") > 0 for share in (0.98, 1)
    ] == [False, True]
    with pytest.raises(WvError, match="raise --size"):
        learned(PROSE, size=5)


def test_chinese_is_segmented_in_mixed_text():
    text = "我爱北京天安门。\n\n买了iPhone手机, ok 中国\n"
    assert (
        WordTokenizer().cutter()(text.encode()).decode()
        == "我 爱 北京 天安门\n\n买 了 iphone 手机 ok 中国\n"
    )
    assert WordTokenizer(simplified=True).cutter()("我們學習\n".encode()).decode() == "我们 学习\n"


@given(st.text("我爱北京ab \n,", max_size=40))
def test_segmenting_keeps_the_letters_and_the_lines(text):
    tokens = WordTokenizer().cutter()(f"{text}\n".encode()).decode()
    assert tokens.replace(" ", "") == text.replace(" ", "").replace(",", "") + "\n"
    assert all(line == " ".join(line.split()) for line in tokens.split("\n"))


def test_without_the_extra_chinese_is_refused_and_a_stray_name_is_not(monkeypatch):
    monkeypatch.setattr(segmenting, "_can_segment", lambda extra: False)
    with pytest.raises(WvError, match=r"zh extra.*--bpe"):
        WordTokenizer().cutter()("我爱北京天安门\n".encode())
    tokens = WordTokenizer().cutter()(
        "The capital, Beijing (北京), lies in the north of China.\n".encode()
    )
    assert "beijing 北 京 lies" in tokens.decode()


def test_phrases_are_scored_by_npmi(write):
    text = "new york is big\nin new rare york\nnew york york\nis new\nyork is in\n"
    words = Counter(text.split())
    pairs = Counter(pair for line in text.splitlines() for pair in pairwise(line.split()))
    rows = [
        line.split("\t")
        for line in b"".join(phrase_lines(TextSource([write(text)]), -1, 1, 1))
        .decode()
        .splitlines()
    ]
    assert {row[0]: int(row[2]) for row in rows} == {" ".join(pair): n for pair, n in pairs.items()}
    for phrase, score, count in rows:
        joint, apart = (
            int(count) / words.total(),
            math.prod(words[w] / words.total() for w in phrase.split()),
        )
        assert float(score) == pytest.approx(math.log(joint / apart) / -math.log(joint), abs=1e-6)
    assert [float(row[1]) for row in rows] == sorted((float(row[1]) for row in rows), reverse=True)


WORDS = st.sampled_from([b"a", b"b", b"c"])


@given(
    st.lists(st.lists(WORDS, min_size=2, max_size=4), min_size=1, max_size=4),
    st.lists(WORDS, max_size=25),
    st.integers(1, 6),
)
def test_the_longest_phrase_is_joined_wherever_the_text_was_cut(phrases, words, step):
    wanted, rest = [], words
    while rest:
        size = max((len(one) for one in phrases if rest[: len(one)] == one), default=1)
        wanted.append(b"_".join(rest[:size]))
        rest = rest[size:]
    cut = [b" ".join(words[start : start + step]) for start in range(0, len(words), step)]
    assert b" ".join(map(PhraseJoiner(phrases), [*cut, b"\n"])).split() == wanted


@pytest.mark.parametrize(
    "table",
    [
        "new york\t0.9\t12\napollo 11\t0.8\t7\n",
        "\ufeffphrase,score,count\r\nNew York,0.9,12\r\n,,\r\napollo 11,1,7\r\n",
        '# mine\n"new york";0,9;12\napollo 11\n',
        "new york 0.900000 12\n\napollo_11\n",
    ],
)
def test_a_table_as_people_save_it(write, table):
    wanted = [[b"new", b"york"], [b"apollo", b"11"]]
    assert read_phrases(write(table), WordTokenizer().cutter()) == wanted
    assert read_phrases(write(table.lower()), None) == wanted


def test_a_second_pass_keeps_chinese_phrases_whole(write):
    (words,) = read_phrases(write("北京_大学 校长\t0.9\t7\n"), WordTokenizer().cutter())
    assert [word.decode() for word in words] == ["北京_大学", "校长"]


def test_a_table_with_its_words_in_two_columns_is_refused(write):
    with pytest.raises(WvError, match="first column"):
        read_phrases(write("new\tyork\t0.9\n"), WordTokenizer().cutter())


def test_quotes_around_a_phrase_are_no_part_of_its_tokens(write):
    assert read_phrases(write('"New York"\t"0.8"\t"40"\n'), None) == [[b"New", b"York"]]
