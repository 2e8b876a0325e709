"""The one table reader, through each kind of file that it serves."""

import csv
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordvec_cli as api
from tests.support import cells_of
from wordvec_cli import WvError
from wordvec_cli.evaluation.reading import read_sets
from wordvec_cli.formats.dictionary import read_dictionary
from wordvec_cli.formats.vocab import read_vocabulary
from wordvec_cli.text.source import TextSource

ROWS = {"fig": [0.5, -2.25], "pear": [1.5, 0.125], "plum": [-0.75, 4.5]}
DIALECTS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        "lineterminator": st.sampled_from(["\n", "\r\n"]),
    }
)
WORDS = st.text('aé,;|"#1', max_size=5).map("w{}x".format)
PHRASES = st.text('aé,;|"# \n1', max_size=9).map("w{}x".format)


def written(rows, dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def lines_of(path, *columns):
    blocks = TextSource([path], columns=columns).blocks()
    return b"".join(block.data for block in blocks).decode().split("\n")[:-1]


def table(pattern, header=""):
    rows = (pattern.format(key, *row, n=n) + "\n" for n, (key, row) in enumerate(ROWS.items(), 1))
    return header + "".join(rows)


def rows_of(vectors):
    return {word: vectors[word].tolist() for word in vectors}


@given(st.lists(PHRASES | st.just(""), min_size=1), DIALECTS, st.booleans())
def test_any_corpus_that_csv_writes(write, texts, dialect, is_alone):
    rows = [["text"], *zip(texts)] if is_alone else [["n", "text"], *enumerate(texts)]
    assert lines_of(write(written(rows, dialect)), "text") == [t.replace("\n", " ") for t in texts]


@given(
    st.lists(PHRASES, min_size=1, max_size=9, unique=True),
    st.integers(2, 5),
    DIALECTS,
    st.booleans(),
)
def test_any_vectors_that_csv_writes(write, keys, dim, dialect, is_key_last):
    matrix = np.random.default_rng(dim).normal(size=(len(keys), dim)).astype(np.float32)
    rows = [
        ["word", *(f"d{n}" for n in range(dim))],
        *([k, *v] for k, v in zip(keys, matrix.tolist(), strict=True)),
    ]
    vectors = api.load(
        write(written([[*row[1:], row[0]] if is_key_last else row for row in rows], dialect))
    )
    assert list(vectors) == keys
    assert np.array_equal(vectors.rows(), matrix)


@given(st.dictionaries(WORDS, st.integers(1, 999), min_size=1), DIALECTS)
def test_any_vocabulary_that_csv_writes(write, counts, dialect):
    words = read_vocabulary(write(written([("word", "count"), *counts.items()], dialect)))
    assert dict(zip(words, words.counts, strict=True)) == counts


@given(st.dictionaries(st.tuples(WORDS, WORDS), st.integers(1, 99), min_size=1), DIALECTS)
def test_any_pairs_that_csv_writes(write, cells, dialect):
    rows = [("shop", "good", "sold"), *((*pair, count) for pair, count in cells.items())]
    assert cells_of(api.cooc(write(written(rows, dialect)), pairs=True)) == cells


@given(st.lists(st.tuples(PHRASES, PHRASES), min_size=1), DIALECTS)
def test_any_dictionary_that_csv_writes(write, pairs, dialect):
    assert read_dictionary(write(written([("source", "target"), *pairs], dialect))) == pairs


@given(st.text('a1.,;|\t "[]\n#', max_size=50))
def test_any_text_is_read_or_refused(write, text):
    path, refusals = write(text), 0
    readers = [api.load, read_vocabulary, read_dictionary]
    readers += [lambda path, name=name: lines_of(path, name) for name in ("a", "1", "2")]
    readers += [
        lambda path: api.cooc(path, pairs=True),
        lambda path: api.convert(api.Vectors(["a"], [[1]]), words=path),
    ]
    for read in readers:
        try:
            read(path)
        except WvError:
            refusals += 1
    assert refusals > 0 or text.strip()


@pytest.mark.parametrize(
    "content",
    [
        table("{0}\t{1} {2}"),
        table("{0} {1},{2}"),
        table("{0},{1} {2}"),
        table("{0:7}{1:7}{2:7}"),
        table("{0}, {1}, {2}"),
        table("{n},{0},{1},{2}", ",term,0,1\n"),
        table("{0},{1},{2}", "word,1,2\n"),
        table("{0} {1} {2}", "word 0 1\n"),
        table("{1},{2},{0}", "0,1,name\n"),
        table("{0},noun,7,{1},{2}", "word,class,count,a,b\n"),
        table('"{0}" {1} {2}', '"V1" "V2"\n'),
        table('"{n}" "{0}" {1} {2}', '"w" "V1" "V2"\n'),
        table('{0},"[{1}, {2}]"', "word,vector\n"),
        table('{n},"[ {1}\n  {2} ]",{0}', ",vector,word\n"),
        table("{0}\t{{{1},{2}}}"),
        table('{0},"({1}, {2})"', "word,v\n"),
        table('{0},"[np.float64({1}), np.float32({2})]"', "word,v\n"),
        table("{n},{0},{1},{2}"),
        table("{0},{1},{2}", ",count,id\n"),
        table("kind{n},{0},{1},{2},{n}", "label,word,x,y,group\n"),
    ],
)
def test_vectors_in_any_layout(write, content):
    assert rows_of(api.load(write(content))) == ROWS


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ("up 0 1\nside 0.5 0.5\nback -1 0.5\n", ["up", "side", "back"]),
        ("a,1,2\nb,0.5,0.5\nc,0.5,1\n", ["a", "b", "c"]),
        ("code,a,b\n4.5,0.5,1\n9.25,1,2\n", ["4.5", "9.25"]),
        ("x,y\n4.5,0.5\n9.25,1\n", ["0", "1"]),
        ("0,1\n4.5,0.5\n9.25,1\n", ["0", "1"]),
        (",id,x,y\n0,17,0.5,1\n1,4,1,2\n", ["17", "4"]),
        (",0,1\n17,0.5,1\n4,1,2\n", ["17", "4"]),
        ("3 2\nroute 9 0.5 1.0\n  0.5 1.0\neur 0,5 1.0 1.0\n", ["route 9", " ", "eur 0,5"]),
        (",0,1\na,1,0\nb,0,3\n", ["a", "b"]),
        (",0,1\n0,1,0\n1,0,3\n", ["0", "1"]),
        ("word,0,1\na,1,0\nb,0,3\n", ["a", "b"]),
        ("word,x,y\na,1,0.5\nb,2,0.25\n", ["a", "b"]),
        (",cat,dog\na,0,0.5\nb,0,0\n", ["a", "b"]),
        ("cat,dog\n1,0\n0,3\n1,2\n", ["0", "1", "2"]),
        ("a, 0.5 1.5\nb, 0.5 2.5\n", ["a,", "b,"]),
    ],
)
def test_which_column_has_the_keys(write, content, keys):
    vectors = api.load(write(content))
    assert (list(vectors), vectors.dim) == (keys, 2)


