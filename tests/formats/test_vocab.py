import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError
from wordvec_cli.formats.vocab import read_vocabulary, read_word_list


def entries(path):
    vocabulary = read_vocabulary(path)
    return list(zip(vocabulary, vocabulary.counts.tolist(), strict=True))


@given(
    st.dictionaries(
        st.text('aé1,;"#\xa0', min_size=1, max_size=4), st.integers(1, 2**50), min_size=1
    )
)
def test_any_vocabulary_round_trips(write, counts):
    vocabulary = Vocabulary.of([word.encode() for word in counts], np.array(list(counts.values())))
    assert entries(write(b"".join(vocabulary.lines()))) == list(counts.items())


@pytest.mark.parametrize(
    "content",
    [
        "the 9\ncat 2\n",
        "\ufeffword,count\r\nthe,9\r\n,\r\ncat,2",
        'Counts\n\nWord;N\n"the";9\n"cat";2;\n',
    ],
)
def test_files_as_people_save_them(write, content):
    assert entries(write(content)) == [("the", 9), ("cat", 2)]


def test_a_plain_list(write):
    assert entries(write("the\n\n 1,000 \ncat\nthe\n")) == [("the", 0), ("1,000", 0), ("cat", 0)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\t3\nb\t-1\n", "line 2: expected a word and its count"),
        ("a\tn/a\nb\t2\nc\t1\n", "line 1: expected a word and its count"),
        ("a\t3\nb\t2\na\t1\n", "line 3: 'a' is listed twice"),
        ("some running text\n", "line 1: .* several tokens"),
        ("\n", "empty"),
    ],
)
def test_errors(write, content, message):
    with pytest.raises(WvError, match=message):
        read_vocabulary(write(content))


@pytest.mark.parametrize("content", ["a b\nc\n", "a b\t0.5\r\n\r\nc\t0.4", '"a b",1\n,\nc,2\n'])
def test_a_word_list_is_a_first_column(write, content):
    assert read_word_list(write(content), {"a b", "c"}.__contains__) == ["a b", "c"]
