import pytest

import wordvec_cli as api
from tests.support import make_vectors, save


def message_for(word, *keys):
    with pytest.raises(api.UnknownWordError) as raised:
        api.Vectors(list(keys), [[1]] * len(keys))[word]
    return str(raised.value)


@pytest.mark.parametrize(
    "key", ["run_VERB", "run|NOUN", "run/VB", "run-v", "run.v.01", "/c/en/run", "ENTITY/run"]
)
def test_a_tagged_key_is_offered(key):
    assert message_for("Run", "r", "un", "rerun_VERB", key, "running").endswith(f"mean {key}?")


def test_a_phrase_is_no_tagged_key():
    assert "mean" not in message_for("new", "new_york", "brand_new")


@pytest.mark.parametrize(("word", "encoding"), [("crème", "latin-1"), ("мир", "cp1251")])
def test_keys_in_an_old_encoding_are_explained_by_a_line_that_works(wv, word, encoding):
    key = word.encode(encoding).decode(errors="surrogateescape")
    save(make_vectors({key: [1, 0], "other": [1, 1]}), "FILE", "word2vec-bin")
    message = wv.error("neighbors", "-e", "FILE", word)
    assert "not UTF-8" in message
    wv.shell(message.split("`")[1])
    assert wv("neighbors", word).firsts == ["other"]
