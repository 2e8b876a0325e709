import struct
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from safetensors import safe_open

import wordvec_cli
from tests.support import FIXTURES, FOUR_SENTENCES, cells_of, load_matrix
from wordvec_cli.formats.container import read_container, write_container
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.streams.inputs import open_input
from wordvec_cli.streams.outputs import open_output

TEXT = FOUR_SENTENCES * 5


def counted(wv, *options, text="a b c\n"):
    wv("cooc", "--min-count", 1, *options, "-o", "m.cooc", stdin=text)
    return cells_of(load_matrix("m.cooc"))


def test_window_options(wv):
    assert counted(wv, "--direction", "right") == {("a", "b"): 1, ("a", "c"): 0.5, ("b", "c"): 1}
    assert counted(wv, "--direction", "left", "--window", 1) == {("b", "a"): 1, ("c", "b"): 1}
    assert counted(wv, "--weighting", "flat")["c", "a"] == 1
    assert "does not apply" in wv.error("cooc", "--documents", "--window", 2, status=2)


def test_pairs_count_as_their_windows_do(wv):
    listed = counted(wv, "--pairs", text=wv("pairs", "--window", 2, stdin=TEXT).text)
    assert listed == counted(wv, "--window", 2, "--weighting", "flat", text=TEXT)


def test_documents_take_labels_from_a_column_or_from_file_names(wv, write):
    options = ("--documents", "--column", "text", "--id-column", "id")
    assert counted(wv, *options, text="id,text\nx 1,a a\ny,b\n") == {("a", "x 1"): 2, ("b", "y"): 1}
    assert "ids must differ" in wv.error(
        "cooc", "--min-count", 1, *options, stdin="id,text\nx,a\nx,b\n"
    )
    write("a\na\n", "docs/one")
    assert counted(wv, "--documents", "--per-file", "docs") == {("a", "docs/one"): 2}


def test_memory_and_threads_change_no_byte(wv, topics):
    small = wv.shell(f"ulimit -n 64; wv cooc {topics} --memory 100K --threads 3").data
    assert small == wv("cooc", topics, "--threads", 1).data
    assert "--memory" in wv.error("cooc", "--memory", "lots", status=2)


def test_merge_sums_vocabularies_and_prunes_afterwards(wv, write):
    shards = write("a\t2\nb\t1\n", "1"), write("c\t3\nb\t3\n", "2")
    assert wv("merge", *shards).text == "b\t4\nc\t3\na\t2\n"
    assert wv("merge", *shards, "--min-count", 3).firsts == ["b", "c"]
    assert wv("merge", *shards, "--max-size", 1).firsts == ["b"]
    assert "one kind" in wv.error("merge", shards[0], FIXTURES / "matrix-1.cooc")


@pytest.mark.parametrize(("model", "unit"), [("glove", ""), ("ppmi", ""), ("lsa", "--documents")])
def test_a_model_counts_for_itself_as_cooc_does(wv, write, model, unit):
    write(TEXT, "text")
    train = f"wv train --model {model} --dim 4"
    assert wv.shell(f"wv cooc text {unit} | {train}").data == wv.shell(f"{train} text").data


@pytest.mark.parametrize(
    ("model", "option", "value"),
    [
        ("glove", "--x-max", 100),
        ("glove", "--emit", "word"),
        ("glove", "--weighting", "flat"),
        ("ppmi", "--shift", 2),
        ("ppmi", "--smoothing", 1),
        ("ppmi", "--singular-exponent", 0),
        ("lsa", "--weighting", "tfidf"),
    ],
)
def test_each_option_changes_the_vectors(wv, model, option, value):
    wv("train", "--model", model, "--dim", 3, option, value, "-o", "v.wv", stdin=TEXT)
    plain = wordvec_cli.train(TEXT.splitlines(), wordvec_cli.Settings(model, dim=3))
    assert not np.allclose(load_vectors("v.wv").rows(), plain.rows())


@pytest.mark.parametrize(
    "options",
    [
        "--x-max 9",
        "--model ppmi --epochs 2",
        "--model glove --weighting tfidf",
        "--model lsa --log x",
    ],
)
def test_an_option_of_another_model_is_an_error(wv, options):
    assert "does not apply" in wv.error("train", *options.split(), status=2)