def test_keys_that_a_space_cannot_set_off(write):
    with pytest.raises(WvError, match="put a tab after each key"):
        api.load(write(table("week {n} {1} {2}")))


@pytest.mark.parametrize(
    ("content", "column", "lines"),
    [
        ("2,b c\n1,d\n", "2", ["b c", "d"]),
        ("id,text\n7,b c\n8,d\n", "2", ["b c", "d"]),
        ("0,1\nb c,x\nd,y\n", "0", ["b c", "d"]),
        ("4,b; c\n5,d; e\n", "2", ["b; c", "d; e"]),
        ("a\nb, c\nd, e\n", "1", ["a", "b, c", "d, e"]),
        ("text\na\ntext; b\nc\n", "text", ["a", "text; b", "c"]),
        ("n,text\n1,a\n,\n\n3,b\n", "text", ["a", "", "b"]),
        ('text\na\n\n""\nb\n\n', "text", ["a", "", "", "b", ""]),
        ("text,category\nb c,x\nd,y\n", "1", ["b c", "d"]),
        ("text\nb, c\nd\n", "1", ["b, c", "d"]),
        ("question,why is it so\nanswer,it is\n", "2", ["why is it so", "it is"]),
        ("text,a\nfilm,b\ntext,c\n", "2", ["a", "b", "c"]),
        ('{"n": 1, "t": "a"}\n{"t": "b", "n": 2}\n', "2", ["a", "b"]),
        ('[\n["a", "b"],\n[],\n["c"]\n]\n', "1", ["a b", "", "c"]),
        ('[]\n["a", "b"]\n["c"]\n', "1", ["", "a b", "c"]),
        (",text\n0,a\n1,\n2,b\n", "text", ["a", "", "b"]),
        ('"text" "n"\n"1" "a \\"b\\"" 5\n"2" "c" 4\n', "text", ['a "b"', "c"]),
        (
            "n,t\n1,\"['a', \"\"b's\"\"]\"\n2,['c' 'd']\n3,[]\n4,[x]\n",
            "t",
            ["a b's", "c d", "", "[x]"],
        ),
        (json.dumps([{"t": "a"}, {"t": None}], indent=1), "t", ["a", ""]),
        (json.dumps({"t": {"0": "a", "1": "b"}}), "t", ["a", "b"]),
    ],
)
def test_no_row_of_a_corpus_is_lost_or_invented(write, content, column, lines):
    assert lines_of(write(content), column) == lines


