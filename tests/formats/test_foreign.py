import gzip
import io
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.support import ROYALS, make_vectors, save, zipped
from wordvec_cli.core.subwords import Subwords
from wordvec_cli.errors import WvError
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.queries.lookup import look_up
from wordvec_cli.text.subwords import ngram_sums

CLEAN = {"a": [0.5, -1.0], "é": [200.0, 0.25]}
KEYED = ["wv", "word2vec", "word2vec-bin", "glove", "tsv", "fasttext"]


def content(path):
    vectors = load_vectors(path)
    return dict(zip(vectors.words, vectors.rows().tolist(), strict=True))


def binary(rows, end=b"\n", header=None):
    entries = (key.encode() + b" " + np.float32(row).tobytes() + end for key, row in rows.items())
    return (header or b"%d 2\n" % len(rows)) + b"".join(entries)


def as_npy(matrix):
    data = io.BytesIO()
    np.save(data, matrix)
    return data.getvalue()


@given(
    st.lists(
        st.text("aé\xa0\x85,;\udcc3", max_size=4).map("k".__add__),
        min_size=3,
        max_size=3,
        unique=True,
    ),
    arrays(np.float32, (3, 4), elements=st.floats(-(2.0**60), 2.0**60, width=32)),
    st.sampled_from(KEYED),
)
@settings(max_examples=200)
def test_every_format_round_trips_exactly(tmp_path, words, matrix, to):
    vectors = make_vectors(dict(zip(words, matrix, strict=True)))
    loaded = load_vectors(save(vectors, tmp_path / "v", to))
    assert loaded.words.encoded() == vectors.words.encoded()
    assert np.array_equal(loaded.rows(), matrix)


@pytest.mark.parametrize("data", [b"1 k?" + bytes(4), b"abc?def?"])
def test_binary_rows_may_start_like_text(tmp_path, data):
    row = np.frombuffer(data, np.float32)
    path = save(make_vectors({"a": row}), tmp_path / "v", "word2vec-bin")
    assert np.array_equal(load_vectors(path).rows(), [row])


@given(st.floats(-1e15, 1e15), st.sampled_from(["{!r}", "{:.6f}", "{:e}", "{:+.25f}", "{:.3G}"]))
def test_any_decimal_is_read_as_python_reads_it(write, value, style):
    text = style.format(value)
    assert content(write(f"a {text} 1\n"))["a"][0] == pytest.approx(
        np.float32(text), rel=2e-7, abs=0
    )


@pytest.mark.parametrize(
    "data",
    [
        "2 2\na 0.5 -1 \né 2e2 .25 \n",
        "a 0.5 -1.0\né 200 0.25",
        "\ufeff2 2\r\n\r\na 0.5 -1\r\né +200. 0.25\r\n\r\n",
        'My vectors\nword,x,y\na,0.5,-1\n,,\n"é",200,0.25\n',
        ",0,1\na,0.5,-1\né,200,0.25\n",
        "word,x,y\r a ,0.5,-1\ré,200,0.25\r",
        "word;x;y\na;0,5;-1\né;200;0,25\n",
        "a\t0.5\t-1\né\t200\t0.25\n",
        "a 0.5 -1\né 200 0.25\na 9 9\n",
        binary(CLEAN),
        binary(CLEAN, end=b""),
        gzip.compress(binary(CLEAN)),
        zipped({"README": "hello", "v": "a 0.5 -1\né 200 0.25\n"}),
    ],
    ids=range(13),
)
def test_files_as_tools_and_people_write_them(write, data):
    assert content(write(data)) == CLEAN


def test_the_oddities_of_published_files(write):
    data = b"3 2\n. . . 1 2\n\t 3 4\nat\xc2\xa0x\xe4\xb8 0 0\n<unk> 5 6\n"
    assert list(content(write(data))) == [". . .", "\t", "at\xa0x\udce4\udcb8", "<unk>"]


