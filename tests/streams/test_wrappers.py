"""Compression and zip archives, and the files that are named instead of read."""

import bz2
import gzip
import io
import lzma
import os
import pickle
import struct
import tarfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from tests.support import ROYALS, make_vectors, save, zipped
from wordvec_cli.cluster.parts import parts_of
from wordvec_cli.errors import WvError
from wordvec_cli.streams import compression
from wordvec_cli.streams.inputs import open_input
from wordvec_cli.text.source import TextSource


def zstd(data):
    with xopen(packed := io.BytesIO(), "wb", format="zst", threads=0) as stream:
        stream.write(data)
    return packed.getvalue()


def skippable(size):
    return struct.pack("<2I", 0x184D2A5A, size) + b"\xee" * size


COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}
KINDS = st.sampled_from(list(COMPRESSORS))
PARTS = st.lists(st.text("ab \n", min_size=1, max_size=300).map(str.encode), min_size=1, max_size=4)


def unpacked(path):
    with open_input(path) as source:
        return bytes(source.whole())


@given(KINDS, PARTS, st.integers(0, 3), st.sampled_from(["a", "a.gz", "a.xz"]), st.integers(1, 99))
def test_streams_and_padding_read_as_one(write, monkeypatch, kind, parts, padding, name, size):
    monkeypatch.setattr(compression, "_PIECE_BYTES", size)
    streams = list(map(COMPRESSORS[kind], parts))
    if kind == "zst":
        data = b"".join(skippable(4) * padding + stream for stream in streams)
    else:
        data = b"".join(stream + bytes(4 * padding) for stream in streams)
    assert unpacked(write(data, name)) == b"".join(parts)


@given(KINDS, PARTS, st.floats(0, 0.999), st.sampled_from(["cut", "first byte", "garbage"]))
@settings(max_examples=200)
def test_a_damaged_later_stream_is_an_error(write, kind, parts, place, damage):
    last = COMPRESSORS[kind](b"the end\n" * 9)
    broken = {
        "cut": last[: 1 + int(place * (len(last) - 1))],
        "first byte": b"?" + last[1:],
        "garbage": last + b"trailing words"[: 1 + int(place * 14)],
    }[damage]
    with pytest.raises(WvError, match="truncated or corrupt"):
        unpacked(write(b"".join(map(COMPRESSORS[kind], parts)) + broken))


@pytest.mark.parametrize("name", ["a", "a.gz", "a.bz2", "a.zst"])
def test_plain_text_stays_plain_whatever_it_spells(write, name):
    assert unpacked(write("BZh9 PK ustar\n", name)) == b"BZh9 PK ustar\n"


def test_wrappers_nest_on_a_pipe_but_not_for_ever(wv):
    data = bz2.compress(zipped({"LICENSE.txt": "no", "x/text.gz": gzip.compress(b"b a b\n")}))
    assert wv("vocab", stdin=data).text == "b\t2\na\t1\n"
    for _ in range(8):
        data = gzip.compress(data)
    assert "8 deep" in wv.error("vocab", stdin=data)


TEXTS = {"b.txt": "two\n", "a/z.gz": gzip.compress(b"one\nmore"), "a.txt": "", "README": "read"}
HIDDEN = {".DS_Store": b"\0", "__MACOSX/._b.txt": b"\0", "a/.git/x": b"\0", "empty/": ""}


def test_a_zip_reads_as_its_folder_does(wv, write):
    for name, text in TEXTS.items():
        write(text, f"texts/{name}")
    write(zipped(TEXTS | HIDDEN), "outer/texts.zip")
    wanted = "read\none more\n\ntwo\n"
    for path in ("texts", "outer/texts.zip", "outer"):
        assert wv("tokenize", "--per-file", path).text == wanted
    wv("train", "texts", "--min-count", 1, "--model", "lsa", "--dim", 1, "-o", "a.wv")
    wv("train", "outer", "--min-count", 1, "--model", "lsa", "--dim", 1, "-o", "b.wv")
    assert Path("a.wv").read_bytes() == Path("b.wv").read_bytes()


