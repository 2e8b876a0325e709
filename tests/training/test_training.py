import math

import numpy as np
import pytest

from tests.support import fit, topic_purity, topic_text, train_parts
from wordvec_cli import Settings
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.text.source import TextSource
from wordvec_cli.training import cbow as cbow_schedule
from wordvec_cli.training.job import TrainingHooks

MODELS = ["skipgram", "cbow"]


def in_bursts(path):
    lines = np.loadtxt(path, str)
    return np.sum((lines[:, :-2] == lines[:, 1:-1]) & (lines[:, 1:-1] == lines[:, 2:]))


def run(path, threads=None, **options):
    epochs = []
    return fit(
        TextSource([path]), Settings(**options), threads, TrainingHooks(epochs.append)
    ), epochs


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("loss", ["negative", "nce", "softmax"])
def test_every_model_and_loss_learns_the_same_on_any_threads(topics, model, loss):
    options = dict(model=model, loss=loss, dim=40, epochs=2, window=1 if loss == "softmax" else 3)
    (vectors, epochs), *others = (run(topics, threads, **options) for threads in (1, 2, 5))
    assert topic_purity(vectors) > 0.95
    assert epochs[1].loss < epochs[0].loss
    for other, other_epochs in others:
        assert np.array_equal(other.rows(), vectors.rows())
        assert np.array_equal(other.contexts().rows(), vectors.contexts().rows())
        assert other_epochs == epochs


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("negatives", [1, 7])
def test_the_reported_loss_is_the_mean_per_example(topics, model, negatives):
    _, (epoch,) = run(
        topics, model=model, negatives=negatives, epochs=1, lr=1e-4, window=1, sample=0
    )
    # CBOW has no example where a window holds nothing but a burst of one word.
    assert epoch.examples == (
        20_000 * 22 if model == "skipgram" else 20_000 * 12 - in_bursts(topics)
    )
    assert epoch.loss == pytest.approx((1 + negatives) * math.log(2), rel=0.02)


@pytest.mark.parametrize("model", MODELS)
def test_defaults_on_three_words(write, model):
    lines = np.random.default_rng(0).choice(["cat purrs\n", "kitten purrs\n"], 300)
    vectors, _ = run(write("".join(lines)), model=model)
    cat, kitten, purrs = (vectors.words.find(word) for word in ("cat", "kitten", "purrs"))
    rows = vectors.rows() / vectors.norms[:, None]
    assert rows[cat] @ rows[kitten] > 0.8 > rows[cat] @ rows[purrs]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("other_lines", [0, 5000])
def test_defaults_on_a_line_repeated_30_000_times(write, model, other_lines):
    text = "all work and no play\n" * 30_000 + topic_text(10, 60, other_lines)
    vectors, epochs = run(write(text), model=model)
    # Giving each context word the whole step lengthens CBOW's vectors here, in word2vec too.
    assert vectors.norms.max() < (15 if model == "skipgram" else 60)
    assert epochs[-1].loss < 0.8 * 6 * math.log(2)
    assert not other_lines or topic_purity(vectors) > 0.95


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("lr", [5, 1e9])
def test_a_rate_that_diverges_is_named(topics, model, lr):
    with pytest.raises(WvError, match="diverged at --lr"):
        run(topics, model=model, lr=lr, epochs=1)


@pytest.mark.parametrize("model", MODELS)
def test_a_whole_line_window_joins_distant_items(write, model):
    path = write("".join(f"a{n} " + "filler " * 9 + f"b{n}\n" for n in range(5)) * 200)
    vectors, epochs = run(path, model=model, window="line", sample=0, epochs=20)
    assert epochs[0].examples == 1000 * (110 if model == "skipgram" else 11)
    firsts, lasts = ([vectors.words.find(f"{end}{n}") for n in range(5)] for end in "ab")
    scores = vectors.rows()[firsts] @ vectors.contexts().rows()[lasts].T
    assert scores.argmax(axis=1).tolist() == list(range(5))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(loss="softmax", negatives=3), "--negatives does not apply to --loss softmax"),
        (dict(pairs=True, window=2), "--window does not apply to --pairs"),
        (dict(pairs=True, model="cbow"), "--pairs does not apply"),
        (dict(dim=0), "--dim must be"),
        (dict(lr=math.nan), "--lr must be"),
        (dict(model="bert"), "--model cannot be"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(UsageError, match=message):
        Settings(**options)


def test_the_mini_batches_of_a_large_text_learn_and_give_the_same_bytes(monkeypatch):
    sizes, new_hidden = [], cbow_schedule.new_hidden
    monkeypatch.setattr(cbow_schedule, "_PLENTY_OF_MINI_BATCHES", 1)
    monkeypatch.setattr(
        cbow_schedule, "new_hidden", lambda *shape: sizes.append(shape[0]) or new_hidden(*shape)
    )
    lines = topic_text(400, 15, 20_000).splitlines()
    settings = Settings("cbow", dim=32, epochs=10, position_weights=True)
    one, many = (train_parts(lines, settings, threads=threads) for threads in (1, 9))
    assert sizes == [8192, 8192]
    assert one.rows().tobytes() == many.rows().tobytes()
    assert topic_purity(one) > 0.95