def test_a_cell_is_never_the_header(write):
    with pytest.raises(WvError, match="no column 'text'; found 'n', 'kind'"):
        lines_of(write("n,kind\n1,text\n2,film\n"), "text")


def test_two_readings_are_named_and_an_option_settles_them(wv, write):
    path = write("a,b;c\nd,e;f\n")
    assert "by ';' or by ','" in wv.error("tokenize", path, "--column", 2)
    assert wv("tokenize", path, "--column", 2, "--separator", ";").text == "c\nf\n"
    assert wv("tokenize", path, "--column", 2, "--separator", ",", "--header").text == "e f\n"
    assert "--separator does not apply" in wv.error("vocab", path, "--separator", "tab", status=2)


def test_from_says_what_a_table_is(wv, write):
    path = write('{"a"\tb\nc\td\n')
    assert "JSON" in wv.error("tokenize", path, "--column", 2)
    assert wv("tokenize", path, "--column", 2, "--from", "tsv").text == "b\nd\n"


def test_several_columns_are_joined(wv, write):
    path = write("title,n,body\nRed,1,Sky\n,2,Sea\n")
    assert wv("tokenize", path, "--column", "body", "--column", "title").text == "sky red\nsea\n"


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("shop_id,goodId\nann,tea\nbo,jam\n", {}),
        ("0,1\nann,tea\nbo,jam\n", {}),
        (",a,b\n0,ann,tea\n1,bo,jam\n", {}),
        ("# Edges\n# From\tTo\nann\ttea\nbo\tjam\n", {}),
        ('"a" "b"\n"1" "ann" "tea"\n"2" "bo" "jam"\n', {}),
        ("who,what\nann,tea\nbo,jam\n", {"header": True}),
        ("ann:tea\nbo:jam\n", {"separator": ":"}),
    ],
)
def test_the_header_of_pairs(write, content, options):
    matrix = api.cooc(write(content), pairs=True, **options)
    assert cells_of(matrix) == {("ann", "tea"): 1, ("bo", "jam"): 1}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("user1,item1\nuser2,item2\n", {}),
        ("word\tcontext\ncontext\tword\n", {}),
        ("user,item\na,b\n", {"header": False}),
    ],
)
def test_a_pair_that_looks_like_a_header(write, content, options):
    assert len(cells_of(api.cooc(write(content), pairs=True, **options))) == 2


