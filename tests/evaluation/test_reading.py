import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.kinds.analogy import Analogy, AnalogySet
from wordvec_cli.evaluation.kinds.baskets import BasketSet
from wordvec_cli.evaluation.reading import read_sets

PAIRS = [("cat", "dog", 7.5), ("cup", "sky", 1.25)]


@pytest.mark.parametrize(
    "content",
    [
        "cat dog 7.5\ncup sky 1.25\n",
        "Word 1\tWord 2\tHuman (mean)\ncat\tdog\t7.5\ncup\tsky\t1.25\n",
        "Word 1,Word 2,Human (mean)\r\ncat,dog,7.5\r\ncup,sky,1.25\r\n",
        "Word 1,Word 2,Human (mean),1,2\ncat,dog,7.5,7,8\ncup,sky,1.25,1,1.5\n",
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\ncat\tdog\tN\t7.5\t4.1\ncup\tsky\tN\t1.25\t3.2\n",
        "cat\tdog\t7.5\t7\t8\ncup\tsky\t1.25\t1\t1\t2\n",
        "\ufeffMy ratings;;\n;;\nFirst;Second;How alike\ncat;dog;7,5\n;;\ncup;sky;1,25\n",
        ',word1,word2,similarity\n0,"cat",dog,7.5\n1,cup,sky,1.25\n',
        "# a comment\n# and another\ncat\tdog\t7.5\ncup\tsky\t1.25\n",
        "1\tcat\tn\tdog\tn\ta <b> cat </b>\t<b> dog </b>\t7.5\t7\n"
        "2\tcup\tn\tsky\tn\t<b> cup </b>\t<b> sky </b>\t1.25\t1\n",
    ],
)
def test_word_pair_layouts(write, content):
    assert read_sets([write(content)])[0].items == PAIRS


def test_an_ambiguous_score_is_asked_for_by_name(write):
    path = write("a,b,anna,ben\ncat,dog,2.5,7.5\ncup,sky,3.5,1.25\n")
    with pytest.raises(WvError, match=r"'anna', 'ben'.*--score-column"):
        read_sets([path])
    assert read_sets([path], score_column="Ben")[0].items == PAIRS
    assert read_sets([path], score_column="4")[0].items == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        ": royal\nman king woman queen\nboy prince girl princess\n",
        "My own short title\n: royal,,,\r\nman,king,woman,queen\r\n\r\nboy,prince,girl,princess",
        ",type,word1,word2,word3,target\n0,royal,man,king,woman,queen\n"
        "1,royal,boy,prince,girl,princess\n",
    ],
)
def test_analogy_layouts(write, content):
    assert read_sets([write(content)])[0].items == [
        Analogy("man", "king", "woman", ("queen",), "royal"),
        Analogy("boy", "prince", "girl", ("princess",), "royal"),
    ]


def test_a_bats_folder_is_one_set(tmp_path, write):
    write("cat\tcats\ndog\tdogs/doggies\n", "bats/1/I01 [plural].txt")
    write("go\twent\nsee\tsaw\neat\tate\n", "bats/2/I02.txt")
    write("Read me first, please.\n\nThank you for using this set.\n", "bats/README")
    (found,) = read_sets([tmp_path / "bats"])
    assert len(found.items) == 2 + 6
    assert found.items[0] == Analogy("cat", "cats", "dog", ("dogs", "doggies"), "I01 [plural]")


@pytest.mark.parametrize(
    "content", ["milk eggs\ntea milk jam rye\nrye jam tea\n", "1 2 3\n4 5 6\n7 8 9 1\n"]
)
def test_ragged_lines_and_bare_ids_are_baskets(write, content):
    assert isinstance(read_sets([write(content)])[0], BasketSet)


def test_kind_overrides_the_content(write):
    assert isinstance(read_sets([write("1 2 3 4\n")], "analogy")[0], AnalogySet)
    assert isinstance(read_sets([write("w x y z\n")], "baskets")[0], BasketSet)
    assert read_sets([write("1 2 3\n")], "similarity")[0].items == [("1", "2", 3)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a b 1.5\nc d 2.5\ne f n/a\ng h 3.5\n", "line 3: expected two words, and a number"),
        (": s\nw x y z\nw x y\nw x y z\n", "line 3: an analogy needs four words"),
        ("a,b,NaN\nc,d,2.5\ne,f,1.5\n", "line 1: expected two words"),
        ("x,y,score\na,b,\nc,d,2.5\ne,f,1.5\n", "line 2: expected two words"),
        (": s\nw x y\nw x y z\nw x y z\n", "line 2: an analogy needs four words"),
        ("\n", "no test set is recognised"),
    ],
)
def test_errors(write, content, message):
    with pytest.raises(WvError, match=message):
        read_sets([write(content)])


words = st.text("xyzé-'", min_size=1, max_size=5)


@given(st.lists(st.tuples(words, words, st.floats(0.01, 99)), min_size=1), st.sampled_from(" \t,;"))
def test_any_pairs_round_trip(write, pairs, separator):
    path = write("".join(separator.join(map(str, pair)) + "\n" for pair in pairs))
    assert read_sets([path])[0].items == pairs


@given(st.text('ab1.:,;\t "\n', max_size=60))
def test_any_text_gives_a_set_or_a_clear_error(write, text):
    try:
        found = read_sets([write(text)])
    except WvError:
        return
    assert found[0].items


@given(
    st.sampled_from(["\t", ";", ","]),
    st.integers(0, 2),
    st.booleans(),
    st.sampled_from(["", "My senses\n\n"]),
)
def test_labelled_senses_in_any_layout(write, separator, place, has_more, title):
    rows = [["bank", sense, *["note"] * has_more] for sense in ("river", "money", "river")]
    for row in rows:
        row.insert(place, "the <b> banks </b> of it")
    (found,) = read_sets([write(title + "".join(separator.join(row) + "\n" for row in rows))])
    assert found.items[1] == ("bank", "money", ("the ", " of it"))
