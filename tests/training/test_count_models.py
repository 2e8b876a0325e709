from pathlib import Path

import numpy as np
import pytest

from tests.support import FOUR_SENTENCES, fit, model_of, topic_purity
from wordvec_cli import Settings
from wordvec_cli.core import matrix as matrices
from wordvec_cli.counting.matrices import count_matrix
from wordvec_cli.errors import WvError
from wordvec_cli.text.source import TextSource


def dense_counts(source, settings):
    matrix = count_matrix(source, model_of(settings).counting())
    return matrix.cells.band(slice(0, len(matrix.words))).to_scipy(len(matrix.contexts)).toarray()


@pytest.mark.parametrize("model", ["glove", "ppmi", "lsa"])
def test_each_learns_the_same_on_any_threads_and_memory(topics, write, monkeypatch, model):
    # GloVe learns only from cells that occur, so words of different topics must meet sometimes.
    words = np.random.default_rng(0).permutation(Path(topics).read_text().split())
    mixed = write(" ".join(words))
    monkeypatch.setattr(matrices, "BAND_CELLS", 9000)
    vectors, *others = (
        fit(TextSource([topics, mixed]), Settings(model, dim=24, memory=memory), threads=threads)
        for threads, memory in ((1, None), (2, 1 << 20), (5, 1 << 22))
    )
    assert topic_purity(vectors) > 0.95
    for other in others:
        assert np.array_equal(other.rows(), vectors.rows())
        assert np.array_equal(other.contexts().rows(), vectors.contexts().rows())
        assert other.provenance == vectors.provenance


@pytest.mark.parametrize(("shift", "smoothing"), [(1, 0.75), (1.5, 1)])
def test_at_full_rank_ppmi_is_factorised_exactly(write, shift, smoothing):
    source = TextSource([write(FOUR_SENTENCES)])
    settings = Settings("ppmi", dim=20, min_count=1, shift=shift, smoothing=smoothing)
    counts, vectors = dense_counts(source, settings), fit(source, settings)
    noise = counts.sum(axis=0) ** smoothing / np.sum(counts.sum(axis=0) ** smoothing)
    wanted = np.log(np.maximum(1, counts / counts.sum(axis=1, keepdims=True) / noise / shift))
    assert np.allclose(vectors.rows() @ vectors.contexts().rows().T, wanted, atol=1e-3)


@pytest.mark.parametrize("weighting", ["log-entropy", "tfidf"])
def test_at_full_rank_lsa_is_factorised_exactly(write, weighting):
    source = TextSource([write(FOUR_SENTENCES)])
    settings = Settings("lsa", dim=4, min_count=1, weighting=weighting, singular_exponent=0.5)
    counts, vectors = dense_counts(source, settings), fit(source, settings)
    shares = counts / counts.sum(axis=1, keepdims=True)
    evenness = -np.log(shares**shares).sum(axis=1, keepdims=True) / np.log(5)
    wanted = np.log1p(counts) * (1 - evenness)
    if weighting == "tfidf":
        wanted = counts * np.log(4 / (counts > 0).sum(axis=1, keepdims=True))
    wanted /= np.linalg.norm(wanted, axis=0)
    assert np.allclose(vectors.rows() @ vectors.contexts().rows().T, wanted, atol=1e-4)
    assert list(vectors.contexts().words) == ["1", "2", "3", "4"]


def test_the_truncated_svd_finds_the_largest_singular_values(topics):
    source, settings = (
        TextSource([topics]),
        Settings("ppmi", dim=20, smoothing=1, singular_exponent=1),
    )
    counts = dense_counts(source, settings)
    ratios = counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0))
    wanted = np.linalg.svd(np.log(np.maximum(1, ratios)), compute_uv=False)[:20]
    assert np.linalg.norm(fit(source, settings).rows(), axis=0) == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize("model", ["skipgram", "glove", "ppmi"])
def test_emit_chooses_the_side(write, model):
    source = TextSource([write(FOUR_SENTENCES * 5)])
    word, context, both = (
        fit(source, Settings(model, dim=4, emit=e)) for e in ("word", "context", "sum")
    )
    assert np.array_equal(context.rows(), word.contexts().rows())
    assert np.array_equal(both.rows(), word.rows() + context.rows())


def test_glove_stays_finite_on_a_repeated_line_and_names_a_rate_that_diverges(write):
    source = TextSource([write("all work and no play\n" * 100_000)])
    assert fit(source, Settings("glove")).norms.max() < 15
    with pytest.raises(WvError, match="--lr"):
        fit(source, Settings("glove", lr=1e9))
