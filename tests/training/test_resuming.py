import os
import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import FIXTURES, FOUR_SENTENCES, WV, fit, topic_purity, topic_text, train_parts
from wordvec_cli import Settings
from wordvec_cli.api.vectors import wrap
from wordvec_cli.core.matrix import Cells, Matrix
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.tokenizer import NO_TOKENIZER
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.container import read_container
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.formats.own.matrices import write_cooc
from wordvec_cli.streams.inputs import open_input
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.text.lines import source_of_lines
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.tokenizers.words import WordTokenizer
from wordvec_cli.training.checkpoints import Checkpoints, TrainingProgress, recounted_rounds
from wordvec_cli.training.job import TrainingHooks

TEXT = topic_text(6, 40, 3000)


def stopping_after(epochs, folder):
    def stop(epoch):
        if epoch.epoch == epochs:
            raise KeyboardInterrupt

    return TrainingHooks(stop, checkpoints=Checkpoints(folder, every=0))


@pytest.mark.parametrize("is_warm", [False, True])
@pytest.mark.parametrize(
    "options", [{}, {"model": "skipgram"}, {"model": "glove"}, {"preset": "best"}], ids=str
)
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, write, options, is_warm):
    source, settings, logs = (
        TextSource([write(TEXT)]),
        Settings(dim=8, epochs=4, **options),
        ([], []),
    )
    init = train_parts(topic_text(7, 30, 1000).splitlines(), settings) if is_warm else None
    whole = fit(source, settings, 1, TrainingHooks(logs[0].append), init)
    with pytest.raises(KeyboardInterrupt):
        fit(source, settings, 2, stopping_after(2, tmp_path), init)
    rounds = []
    checkpoints = Checkpoints(tmp_path)
    checkpoints.save_if_due = lambda job, state, tally: rounds.append(tally.rounds)
    resumed = fit(source, settings, 3, TrainingHooks(logs[1].append, checkpoints=checkpoints), init)
    assert rounds[0] > 2
    assert np.array_equal(resumed.rows(), whole.rows())
    assert not whole.subwords or np.array_equal(resumed.subwords.matrix, whole.subwords.matrix)
    assert logs[0] == logs[1]


def test_another_runs_checkpoint_is_refused_and_so_is_a_damaged_one(tmp_path, write):
    source, settings, hooks = (
        TextSource([write(TEXT)]),
        Settings(dim=8),
        stopping_after(1, tmp_path),
    )
    with pytest.raises(KeyboardInterrupt):
        fit(source, settings, hooks=hooks)
    with pytest.raises(WvError, match=r"a run with --lr 0\.04;"):
        fit(source, replace(settings, lr=0.01), hooks=hooks)
    with pytest.raises(WvError, match="--model cbow"):
        fit(source, replace(settings, model="glove"), hooks=hooks)
    with pytest.raises(WvError, match="other input"):
        fit(TextSource([write(TEXT + "t0w1 t0w2\n", "other")]), settings, hooks=hooks)
    data = bytearray((tmp_path / "checkpoint").read_bytes())
    data[-100] ^= 1
    (tmp_path / "checkpoint").write_bytes(data)
    with pytest.raises(WvError, match="corrupt"):
        fit(source, settings, hooks=hooks)


def test_kills_at_random_moments_and_a_full_disk_change_no_byte(wv, write):
    command = f"train {write(TEXT)} --dim 600 --epochs 40 -q"
    resumable = f"{command} --checkpoint saves --checkpoint-every 0 -o resumed.wv"
    wv(*command.split(), "-o", "whole.wv")
    random, saved = np.random.default_rng(0), Path("saves/checkpoint")

    def wait_until(condition, process):
        while not condition() and process.poll() is None:
            time.sleep(0.0002)

    for number, stop in enumerate([signal.SIGKILL, signal.SIGINT, signal.SIGKILL]):
        before = saved.stat().st_mtime_ns if number else 0
        process = subprocess.Popen([WV, *resumable.split(), "--threads", str(number + 1)])
        wait_until(lambda old=before: saved.exists() and saved.stat().st_mtime_ns != old, process)
        if number == 2:
            wait_until(lambda: len(os.listdir("saves")) > 1, process)  # In the middle of a save.
        else:
            time.sleep(random.uniform(0, 0.03))
        process.send_signal(stop)
        assert process.wait() != 0
    kept = saved.read_bytes()
    assert "cannot be written" in wv.shell(f"ulimit -f 900; wv {resumable}", status=1).messages
    assert saved.read_bytes() == kept
    assert wv("info", saved, "--json").json["kind"] == "checkpoint"
    wv(*resumable.replace("--checkpoint-every 0", "").split())
    assert Path("resumed.wv").read_bytes() == Path("whole.wv").read_bytes()
    assert not os.listdir("saves")