def test_a_plain_matrix_takes_labels_or_numbers(write):
    matrix = np.array(list(CLEAN.values()))
    for data in (as_npy(matrix), as_npy(np.asfortranarray(matrix)), "0.5\t-1\n200.0\t0.25\n"):
        assert content(write(data)) == {"0": CLEAN["a"], "1": CLEAN["é"]}
        assert list(load_vectors(write(data), write("x y\r\n\r\nz\r\n", "labels")).words) == [
            "x y",
            "z",
        ]
    with pytest.raises(WvError, match="2 rows, but --labels has 3"):
        load_vectors(write(data), write("x\ny\nz\n", "labels"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a 1 2 3\nb 1 2\nc 1 2 3\n", "line 2: 2 numbers where 3"),
        ("a 1 2 3\nb 1 2 3 4\nc 1 2 3\n", "line 2: 4 numbers where 3"),
        ("a 1 2\nb 1 2 3\nc 1 2 3\n", "line 1: 2 numbers where 3"),
        ("word,x,y\na,0.5,(1)\nb,1,2\nc,1,2\n", "line 2: .* is not a finite number"),
        ("a 1 2\nb nan 2\n", "line 2: 'nan' is not a finite number"),
        ("a 1 2\nb 1e39 2\n", "line 2: '1e39'"),
        ("999999999999 2\na 1 2\n", "promises 999,999,999,999 rows, but the file has 1"),
        ("1 999999999999\na 1 2\n", "line 2: 2 numbers where 999,999,999,999"),
        (binary(CLEAN, header=b"999999999999 2\n"), "promises 999,999,999,999 rows"),
        (binary(CLEAN, header=b"2 999999999999\n"), "cannot hold"),
        (binary(CLEAN)[:-4], "cut off in row 2 of 2"),
        (binary({"a": [1, 2], "b": [np.nan, 0]}), r"row 2 \('b'\) holds NaN"),
        (as_npy(np.ones((9, 9)))[:-1], "cut off"),
        (as_npy(np.array([[None]])), "matrix of numbers"),
        (zipped({"a": "x 1 2", "b": "x 1 2"}), "holds 2 files"),
        (zipped({"a": "x 1 2"})[:-9], "cut off"),
        ("just some words\nin a corpus\n", "wv train"),
        ("the\t9\ncat\t2\n", "not vectors"),
    ],
    ids=range(18),
)
def test_errors_name_the_place_and_cause(write, data, message):
    with pytest.raises(WvError, match=message):
        load_vectors(write(data))


@pytest.mark.parametrize(
    ("to", "key"),
    [
        ("word2vec", "a b"),
        ("word2vec-bin", ""),
        ("glove", "a\n"),
        ("tsv", "\t"),
        ("fasttext", "\0"),
    ],
)
def test_a_key_that_a_format_cannot_hold(tmp_path, to, key):
    with pytest.raises(WvError, match="cannot be stored"):
        save(make_vectors({key: [1, 2]}), tmp_path / "v", to)
    assert not list(tmp_path.iterdir())


def fnv(text):
    value = 2166136261
    for byte in np.frombuffer(text.encode(), np.int8).tolist():
        value = (value ^ byte) * 16777619 % 2**32
    return value


@given(st.text("aé中😀", max_size=7), st.integers(1, 3), st.integers(3, 6))
def test_ngrams_are_fasttexts(word, shortest, longest):
    assert [fnv(text) for text in ("<th", "<é>", "中文>")] == [1619151151, 1002806231, 2151876513]
    wrapped = f"<{word}>"
    ngrams = [
        wrapped[i : i + n]
        for n in range(shortest, longest + 1)
        for i in range(len(wrapped) - n + 1)
    ]
    buckets = [fnv(ngram) % 97 for ngram in ngrams if ngram not in ("<", ">")]
    sums, counts = ngram_sums(
        Subwords(shortest, longest, np.eye(97, dtype=np.float32), 97), [word.encode()]
    )
    assert np.array_equal(sums[0], np.bincount(buckets, minlength=97))
    assert counts[0] == len(buckets)


def fasttext_file(is_quantised=False):
    """One word, whose only n-gram of length 3 falls in the only bucket."""
    return b"".join(
        [
            struct.pack("<14id", 793712314, 12, 2, 5, 5, 1, 5, 1, 2, 2, 1, 3, 3, 100, 1e-4),
            struct.pack("<3i2q", 1, 1, 0, 7, -1) + b"a\0" + struct.pack("<qb", 7, 0),
            struct.pack("<?2q4f", is_quantised, 2, 2, 1, 2, 3, 6),
            struct.pack("<?2q2f", False, 1, 2, 8, 9),
        ]
    )


@pytest.mark.parametrize("through", [None, "wv", "fasttext"])
def test_fasttext_composes_known_and_unseen_words(write, tmp_path, through):
    vectors = load_vectors(write(fasttext_file()))
    if through:
        vectors = load_vectors(save(vectors, tmp_path / "copy", through))
    assert [look_up(vectors, word).row.tolist() for word in ("a", "unseen")] == [[2, 4], [3, 6]]
    assert (vectors.contexts().rows().tolist(), vectors.words.counts.tolist()) == ([[8, 9]], [7])


def test_a_quantised_classifier_is_refused_by_name(write):
    with pytest.raises(WvError, match=r"\.ftz"):
        load_vectors(write(fasttext_file(is_quantised=True)))


@settings(max_examples=500)
@given(st.sampled_from([*KEYED[1:], "npy", "zip"]), st.floats(0, 0.999), st.integers(0, 255))
def test_a_damaged_file_gives_finite_vectors_or_a_clear_error(write, tmp_path, to, place, change):
    data = {"zip": zipped({"v": binary(CLEAN)}), "fasttext": fasttext_file()}.get(to)
    data = bytearray(data or Path(save(make_vectors(ROYALS), tmp_path / "v", to)).read_bytes())
    at = int(place * len(data))
    data[at] ^= change
    try:
        vectors = load_vectors(write(bytes(data if change else data[:at]), f"{to}{at}-{change}"))
    except WvError:
        return
    assert np.isfinite(vectors.rows()).all()
