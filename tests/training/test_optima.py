"""Each loss has a known optimum, which training must reach."""

import numpy as np
import pytest

from tests.support import FOUR_SENTENCES, fit
from wordvec_cli import Settings
from wordvec_cli.text.source import TextSource
from wordvec_cli.training import skipgram
from wordvec_cli.training.job import TrainingHooks

WORDS, NEGATIVES = 200, 5


def test_softmax_approaches_the_entropy_of_the_four_sentences_from_above(write):
    floor, epochs = 1.26784, []
    settings = Settings(
        "skipgram", loss="softmax", window=1, min_count=1, dim=16, epochs=1500, lr=0.1
    )
    vectors = fit(TextSource([write(FOUR_SENTENCES)]), settings, hooks=TrainingHooks(epochs.append))
    assert len(vectors.words) == 16
    assert {epoch.examples for epoch in epochs} == {46}
    assert min(epoch.loss for epoch in epochs) > floor
    assert epochs[-1].loss < floor + 0.01


@pytest.fixture(scope="module")
def known_pairs(tmp_path_factory):
    """Pairs whose log counts have a low rank, with a few contexts that dominate each word."""
    random = np.random.default_rng(0)
    logits = random.normal(size=(WORDS, 4)) @ random.normal(size=(4, WORDS)) * 0.6
    chances = np.exp(logits + random.normal(size=WORDS) * 0.5)
    counts = random.poisson(2000 * chances / chances.sum(axis=1, keepdims=True))
    lines = np.array([f"{w} {c}\n" for w in range(WORDS) for c in range(WORDS)])
    path = tmp_path_factory.mktemp("pairs") / "pairs.txt"
    path.write_text("".join(random.permutation(np.repeat(lines, counts.ravel()))))
    return str(path), counts


@pytest.mark.parametrize("parts", [1, 16])
@pytest.mark.parametrize(("loss", "exponent"), [("negative", 1), ("negative", 0.75), ("nce", 0.75)])
def test_dot_products_reach_the_optimum(known_pairs, monkeypatch, loss, exponent, parts):
    path, counts = known_pairs
    monkeypatch.setattr(skipgram, "count_parts", lambda *_: parts)
    settings = Settings(
        pairs=True,
        loss=loss,
        noise_exponent=exponent,
        negatives=NEGATIVES,
        dim=32,
        epochs=60,
        lr=0.02,
    )
    vectors = fit(TextSource([path]), settings)
    counts = counts[np.ix_(list(map(int, vectors.words)), list(map(int, vectors.contexts().words)))]
    noise = counts.sum(axis=0) ** exponent / np.sum(counts.sum(axis=0) ** exponent)
    chances = counts / counts.sum(axis=1, keepdims=True)
    ratios = chances if loss == "nce" else chances / (NEGATIVES * noise)
    wanted = np.log(ratios[counts >= 30])
    learnt = (vectors.rows() @ vectors.contexts().rows().T)[counts >= 30]
    # Sixteen parts are far more than 200 words would get. They must add noise, but no bias.
    assert np.polyfit(wanted, learnt, 1)[0] == pytest.approx(1, abs=0.06 if parts == 1 else 0.1)
    assert np.mean(learnt - wanted) == pytest.approx(0, abs=0.06)
    assert np.corrcoef(wanted, learnt)[0, 1] > (0.95 if parts == 1 else 0.9)
