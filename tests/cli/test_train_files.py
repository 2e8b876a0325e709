"""What `train` does with its output, its log and its checkpoint."""

import os
import stat
from functools import partial
from pathlib import Path

import pytest

from tests.support import FOUR_SENTENCES
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.training.checkpoints import Checkpoints


@pytest.fixture
def train(wv, write):
    text = write(FOUR_SENTENCES * 30)
    return partial(wv, "train", text, "--dim", 8, "--epochs", 2)


def test_the_model_is_on_disk_before_its_checkpoint_is_cleared(train, monkeypatch):
    events, clear = [], Checkpoints.clear
    monkeypatch.setattr(os, "fsync", lambda file: events.append(os.fstat(file)[stat.ST_INO]))
    monkeypatch.setattr(Checkpoints, "clear", lambda self: (events.append("clear"), clear(self)))
    train("--checkpoint", "saves", "-o", "v.wv")
    assert events[-3:] == [os.stat("v.wv").st_ino, os.stat(".").st_ino, "clear"]


@pytest.mark.parametrize("output", ["saves", "saves/checkpoint"])
def test_the_checkpoint_cannot_take_the_place_of_the_model(train, output):
    assert "same place" in train("--checkpoint", "saves", "-o", output, status=2).messages


def test_a_log_that_cannot_be_written_does_not_cost_the_model(train):
    result = train("--log", "/dev/full", "-o", "v.wv")
    assert load_vectors("v.wv", verify=True).dim == 8
    assert "going on without the log" in result.messages


def test_the_log_is_written_before_the_model_and_outlives_it(train, monkeypatch):
    monkeypatch.setattr("wordvec_cli.formats.own.files.write_wv", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train("--log", "log.jsonl", "-o", "v.wv")
    assert Path("log.jsonl").read_text().count("\n") == 2
