"""Models' folders in and out, and vectors with weights under the other commands."""

import json
import os
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import load_file

import wordvec_cli as api
from tests.distillation.made_up import SPECS, model_folder, token_rows, tokenizer_of
from tests.support import FIXTURES, ROYALS, make_vectors, save
from wordvec_cli.streams.hub import is_hub_name

BERT = SPECS["bert"]
IDS, ROWS = BERT["model"]["vocab"], token_rows(BERT)
WEIGHTS = np.linspace(0.1, 2, len(ROWS), dtype="f4")
LINES = ["The kings, walking.", "", "zoo", "é woman  cat"]


def reference(spec, rows, lines=LINES, normalizes=True):
    cut = [tokenizer_of(spec).model.cut(line).ids for line in lines]
    means = np.array([rows[ids].sum(axis=0) / max(1, len(ids)) for ids in cut])
    lengths = np.linalg.norm(means, axis=1, keepdims=True)
    return means / np.where(lengths > 0, lengths, 1) if normalizes else means


@pytest.fixture
def static(wv):
    tensors = {"embeddings": ROWS, "weights": WEIGHTS}
    return model_folder("static", BERT, tensors, config={"normalize": True})


@pytest.mark.parametrize("name", SPECS)
@pytest.mark.parametrize("normalizes", [False, True])
def test_a_line_is_the_weighted_mean_of_its_tokens(wv, name, normalizes):
    spec, random = SPECS[name], np.random.default_rng(0)
    size = len(token_rows(spec))
    mapping, weights = random.integers(9, size=size), random.random(size, "f4")
    tensors = {"embeddings": ROWS[:9], "mapping": mapping, "weights": weights}
    folder = model_folder("m", spec, tensors, config={"normalize": normalizes})
    wanted = reference(spec, ROWS[mapping] * weights[:, None], normalizes=normalizes)
    wv("convert", folder, "-o", "m.wv")
    wv("convert", "m.wv", "--to", "model2vec", "-o", "again")
    for source in (folder, "m.wv", "again"):
        assert np.allclose(api.embed(source, LINES), wanted, atol=1e-6)


def test_sentence_transformers_keeps_its_table_in_a_subfolder(wv):
    model_folder("m/0_Static", BERT, {"embedding.weight": ROWS})
    modules = [{"path": "0_Static", "type": "a.StaticEmbedding"}, {"type": "a.Normalize"}]
    Path("m/modules.json").write_text(json.dumps(modules))
    assert np.allclose(api.embed("m", LINES), reference(BERT, ROWS), atol=1e-6)
    Path("m/modules.json").write_text('[{"path": "../m/0_Static"}]')
    assert "outside its folder" in wv.error("info", "m")


@pytest.mark.parametrize("is_sharded", [False, True])
def test_a_transformer_gives_its_input_embeddings(wv, is_sharded):
    key = "bert.embeddings.word_embeddings.weight"
    tensors = {"a.position_embeddings.weight": ROWS[:3], key: np.vstack([ROWS, ROWS[:5]])}
    model_folder("m", BERT, tensors)
    assert api.load("m/model.safetensors").dim == 6
    if is_sharded:
        os.rename("m/model.safetensors", "m/2.safetensors")
        index = {"weight_map": {"other": "absent.safetensors", key: "2.safetensors"}}
        Path("m/model.safetensors.index.json").write_text(json.dumps(index))
    vectors = api.load("m")
    assert np.array_equal(vectors.rows(), ROWS)
    assert np.array_equal(vectors["King"], ROWS[IDS["king"]])


@pytest.mark.parametrize(
    ("tensors", "cause"),
    [
        ({"embeddings": ROWS[:-1]}, "more tokens than"),
        ({"embeddings": ROWS, "mapping": np.full(len(ROWS), len(ROWS))}, "mapping"),
        ({"embeddings": ROWS, "weights": WEIGHTS[1:]}, "weights"),
        ({"embeddings": ROWS * np.nan}, "NaN"),
    ],
)
def test_a_folder_whose_parts_disagree(wv, tensors, cause):
    assert cause in wv.error("info", model_folder("m", BERT, tensors))
    os.remove("m/tokenizer.json")
    assert "holds no tokenizer.json" in wv.error("info", "m")


def test_a_name_is_fetched_and_a_mistyped_file_is_not(wv, static, monkeypatch):
    def offline(*_, **__):
        raise OSError("no network")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    monkeypatch.setattr(huggingface_hub, "list_repo_files", lambda _: os.listdir(static))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda _, name: f"{static}/{name}")
    assert (
        wv("neighbors", "-e", "me/model-v1.5", "cat").data
        == wv("neighbors", "-e", static, "cat").data
    )
    monkeypatch.setattr(huggingface_hub, "list_repo_files", offline)
    assert "no such file or folder" in wv.error("info", "me/model")
    assert not any(map(is_hub_name, ["out/a.wv", "static/other", "a/b/c", "./a", "/a", "model"]))


