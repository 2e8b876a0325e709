from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from tests.support import FIXTURES, ROYALS, make_vectors, random_vectors, save
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.queries.lookup import look_up
from wordvec_cli.text.tokenizers.words import WordTokenizer


@pytest.fixture(autouse=True)
def royals(wv):
    matrix = make_vectors(ROYALS).rows()
    save(make_vectors(ROYALS, context_matrix=-matrix, space="royal"), "v.wv")


@pytest.mark.parametrize("to", ["word2vec", "word2vec-bin", "glove", "fasttext", "tsv"])
def test_a_query_takes_any_format_through_a_compressed_pipe(wv, to):
    script = f"wv convert v.wv --to {to} | gzip | wv analogy -e - king man woman -k 1"
    assert wv.shell(script).text == "queen\t1.000000\n"


def test_npy_and_its_labels(wv, write):
    wv("convert", "v.wv", "-o", "v.npy", "--save-labels", "words")
    assert np.array_equal(np.load("v.npy"), make_vectors(ROYALS).rows())
    assert wv("similarity", "-e", "v.npy", "--labels", "words", "king", "man").text == "0.500000\n"
    assert (
        wv("eval", "v.npy", write("man king woman queen\n"), "--labels", "words").rows[0][1]
        == "1.000000"
    )
    assert "--save-labels" in wv.error("convert", "v.wv", "--labels", "words", status=2)


def test_the_projector_gets_two_files(wv):
    wv("convert", "v.wv", "--to", "projector", "-o", "p.tsv")
    assert np.loadtxt("p.tsv").shape == (8, 4)
    assert Path("p.labels.tsv").read_text().splitlines() == list(ROYALS)


def test_top_and_words_keep_the_space_and_the_contexts(wv, write):
    wv("convert", "v.wv", "--words", write("man\nqueen\napple\n"), "--top", 2, "-o", "few.wv")
    few = load_vectors("few.wv")
    assert (list(few.words), few.space) == (["man", "queen"], "royal")
    assert (
        few.rows().tolist() == (-few.contexts().rows()).tolist() == [ROYALS["man"], ROYALS["queen"]]
    )
    assert few.provenance[-1]["options"]["top"] == 2


@pytest.mark.parametrize(("dtype", "error"), [("float16", 2e-3), ("int8", 2e-2)])
def test_smaller_numbers_work_everywhere(wv, dtype, error):
    vectors = random_vectors(300, 64)
    save(vectors, "big.wv")
    wv("convert", "big.wv", "--dtype", dtype, "-o", "small.wv")
    assert load_file("small.wv")["vectors"].dtype == dtype
    assert np.abs(load_vectors("small.wv").rows() - vectors.rows()).max() < error
    exact, rounded = (
        wv("neighbors", "-e", name, "w0", "-k", 1).rows[0] for name in ("big.wv", "small.wv")
    )
    assert (rounded[0], float(rounded[1])) == (exact[0], pytest.approx(float(exact[1]), abs=0.01))
    assert "cannot store" in wv.error(
        "convert", "big.wv", "--dtype", dtype, "--to", "glove", status=2
    )


def test_float16_refuses_what_it_would_turn_into_infinity(wv):
    assert "too large" in wv.error("convert", "--dtype", "float16", stdin="a 1e6 1\n")


def test_version_1_with_int8_and_subwords_opens_whole():
    vectors = load_vectors(FIXTURES / "vectors-1-int8-subwords.wv", verify=True)
    assert [look_up(vectors, word).row.tolist() for word in ("a", "unseen")] == [[254, 2], [3, 6]]
    assert vectors.contexts().rows().tolist() == [[0, 127]]


def test_info_knows_other_files(wv):
    assert wv("info", "--json", stdin="a 1 2\n").json == dict(
        kind="vectors", format="text", words=1, dim=2, dtype="float32"
    )
    assert wv("info", "--json", stdin="a\t5\nb\t2\n").json["tokens"] == 7
    assert "not vectors" in wv.error("info", stdin="plain old text\n")


def test_embed_keeps_a_row_for_each_line(wv):
    result = wv("embed", "-e", "v.wv", stdin="king Queen dragon\n\ndragon\nman\n")
    assert np.array(result.rows, float).tolist() == [[1, 0, 0, 0], [0] * 4, [0] * 4, ROYALS["man"]]
    assert "60.0% of 5 tokens are known; 2 of 4 lines" in result.messages
    assert "none of its words" in wv.error("embed", "-e", "v.wv", stdin="dragon\n")


def test_sif_weighs_by_frequency(wv):
    wv("embed", "-e", "v.wv", "--weighting", "sif", "-o", "e.npy", stdin="king apple\n")
    king, apple = (1e-3 / (1e-3 + count / 36) for count in (8, 3))
    wanted = (king * np.array(ROYALS["king"]) + apple * np.array(ROYALS["apple"])) / 2
    assert np.load("e.npy")[0] == pytest.approx(wanted)


def test_embed_labels_documents_and_applies_the_vectors_tokeniser(wv):
    save(make_vectors(ROYALS, tokenizer=WordTokenizer(), space="royal"), "t.wv")
    options = ("embed", "-e", "t.wv", "--column", "text", "--id-column", "id")
    table = "id,text\nd1,The King!\nd2,A woman.\n"
    assert wv(*options, stdin=table).rows[0] == ["d1", "1.0", "1.0", "0.0", "0.0"]
    wv(*options, "--to", "wv", "-o", "docs", stdin=table)
    assert (list(load_vectors("docs").words), load_vectors("docs").space) == (["d1", "d2"], "royal")
    assert wv("embed", "-e", "v.wv", "--tokenize", stdin="King!").rows == [
        ["1.0", "1.0", "0.0", "0.0"]
    ]


def test_version_1_with_trained_ngrams_opens_whole():
    vectors = load_vectors(FIXTURES / "vectors-1-ngrams.wv", verify=True)
    assert look_up(vectors, "talked").row.tolist() == pytest.approx([-0.98111326, -1.3734798])
