"""What pandas and Polars write by default opens."""

import numpy as np
import pandas
import polars
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordvec_cli as api
from tests.streams.test_tables import PHRASES, WORDS, lines_of
from wordvec_cli import WvError
from wordvec_cli.formats.vocab import read_vocabulary

OPTIONS = st.fixed_dictionaries(
    {"sep": st.sampled_from(",;\t|"), "index": st.booleans(), "quoting": st.integers(0, 2)}
)
KEYS = st.lists(PHRASES, min_size=2, max_size=9, unique=True)


@given(st.lists(PHRASES | st.none(), min_size=1), OPTIONS, st.booleans())
def test_any_corpus(write, texts, options, is_alone):
    frame = pandas.DataFrame({"text": texts} | ({} if is_alone else {"stars": 5}))
    wanted = [(text or "").replace("\n", " ") for text in texts]
    assert lines_of(write(frame.to_csv(**options)), "text") == wanted


@given(
    KEYS,
    OPTIONS,
    st.sampled_from(["index", "column", "lists", "arrays"]),
    st.sampled_from([2, 3, 30]),
)
def test_any_vectors(write, keys, options, layout, dim):
    matrix = np.random.default_rng(dim).normal(size=(len(keys), dim)).round(4)
    if layout in ("index", "column"):
        frame = pandas.DataFrame(matrix, keys)
        frame = frame if layout == "index" and options["index"] else frame.reset_index(names="word")
    else:
        frame = pandas.DataFrame(
            {"word": keys, "v": matrix.tolist() if layout == "lists" else list(matrix)}
        )
    vectors = api.load(write(frame.to_csv(**options)))
    assert list(vectors) == keys
    assert np.allclose(vectors.rows(), matrix)


@given(st.lists(WORDS, min_size=1), OPTIONS)
def test_any_value_counts(write, words, options):
    counts = pandas.Series(words, name="word").value_counts()
    found = read_vocabulary(
        write((counts if options["index"] else counts.reset_index()).to_csv(sep=options["sep"]))
    )
    assert dict(zip(found, found.counts, strict=True)) == counts.to_dict()


@pytest.mark.parametrize(
    ("library", "writer"),
    [
        *((pandas, f"to_{name}") for name in ("csv", "json", "parquet", "feather")),
        *((polars, f"write_{name}") for name in ("json", "ndjson", "parquet", "ipc", "ipc_stream")),
    ],
)
def test_texts_and_tokens_in_every_format(tmp_path, library, writer):
    frame = library.DataFrame({"title": ["a b", None, "é"], "tokens": [["c", "d"], [], ["e"]]})
    getattr(frame, writer)(path := tmp_path / "table")
    assert lines_of(path, "Title", "tokens") == ["a b c d", "", "é e"]
    assert list(api.tokenize(frame, column=["title", "tokens"])) == list(
        api.tokenize(path, column=["title", "tokens"])
    )


def test_parquet_needs_its_column_and_all_its_bytes(wv, tmp_path):
    polars.DataFrame({"id": [7, 8], "text": ["a", "b"]}).write_parquet("t")
    assert "--column: found 'id', 'text'" in wv.error("vocab", "t")
    data = (tmp_path / "t").read_bytes()
    assert wv("vocab", "--column", "text", stdin=data).firsts == ["a", "b"]
    assert list(
        api.cooc("t", documents=True, column="text", id_column="id", min_count=1).contexts
    ) == ["7", "8"]
    assert "cut off" in wv.error("vocab", "--column", "text", stdin=data[:-9])
    with pytest.raises(WvError, match="no column 'body'"):
        lines_of("t", "body")