@pytest.mark.parametrize(
    "content",
    [
        "to de\ncat gato\n",
        "de @ to\ngato @ cat\n",
        "to ||| de\ncat ||| gato\n",
        "to de 0.5\ncat gato 1\n",
        "to\tde\ncat gato\n",
    ],
)
def test_every_line_of_a_dictionary_counts(write, content):
    assert read_dictionary(write(content)) == [("to", "de"), ("cat", "gato")]


def test_labels_come_back_as_they_were_saved(wv, write):
    for keys in (["route 9", "gate 4"], ["a,1", "b,2"], ["word", "b"]):
        api.convert(api.Vectors(keys, np.eye(2)), "v.npy", save_labels="names")
        assert list(api.load("v.npy", labels="names")) == keys
    for names in ("word\tclass\na\tx\nb\ty\n", ",0\n0,a\n1,b\n", "a 9\nb 2\n"):
        assert list(api.load("v.npy", labels=write(names))) == ["a", "b"]


def test_the_options_reach_vectors_sets_and_dictionaries(wv, write):
    write(table("{0}:{1}:{2}"), "v")
    assert wv("convert", "v", "--separator", ":", "--header", "--to", "tsv").firsts == [
        "pear",
        "plum",
    ]
    api.Vectors(ROWS, list(ROWS.values())).save("v.wv")
    write("fig:pear:1.5\nfig:plum:2\npear:plum:3\n", "set")
    assert wv("eval", "v.wv", "set", "--separator", ":", "--header", "--json").json[0]["total"] == 2
    write("fig:fig\npear:pear\nplum:plum\n", "seeds")
    assert (
        api.align("v.wv", "v.wv", dictionary="seeds", separator=":", method="procrustes").quality[
            "seeds"
        ]
        == 3
    )


@pytest.mark.parametrize(
    "content",
    [
        "1.5\tfig\tpear\n2.5\tfig\tplum\n",
        ",score,word1,word2,note\n0,1.5,fig,pear,x\n1,2.5,fig,plum,y\n2,,,,\n",
        "# one\nfig-n pear-n 1.5\n# two\nfig-n plum-j 2.5\n",
    ],
)
def test_ratings_in_any_layout(write, content):
    vectors = api.Vectors(ROWS, list(ROWS.values()))
    (wanted,) = api.evaluate(vectors, [("fig", "pear", 1.5), ("fig", "plum", 2.5)])
    assert api.evaluate(vectors, write(content))[0].signature == wanted.signature


def test_a_table_that_is_no_known_set_is_not_taken_for_baskets(write):
    with pytest.raises(WvError, match="no test set is recognised"):
        api.evaluate(
            api.Vectors(ROWS, list(ROWS.values())), write("fig\tpear\tplum\nplum\tfig\tpear\n")
        )


@pytest.mark.parametrize("header", ["", "word,x,y\n", "Fruit, by weight, in grams\n\nword,x,y\n"])
def test_a_damaged_first_row_is_no_header(write, header):
    with pytest.raises(WvError, match=r"'about 0\.5' is not a finite number"):
        api.load(write(table("{0},{1},{2}", header).replace(",0.5", ",about 0.5")))


def test_the_columns_of_analogies_go_by_their_headings(write):
    (found,) = read_sets([write("answer,word3,word1,word2\nz,y,w,x\n")])
    assert found.items == [("w", "x", "y", ("z",), "")]


@pytest.mark.parametrize(
    "content",
    [
        "count,word\n1900,the\n4,fig\n",
        "word,n,note\nthe,1.9E+03,x\nfig,4.0,\n",
        '"word" "n"\n"1" "the" 1900\n"2" "fig" 4\n',
    ],
)
def test_a_header_says_where_the_counts_are(write, content):
    assert dict(api.merge(write(content))) == {"the": 1900, "fig": 4}


