import hashlib
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import FOUR_SENTENCES
from wordvec_cli.errors import WvError
from wordvec_cli.streams import spool
from wordvec_cli.streams import text as text_streams
from wordvec_cli.text.corpus import encode_text
from wordvec_cli.text.hints import hint_for
from wordvec_cli.text.pair_files import encode_pairs
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter


@given(st.text("abc  \n", max_size=200), st.integers(1, 3))
def test_encoding_drops_rare_words_and_empty_lines(write, monkeypatch, text, threads):
    monkeypatch.setattr(text_streams, "BLOCK_BYTES", 7)
    monkeypatch.setattr(spool, "_MEMORY_BYTES", 64)
    text = f"z z\n{text}\n"
    counts = Counter(text.split())
    corpus = encode_text(TextSource([write(text)]), VocabularyFilter(2), threads)
    words, ids = list(corpus.words), corpus.ids[:]
    assert words == sorted((w for w in counts if counts[w] > 1), key=lambda w: (-counts[w], w))
    lines = [[word for word in line.split() if word in words] for line in text.split("\n")]
    assert [[*words, "\n"][i] for i in ids] == [w for line in lines if line for w in [*line, "\n"]]
    assert corpus.sha256 == hashlib.sha256(text.encode()).hexdigest()


def test_pairs_have_two_vocabularies_and_no_untrained_word(write):
    text = "a x\n" * 3 + "\nb\ty\n" * 2 + "x a\nlonely p\nlonely q\n"
    corpus = encode_pairs(TextSource([write(text)]), VocabularyFilter(2), 2)
    assert (list(corpus.words), list(corpus.contexts)) == (["a", "b"], ["x", "y"])
    assert corpus.ids[:].tolist() == [0, 0] * 3 + [1, 1] * 2


def test_a_line_that_is_no_pair_is_named(write, monkeypatch):
    monkeypatch.setattr(text_streams, "BLOCK_BYTES", 5)
    source = TextSource([write("aa bb\n" * 9 + "a b c\n")])
    with pytest.raises(WvError, match="line 10: 3 token"):
        encode_pairs(source, VocabularyFilter(), 2)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("It rained, and we left. Nobody minded.\n" * 5, "--tokenize"),
        ("word\tcontext\n" * 5, "--pairs"),
        ("1,nice hat,5\n" * 5, "--column"),
        ('{"text": "a"}\n' * 5, "--column"),
    ],
)
def test_hints(text, hint):
    assert hint in hint_for(text.encode(), takes_pairs=True)


@pytest.mark.parametrize(
    "text", [FOUR_SENTENCES * 9, "SKU-1 SKU-2 A.7\n" * 9, "we left , alas .\n" * 9]
)
def test_tokens_get_no_hint(text):
    assert hint_for(text.encode(), takes_pairs=True) is None