def resume(fixture, source, settings, folder):
    """The run must start from the fixture's rows, and repeat its epochs in the log."""
    (folder / "checkpoint").write_bytes((FIXTURES / fixture).read_bytes())
    with open_input(FIXTURES / fixture) as file:
        saved = read_container(file)
    log, started, checkpoints = [], {}, Checkpoints(folder)
    load = checkpoints.resume

    def spy(job, state, rounds):
        tally = load(job, state, rounds)
        started.update({name: rows.copy() for name, rows in state.items()})
        return tally

    checkpoints.resume = spy
    fit(source, settings, hooks=TrainingHooks(log.append, checkpoints=checkpoints))
    assert started.keys() == saved.tensors.keys() - {"sha256"}
    assert all(np.array_equal(rows, saved.tensors[name][:, :4]) for name, rows in started.items())
    assert log[0].loss == saved.metadata["losses"][0] / saved.metadata["examples"][0]
    assert [epoch.epoch for epoch in log] == [1, 2, 3]


@pytest.mark.parametrize(
    ("fixture", "options"),
    [
        ("checkpoint-1", dict(model="skipgram")),
        ("checkpoint-1-width-8", dict(preset="best", lr=0.04, negatives=15)),
        ("checkpoint-2", {}),
    ],
)
def test_a_released_checkpoint_is_resumed_on_any_cpu(tmp_path, write, fixture, options):
    settings = Settings(dim=4, epochs=3, min_count=1, **options)
    resume(fixture, TextSource([write(FOUR_SENTENCES)]), settings, tmp_path)


@pytest.mark.parametrize(
    ("rounds", "examples", "wanted"),
    [(3, [25], 3), (11, [92], 8), (18, [100, 50], 12), (36, [100, 99, 101], 24)],
)
def test_a_released_checkpoint_keeps_its_place_among_longer_rounds(rounds, examples, wanted):
    """An epoch had 12 rounds, and now has 8."""
    assert recounted_rounds(TrainingProgress(rounds, [], examples), 8) == wanted


def imported_matrix(path, seed):
    """Its counts depend on the seed, but neither its provenance nor its pattern of cells does."""
    words = Vocabulary.of([b"a", b"b", b"c"], np.array([3, 2, 1]))
    counts = np.roll([1.0, 9, 40, 2, 90, 5], seed)
    cells = Cells(np.array([0, 2, 4, 6]), np.array([1, 2, 0, 2, 0, 1], np.int32), counts, 3)
    with open_output(path, binary=True) as output:
        write_cooc(
            Matrix(words, words, cells, {"unit": "pairs"}, "given", NO_TOKENIZER, [], ""), output
        )
    return api.load_matrix(path)


def test_a_checkpoint_tells_two_matrices_apart(tmp_path):
    first, second = (imported_matrix(tmp_path / f"{seed}.cooc", seed) for seed in (0, 1))
    settings = Settings("glove", dim=4, epochs=3)
    resume("checkpoint-1-glove", first, settings, tmp_path)
    (tmp_path / "checkpoint").unlink()
    with pytest.raises(KeyboardInterrupt):
        fit(first, settings, hooks=stopping_after(1, tmp_path))
    with pytest.raises(WvError, match="other input"):
        fit(second, settings, hooks=stopping_after(1, tmp_path))