def test_queries_take_and_give_whole_words(wv, static):
    answers = wv.process("neighbors", "-e", static, "Kings", "-k", 99).firsts
    assert "queen" in answers
    assert not [word for word in answers if word.startswith("##")]
    pieces = [IDS["king"], IDS["##s"]]
    assert np.allclose(api.vector(static, "kings"), WEIGHTS[pieces] @ ROWS[pieces] / 2)
    (answer,) = api.analogy(static, "king", "man", "woman", k=1)
    assert api.evaluate(static, [("man", "king", "woman", answer.word)])[0].score == 1


def test_the_weights_pass_through_other_commands(wv, static):
    wanted = reference(BERT, ROWS * WEIGHTS[:, None])
    words = ["cat", "woman", "e"]
    assert np.allclose(api.convert(static, words=words).embed(LINES[3:]), wanted[3:], atol=1e-6)
    assert np.allclose(api.convert(static, dtype="int8").embed(LINES), wanted, atol=0.02)
    reduced = api.reduce(static, dim=3)
    wanted = reference(BERT, reduced.rows() * WEIGHTS[:, None])
    assert np.allclose(reduced.embed(LINES), wanted, atol=1e-6)
    mapped = api.apply(api.align(static, static, identical=True, method="vecmap"), static)
    lengths = WEIGHTS * np.linalg.norm(ROWS, axis=1)
    wanted = reference(BERT, mapped.rows() * lengths[:, None])
    assert np.allclose(mapped.embed(LINES), wanted, atol=1e-5)
    assert "lacks the tokeniser, the weights" in wv("convert", static, "-o", "a.vec").messages
    assert "own weights" in wv.error("embed", "-e", static, "--weighting", "sif", status=2)


def test_a_classifier_learns_unseen_words_from_them(wv):
    rows = ROWS.copy()
    rows[IDS["queen"]], rows[IDS["woman"]] = rows[IDS["king"]], rows[IDS["cat"]]
    folder = model_folder("m", BERT, {"embeddings": rows})
    classifier = api.train_classifier(["king", "cat"] * 5, ["a", "b"] * 5, vectors=folder)
    assert [one["labels"] for one in classifier.classify(["queen", "woman"])] == [["a"], ["b"]]


def test_lines_that_span_blocks_on_any_threads(wv, static, write, monkeypatch):
    lines = ["cat", " ".join(["the kings"] * 300 + ["é woman"] * 99), "", *LINES * 20]
    path = write("\n".join(lines))
    monkeypatch.setattr("wordvec_cli.streams.text.BLOCK_BYTES", 64)
    for threads in (1, 3):
        wv("embed", "-e", static, path, "-o", f"{threads}.npy", "--threads", threads)
    assert np.allclose(np.load("1.npy"), reference(BERT, ROWS * WEIGHTS[:, None], lines), atol=1e-5)
    assert np.array_equal(np.load("3.npy"), np.load("1.npy"))
    assert np.array_equal(api.embed(static, path), np.load("1.npy"))


def test_word_vectors_go_out_with_a_tokeniser_of_whole_words(wv):
    wv.process("convert", save(make_vectors(ROYALS), "v.wv"), "--to", "model2vec", "-o", "m")
    lines = ["king Paris", "man other woman"]
    assert np.allclose(api.embed("m", lines), api.embed("v.wv", lines))
    stemmed = api.train(["cats walk"] * 9, tokenize=True, stem="english", dim=4)
    with pytest.raises(api.WvError, match="plain --tokenize"):
        stemmed.save("stemmed", to="model2vec")
    assert not os.path.exists("stemmed")


def test_where_a_folder_may_go(wv, static):
    asked = "convert", static, "--to", "model2vec"
    assert "name it with -o" in wv.error(*asked, status=2)
    assert "also an input" in wv.error(*asked, "-o", f"./{static}/", status=2)
    assert "cannot be written" in wv.error(*asked, "-o", f"{static}/config.json/x")
    for dtype in ("float32", "float16"):
        wv(*asked, "-o", "out", "--dtype", dtype)
        assert load_file("out/model.safetensors")["embeddings"].dtype == dtype
    assert len(os.listdir("out")) == 4


def test_version_4_opens():
    path = FIXTURES / "vectors-4-distilled.wv"
    assert api.info(path, verify=True)["version"] == 4
    assert np.allclose(api.embed(path, LINES), reference(BERT, ROWS * WEIGHTS[:, None]), atol=1e-6)