def test_lsa_can_emit_its_documents(wv):
    wv("train", "--model", "lsa", "--emit", "context", "--dim", 3, "-o", "v.wv", stdin=TEXT)
    assert wv("similarity", "-e", "v.wv", 1, 5).text == "1.000000\n"


def test_a_matrix_in_the_wrong_place_says_what_to_do(wv):
    matrix = FIXTURES / "matrix-1.cooc"
    assert "--model glove" in wv.error("train", matrix)
    assert "--window does not apply" in wv.error(
        "train", matrix, "--model", "glove", "--window", 2, status=2
    )
    assert "--documents" in wv.error("train", matrix, "--model", "lsa")
    assert "not vectors" in wv.error("neighbors", "a", "-e", matrix)


@pytest.mark.parametrize("to", ["npz", "mtx", "tsv", "glove"])
def test_matrices_round_trip_and_their_own_tools_read_them(wv, to):
    cells = counted(wv, text=FOUR_SENTENCES)
    matrix = load_matrix("m.cooc")
    wv("convert", "m.cooc", "--to", to, "-o", f"out.{to}", "--save-labels", "labels")
    labels = ["--labels", "labels"] if to in ("mtx", "glove") else []
    wv("convert", *labels, "-o", "back.cooc", stdin=Path(f"out.{to}").read_bytes())
    back = load_matrix("back.cooc")
    assert cells_of(back) == cells
    assert back.contexts is back.words
    assert wv("info", f"out.{to}", *labels, "--json").json["cells"] == len(cells)
    dense = matrix.cells.band(slice(0, 16)).to_scipy(16).toarray()
    if to in ("npz", "mtx"):
        read = scipy.sparse.load_npz if to == "npz" else partial(scipy.io.mmread, spmatrix=False)
        assert np.array_equal(read(f"out.{to}").toarray(), dense)
    elif to == "glove":
        assert Path("out.glove").read_bytes()[:16] == struct.pack("<2id", 1, 1, dense[0, 0])


def test_columns_have_labels_of_their_own(wv):
    cells = counted(wv, "--pairs", text="a x\na y\nb z\n")
    wv("convert", "m.cooc", "-o", "m.mtx", "--save-labels", "r", "--save-context-labels", "c")
    wv("convert", "m.mtx", "--labels", "r", "--context-labels", "c", "-o", "back.cooc")
    assert cells_of(load_matrix("back.cooc")) == cells


MTX = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (struct.pack("<2id", 1, 3, 1), "record 1: context 3 lies outside"),
        (struct.pack("<2id", 1, 2, -1), "holds -1.0"),
        (struct.pack("<2id", 1, 2, 1) + b"\1", "truncated"),
        (MTX + "2 2 1\n1 2 nan\n", "holds nan"),
        (MTX + "2 2 1\n1 3 1\n", "Matrix Market"),
        (MTX + "2 2 99999999999\n1 1 1\n", "promises"),
        (MTX + "2 2000000000 1\n1 1 1\n", "declares"),
        ((FIXTURES / "matrix-1.cooc").read_bytes()[:-50], "truncated"),
    ],
    ids=range(8),
)
def test_bad_matrices(wv, write, data, message):
    labels = [] if data[8:9] == b"{" else ["--labels", write("a\nb\n", "labels")]
    assert message in wv.error("convert", write(data), *labels)


@pytest.mark.parametrize(
    ("tensor", "value", "message"),
    [("indices", 7, "outside"), ("data", -1, "negative"), ("indptr", 9, "order")],
)
def test_a_matrix_is_checked_before_any_kernel_runs(wv, tensor, value, message):
    with open_input(FIXTURES / "matrix-1.cooc") as source, open_output("bad.cooc") as output:
        container = read_container(source)
        tensors = {
            name: array.copy() for name, array in container.tensors.items() if name != "sha256"
        }
        tensors[tensor][1] = value
        write_container(output, "matrix", container.metadata, tensors)
    assert message in wv.error("train", "bad.cooc", "--model", "glove")


def test_version_1_opens_whole(wv):
    path = FIXTURES / "matrix-1.cooc"
    assert cells_of(load_matrix(path)) == {("a", "a"): 1, ("a", "b"): 2, ("b", "a"): 2}
    facts = wv("info", path, "--verify", "--json").json
    assert [facts[name] for name in ("kind", "window", "tokens", "total")] == ["matrix", 2, 3, 5]
    with safe_open(path, "np") as file:
        assert file.get_tensor("indptr").tolist() == [0, 2, 3]