def test_the_counts_of_pairs(write):
    matrix = api.cooc(write("weight,a,b,day\n2,7,8,mon\n3,7,9,tue\n"), pairs=True)
    assert cells_of(matrix) == {("7", "8"): 2, ("7", "9"): 3}
    for content, cause in (("a;x;1.200\nb;y;3\n", "thousands"), (",x,2\n,y,3\n", "empty")):
        with pytest.raises(WvError, match=cause):
            api.cooc(write(content), pairs=True)


def test_numbers_that_are_taken_for_keys_get_a_note(write, notes):
    assert list(api.load(write("cat,dog,sun\n1,0,2\n0,3,1\n"))) == ["1", "0"]
    assert notes[-1].endswith("the keys are 'cat'")
    api.load(write("word,0,1,count,id\na,0.5,1.5,7,1\n"))
    assert notes[-1].endswith("the keys are 'word'; left out: 'count', 'id'")


def test_a_first_row_with_empty_numbers_is_no_title(write):
    with pytest.raises(WvError, match="line 1: expected two words"):
        read_sets([write("fig,pear,\nfig,plum,2.5\npear,plum,1.5\n")])
    path = write(table("{0},{1},{2}", "kiwi,,\n"))
    with pytest.raises(WvError, match="line 1: "):
        api.load(path)
    assert rows_of(api.convert(path, header=True)) == ROWS
    assert rows_of(api.load(write(table("{0},{1},{2}", "Fruit,,\n,,\n")))) == ROWS


@pytest.mark.parametrize(
    ("content", "is_noted"),
    [
        ("0,1\n1,10\n1,20\n2,10\n3,30\n", True),
        ("buyer,bought\na,x\na,y\nb,x\n", True),
        ("a,x\na,y\nb,x\n", False),
        ("a,x\nb,y\nc,z\n", False),
    ],
)
def test_a_first_pair_that_stands_apart_gets_a_note(write, notes, content, is_noted):
    api.cooc(write(content), pairs=True)
    assert any("add --header" in note for note in notes) == is_noted


@pytest.mark.parametrize("content", ['[\n["a"],\n["b"]\n]\n', '{"text": "a"}\n'])
def test_json_that_is_read_as_text_gets_a_hint(wv, write, content):
    assert "looks like a table" in wv("vocab", write(content), "--tokenize").messages


def test_listed_words_that_stemming_changes_get_a_note(write, notes):
    list(api.pairs(["my cards"], vocab=["my", "cards", "absent"], tokenize=True, stem="english"))
    assert any("1 word(s)" in note and "'cards' is cut to 'card'" in note for note in notes)


@pytest.mark.parametrize(
    ("content", "left"),
    [
        ("word,lexicon\nthe,SMART\nmy,snowball\n", ["smart", "word"]),
        (",0\n0,the\n1,my\n", ["smart", "word"]),
        ("the,smart\nmy,word\n", []),
        ("word,the,my\n", ["smart"]),
    ],
)
def test_stop_words_in_a_table(write, content, left):
    assert list(api.tokenize(["the my smart word"], stop_words=write(content))) == [left]


@pytest.mark.parametrize("heading", ["word", "0", '"word"'])
def test_one_label_too_many_is_a_heading(write, heading):
    labels = write(f'{heading}\nword\n"a,b"\n0\n', "labels")
    assert list(api.load(write(table("{1},{2}")), labels=labels)) == ["word", "a,b", "0"]


def test_a_readme_beside_a_table_is_left_out(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
        archive.writestr("README.txt", "About\n")
        archive.writestr("rows.csv", "n,text\n1,a\n")
    assert lines_of(path, "text") == ["a"]
    assert lines_of(path) == ["About", "n,text", "1,a"]