def test_each_member_has_its_own_header_and_name(wv, write):
    write(zipped({"1.csv": "id,text\n1,king\n2,man\n", "2.csv": "text,id\nqueen,3\n"}), "t.zip")
    assert wv("tokenize", "t.zip", "--column", "text").text == "king\nman\nqueen\n"
    vectors = save(make_vectors(ROYALS), "v.wv")
    named = wv("embed", "t.zip", "-e", vectors, "--per-file", "--tokenize")
    assert named.firsts == ["t.zip/1.csv", "t.zip/2.csv"]
    write(zipped({"a": "fine", "b": b"\n\xff"}), "bad.zip")
    assert "bad.zip/b, line 2" in wv.error("vocab", "bad.zip")


def test_a_zip_is_guarded_as_any_input_is(wv, write):
    data = zipped({"a": "one", "b": "two"})
    assert "also an input" in wv.error("vocab", write(data, "t"), "-o", "t", status=2)
    assert "read by its path" in wv.error("vocab", stdin=data)
    assert "holds no files" in wv.error("vocab", write(zipped({})))
    assert "cut off" in wv.error("vocab", write(data[:-9]))


def test_a_zip_that_was_replaced_is_read_anew(wv, write):
    for second in ("two", "three"):
        assert wv("tokenize", write(zipped({"a": "one", "b": second}))).firsts == ["one", second]


def test_workers_get_the_members_of_a_zip(write):
    path = write(zipped({"a": "x\n" * 50, "b": "y\n" * 50}), "t.zip")
    parts = pickle.loads(pickle.dumps(parts_of(TextSource([path]), part_bytes=30)))
    found = [b"".join(block.data for block in part.source().blocks()) for part in parts]
    assert found == [b"x\n" * 50, b"y\n" * 50]


def tarred():
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:bz2") as archive:
        archive.addfile(tarfile.TarInfo("text"))
    return data.getvalue()


class Trap:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


NAMED = {
    **{f"pickle {n}": (pickle.dumps({"a": Trap()}, n), "Python pickle") for n in (0, 2, 4, 5)},
    "packed pickle": (gzip.compress(pickle.dumps([Trap()])), "save_word2vec_format"),
    "tar": (tarred(), "tar -xf 'data'"),
    "xlsx": (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "read_excel('data')"),
    "docx": (zipped({"_rels/a": "", "word/document.xml": ""}), "Word document"),
    "hdf5": (b"\x89HDF\r\n\x1a\n" + bytes(40), "HDF5"),
    "sqlite": (b"SQLite format 3\0" + bytes(40), "SQLite"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n", "pdftotext"),
    "glove": (np.random.default_rng(0).normal(size=24).tobytes(), "--from glove-bin"),
}


@pytest.mark.parametrize("command", ["info", "vocab", "train"])
@pytest.mark.parametrize("kind", NAMED)
def test_a_file_that_is_not_read_is_named(wv, write, command, kind):
    write(NAMED[kind][0], "data")
    assert NAMED[kind][1] in wv.error(command, "data")
    assert not Path("unpickled").exists()


@pytest.mark.parametrize(
    ("to", "called"),
    [
        ("wv", "safetensors"),
        ("npy", "NumPy"),
        ("fasttext", "fastText"),
        ("word2vec-bin", "word2vec"),
    ],
)
def test_vectors_are_named_when_given_as_a_text(wv, to, called):
    assert called in wv.error("vocab", save(make_vectors(ROYALS), "data", to))


@pytest.mark.parametrize("word", [0x0280, 0x0480, 0x8B1F])
def test_a_first_number_that_looks_like_a_signature_is_data(write, word):
    data = struct.pack("<2id", word, 1, 1.0)
    assert unpacked(write(data)) == data
