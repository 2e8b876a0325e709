"""Real teachers, and wv's folders in Model2Vec and sentence-transformers. One model is fetched."""

import json
import os
import signal
import subprocess
import time
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import torch
from model2vec import StaticModel
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling, StaticEmbedding, Transformer
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel, BertTokenizer

import wordvec_cli as api
from tests.distillation.made_up import SPECS, TOPIC_WORDS, TinyTeacher, agreement, bert, token_rows
from tests.support import WV, topic_text
from wordvec_cli.core.vectors import unit
from wordvec_cli.distillation import teacher as teachers
from wordvec_cli.text.tokenizers.model_pieces import ModelTokenizer

MINI = "sentence-transformers/all-MiniLM-L6-v2"
LINES = ["The kings, walking.", "", "zoo cat", "é woman  cat\t中", "a man " * 400 + "queen " * 99]


def tiny_model(folder, pooling="mean", **settings):
    vocab = bert(words=TOPIC_WORDS)["model"]["vocab"]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(vocab) + 1, num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    BertTokenizer(vocab).save_pretrained(folder)
    modules = [Transformer(str(folder)), Pooling(32, pooling, include_prompt=False)]
    (model := SentenceTransformer(modules=modules, device="cpu", **settings)).save(str(folder))
    return model


@pytest.mark.parametrize("pooling", ["mean", "cls", "lasttoken"])
@pytest.mark.parametrize("prompt", [None, "own", "given"])
def test_the_teacher_keeps_its_pooling_and_prompt(tmp_path, monkeypatch, pooling, prompt):
    monkeypatch.setattr(teachers, "_LEAST_AGREEMENT", 2)
    own = {"prompts": {"a": "the king, "}, "default_prompt_name": "a"} if prompt else {}
    model, given = tiny_model(tmp_path, pooling, **own), "cat. " if prompt == "given" else None
    with teachers.open_teacher(str(tmp_path), given) as teacher:
        ids = ModelTokenizer(tokenizer_json=teacher.tokenizer_json).model.cut("walking man").ids
        found = teacher.answer(ids[None])
    assert np.allclose(found, model.encode(["walking man"], prompt=given), atol=1e-5)


def test_a_killed_run_carries_on_to_the_same_bytes(wv, write):
    model, text = tiny_model("teacher"), write(topic_text(4, 25, 20_000))
    command = "distill", "teacher", text, "--checkpoint", "saved", "--prompt", "cat "
    whole = wv(*command, "--threads", 1).data
    process = subprocess.Popen([WV, *command, "-o", "v.wv"], stderr=subprocess.DEVNULL)
    while process.poll() is None and len(list(Path("saved").glob("*.answers"))) < 3:
        time.sleep(0.01)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert "kept from an earlier run" in wv(*command, "--threads", 3, "-o", "v.wv").messages
    assert Path("v.wv").read_bytes() == whole
    unseen = topic_text(4, 25, 100, seed=1).splitlines()
    wanted = unit(model.encode(unseen, prompt="cat "))
    assert agreement(api.embed("v.wv", unseen), wanted) > 0.7


@pytest.mark.parametrize("file", ["config.json", "modules.json"])
def test_a_models_code_never_runs(wv, file):
    tiny_model("teacher")
    Path("teacher/own.py").write_text("open('ran', 'w')\nclass Own: pass\n")
    content = json.loads(Path("teacher", file).read_text())
    if file == "modules.json":
        content[0]["type"] = "own.Own"
    else:
        content |= {
            "model_type": "own",
            "auto_map": {"AutoConfig": "own.Own", "AutoModel": "own.Own"},
        }
    Path("teacher", file).write_text(json.dumps(content))
    assert "its own code" in wv.error("distill", "teacher", "--checkpoint", "saved", "-o", "v.wv")
    assert not os.path.exists("ran")


def both_libraries(folder, lines):
    yield StaticModel.from_pretrained(folder).encode(lines)
    yield SentenceTransformer(folder, device="cpu").encode(lines)


@pytest.mark.parametrize("name", [*SPECS, "targets"])
def test_both_libraries_load_what_wv_writes(wv, monkeypatch, name):
    if name == "targets":
        vectors = api.distill(text=LINES, targets=token_rows(SPECS["bert"])[: len(LINES)])
    else:
        monkeypatch.setattr(
            teachers, "open_teacher", lambda *_: nullcontext(TinyTeacher(SPECS[name]))
        )
        vectors = api.distill(".", checkpoint="saved")
    vectors.save("folder", to="model2vec")
    for rows in both_libraries("folder", LINES):
        assert np.allclose(rows, vectors.embed(LINES), atol=1e-4)


@pytest.mark.parametrize("name", SPECS)
def test_wv_opens_what_both_libraries_write(wv, name):
    tokenizer, rows = Tokenizer.from_str(json.dumps(SPECS[name])), token_rows(SPECS[name])
    weights, lines = np.linspace(0.1, 1, len(rows), dtype="f4"), ["the kings", "a  woman walking"]
    theirs = StaticModel(rows, tokenizer, normalize=True, weights=weights)
    theirs.save_pretrained("first")
    assert np.allclose(api.embed("first", lines), theirs.encode(lines), atol=1e-5)
    other = SentenceTransformer(modules=[StaticEmbedding(tokenizer, rows)], device="cpu")
    other.save("second")
    lines = ["a kings", "a  cat"]
    assert np.allclose(api.embed("second", lines), other.encode(lines), atol=1e-5)
    assert "static model" in wv.error("distill", "second", "--checkpoint", "saved", "-o", "v.wv")


def test_the_real_teacher(wv):
    messages = wv.process("distill", MINI, "--checkpoint", "saved", "-o", "mini.wv").messages
    assert all(line.startswith("wv: ") for line in messages.splitlines())
    assert "tokyo" in dict(api.analogy("mini.wv", "Paris", "France", "Japan"))
    lines = ["How do I reset my password?", "I forgot my login", "The soup needs more salt"]
    first, near, far = api.embed("mini.wv", lines)
    assert first @ near > first @ far + 0.05
    wv("convert", "mini.wv", "--to", "model2vec", "-o", "folder")
    for rows in both_libraries("folder", LINES + lines):
        assert np.allclose(rows, api.embed("mini.wv", LINES + lines), atol=1e-4)
    assert api.load(MINI).neighbors("king")[0].word == "kings"