def test_a_folder_serves_one_run_at_a_time(tmp_path):
    with Checkpoints(tmp_path), pytest.raises(WvError, match="another run"), Checkpoints(tmp_path):
        pass
    with Checkpoints(tmp_path) as later:
        assert later.path.parent == tmp_path


def test_a_checkpoint_among_the_texts_is_not_read_as_one(tmp_path, write):
    write(FOUR_SENTENCES)
    settings = Settings(dim=4, epochs=3, min_count=1)
    whole = fit(TextSource([tmp_path]), settings)
    with pytest.raises(KeyboardInterrupt):
        fit(TextSource([tmp_path]), settings, hooks=stopping_after(2, tmp_path))
    with open_input(tmp_path / "checkpoint") as file:
        assert read_container(file).tensors["inputs"].shape == (16, 4)
    resumed = api.train(tmp_path, settings, checkpoint=tmp_path)
    assert np.array_equal(resumed.rows(), whole.rows())


@pytest.fixture(scope="module")
def general():
    return train_parts(TEXT.splitlines(), Settings(dim=16, epochs=5))


@pytest.mark.parametrize("is_foreign", [False, True])
@pytest.mark.parametrize("freeze", [None, True])
def test_a_warm_start_adds_words_among_the_old(general, freeze, is_foreign):
    old = VectorSet(general.words, Storage(30 * general.rows())) if is_foreign else general
    lines = topic_text(3, 50, 1200, seed=1).splitlines()
    source = source_of_lines(lines)
    new = fit(source, Settings(freeze=freeze, epochs=9), init=old)
    assert list(new.words)[: len(old.words)] == list(old.words)
    assert len(new.words) == len(old.words) + 30
    assert topic_purity(new) > 0.98
    moved = {
        word[:2]
        for word, same in zip(old.words, (new.rows()[:240] == old.rows()).all(axis=1), strict=True)
        if not same
    }
    assert moved == (set() if freeze else {"t0", "t1", "t2"})
    assert (new.space == old.space) == bool(freeze)


def test_init_on_the_command_line(wv, general, write):
    api.save(wrap(general), "old.txt")
    text = write("t0w1 t0w2 fresh\n" * 5 + "t1w1 once\n")
    messages = wv("train", text, "--init", "old.txt", "--freeze", "-o", "new.wv").messages
    assert "kept 240 words, of which 3 occur and are held still; added 1" in messages
    with pytest.raises(UsageError, match="16 dimensions"):
        fit(TextSource([text]), Settings(dim=8), init=general)
    with pytest.raises(UsageError, match="needs --init"):
        fit(TextSource([text]), Settings(freeze=True))


def test_a_bootstrap_draws_lines_by_its_seed(write):
    lines = [f"line{n} x\n" for n in range(4000)]

    def drawn(paths, seed):
        return b"".join(block.data for block in TextSource(paths, bootstrap=seed).blocks())

    whole, halves = (
        [write("".join(lines))],
        [write("".join(lines[n::1][:2000]), f"{n}") for n in (0, 2000)],
    )
    assert drawn(whole, 1) == drawn(halves, 1) != drawn(whole, 2)
    sample = drawn(whole, 1).splitlines()
    assert len(sample) == pytest.approx(4000, rel=0.05)
    assert len(set(sample)) == pytest.approx(4000 * (1 - np.exp(-1)), rel=0.05)
    with pytest.raises(WvError, match="too few"):
        drawn([write("one long line\n")], 1)


def test_a_warm_start_tokenises_as_the_old_vectors_did(general):
    new = train_parts(["Fresh, T0W1!"] * 9, init=replace(general, tokenizer=WordTokenizer()))
    assert list(new.words)[len(general.words) :] == ["fresh"]


def test_the_output_may_share_the_checkpoints_folder(wv, write):
    wv("train", write(FOUR_SENTENCES), "--min-count", 1, "--checkpoint", ".", "-o", "v.wv")
    assert len(load_vectors("v.wv").words) == 16
