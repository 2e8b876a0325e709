import numpy as np
import pytest

import wordvec_cli as api
from tests.support import random_vectors, save, topic_text, train_parts, two_languages
from wordvec_cli.api.vectors import wrap
from wordvec_cli.core import tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.reduction.network import Network
from wordvec_cli.reduction.reduce import reduce
from wordvec_cli.reduction.settings import ReduceSettings

VECTORS = two_languages(count=300)[0]


def swiss_roll(count):
    angle, height = (
        np.random.default_rng(0).uniform([1.5 * np.pi, 0], [4.5 * np.pi, 21], (count, 2)).T
    )
    points = np.column_stack([angle * np.cos(angle), height, angle * np.sin(angle)])
    return VectorSet.numbered(points.astype("f")), angle


def test_pca_is_exact_over_tiles_and_far_from_the_origin(monkeypatch):
    monkeypatch.setattr(tiles, "_TILE_NUMBERS", 500)
    rows = np.vstack([VECTORS.rows() + 1000, np.zeros((1, 12), "f")])
    reduced, mapping = reduce(VectorSet.numbered(rows), ReduceSettings(dim=4))
    left, values, _ = np.linalg.svd(
        rows[:-1] - rows[:-1].mean(axis=0, dtype=float), full_matrices=False
    )
    assert np.allclose(np.abs(reduced.rows()[:-1]), np.abs(left * values)[:, :4], atol=2e-3)
    assert not reduced.rows()[-1].any()
    assert mapping.quality["variance"] == pytest.approx(
        np.sum(values[:4] ** 2) / np.sum(values**2), abs=1e-4
    )


def test_the_options_of_pca():
    def result(**options):
        return reduce(VECTORS, ReduceSettings(**options))

    whole, mapping = result(dim=12)
    assert np.allclose(result(remove_top=2, dim=3)[0].rows(), whole.rows()[:, 2:5], atol=1e-5)
    assert np.allclose(np.cov(result(whiten=True)[0].rows().T), np.eye(12), atol=1e-4)
    enough, kept = result(variance=0.8)
    assert kept.quality["variance"] >= 0.8 > result(dim=enough.dim - 1)[1].quality["variance"]
    assert result(dim=2)[1].quality["neighbor_overlap"] < 0.5 < mapping.quality["neighbor_overlap"]
    with pytest.raises(UsageError, match="only 12 dimensions"):
        result(dim=13)
    with pytest.raises(UsageError, match="--whiten does not apply"):
        ReduceSettings.of({"method": "tsne", "whiten": True})


def test_unseen_words_survive_pca():
    vectors = train_parts(
        topic_text(3, 20, 500).splitlines(), api.Settings(dim=8, epochs=2, subwords="3-4")
    )
    reduced, mapping = reduce(vectors, ReduceSettings(dim=3))
    assert np.allclose(
        api.vector(wrap(reduced), "t1w1zzz"),
        mapping.source(api.vector(wrap(vectors), "t1w1zzz")),
        atol=1e-5,
    )


@pytest.mark.parametrize("variant", ["plain", "sparse", "denoising", "variational"])
def test_gradients_match_finite_differences(variant):
    random, head = np.random.default_rng(0), 4 if variant == "variational" else 2
    shapes = [(5, 3), (3,), (3, head), (head,), (2, 3), (3,), (3, 5), (5,)]
    network = Network([random.normal(size=shape) for shape in shapes], variant, 0.3)
    batch = random.normal(size=(6, 5)), random.normal(size=(6, network.noise_width()))
    for array, gradient in zip(network.parameters, network.gradients(*batch)[1], strict=True):
        for place in np.ndindex(array.shape):
            losses = []
            for nudge in (1e-6, -2e-6, 1e-6):
                array[place] += nudge
                losses.append(network.gradients(*batch)[0])
            assert gradient[place] == pytest.approx(
                (losses[0] - losses[1]) / 2e-6, rel=1e-4, abs=1e-5
            )


def test_an_autoencoder_follows_a_swiss_roll_better_than_pca():
    roll, _ = swiss_roll(1500)
    flat, curved = (
        reduce(roll, ReduceSettings(method, 2), 1)[1].quality["variance"]
        for method in ("pca", "autoencoder")
    )
    assert 1 - curved < (1 - flat) / 2


def test_the_options_of_an_autoencoder():
    def codes(threads=1, **options):
        return reduce(
            VECTORS, ReduceSettings("autoencoder", 4, **{"steps": 60} | options), threads
        )[0].rows()

    plain = codes()
    assert np.array_equal(plain, codes(3))
    for options in (
        {"seed": 2},
        {"steps": 30},
        {"hidden": 9},
        {"variant": "denoising"},
        {"variant": "variational"},
    ):
        assert not np.allclose(plain, codes(**options), atol=1e-3)
    assert (
        np.abs(codes(variant="sparse", strength=3)).mean()
        < np.abs(codes(variant="sparse")).mean()
        < np.abs(plain).mean()
    )


@pytest.mark.heavy
def test_lle_unrolls_a_swiss_roll():
    roll, angle = swiss_roll(700)
    places, other = (
        reduce(roll, ReduceSettings("lle", neighbors=count))[0].rows() for count in (10, 100)
    )
    fits = [
        max(abs(np.corrcoef(angle, column)[0, 1]) for column in one.T) for one in (places, other)
    ]
    assert fits[0] > 0.95 > fits[1]


@pytest.mark.heavy
def test_tsne_keeps_clusters_apart_on_any_threads():
    random = np.random.default_rng(0)
    rows = np.repeat(3 * random.normal(size=(3, 10)), 30, axis=0) + random.normal(size=(90, 10))
    vectors = VectorSet.numbered(rows.astype("f"))
    one, two = (reduce(vectors, ReduceSettings("tsne"), threads)[0].rows() for threads in (1, 2))
    assert np.array_equal(one, two)
    nearest = np.argsort(np.linalg.norm(one[:, None] - one, axis=2), axis=1)[:, 1:10]
    assert (nearest // 30 == np.arange(90)[:, None] // 30).all()
    assert not np.allclose(one, reduce(vectors, ReduceSettings("tsne", perplexity=5), 1)[0].rows())


@pytest.mark.parametrize("method", ["lle", "tsne"])
def test_a_size_that_would_take_hours_is_refused(method):
    many = VectorSet.numbered(np.ones((100_001, 4), "f"))
    with pytest.raises(WvError, match="--top"):
        reduce(many, ReduceSettings(method))


@pytest.mark.parametrize("method", ["pca", "autoencoder --steps 20"])
def test_a_saved_map_repeats_the_reduction(wv, write, method):
    save(VECTORS, "v.wv"), write("".join(f"a{n}\n" for n in range(0, 300, 2)), "even")
    notes = wv.shell(
        f"cat v.wv | wv reduce --method {method} --dim 3 --words even --top 100"
        " --save-map m > small.wv"
        " && wv apply m v.wv -o all.wv"
    ).messages
    assert "of the variance is kept" in notes
    small, everything = load_vectors("small.wv"), load_vectors("all.wv")
    assert small.space == everything.space != VECTORS.space
    assert np.allclose(small.rows(), everything.rows()[:200:2], atol=1e-5)


@pytest.mark.parametrize("method", ["pca", "lle", "tsne"])
@pytest.mark.heavy
def test_vectors_that_are_all_the_same_are_refused(method):
    with pytest.raises(WvError, match="are the same"):
        reduce(
            VectorSet.numbered(np.ones((60, 5), "f")),
            ReduceSettings(method, 2),
        )


def test_one_dimension_can_be_read_back_from_text(tmp_path):
    line = reduce(VECTORS, ReduceSettings(dim=1))[0]
    assert np.array_equal(load_vectors(save(line, tmp_path / "line", "glove")).rows(), line.rows())


def test_pca_of_few_wide_vectors_is_exact_and_needs_no_square_matrix():
    # The covariance of this many dimensions would take 80 GB.
    vectors = random_vectors(12, 100_000)
    vectors.rows()[3] = 0
    reduced, mapping = reduce(vectors, ReduceSettings(dim=4), threads=128)
    rows = np.delete(vectors.rows(), 3, axis=0).astype(float)
    left, values, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    found = np.delete(reduced.rows(), 3, axis=0)
    assert np.allclose(np.abs(found), np.abs(left * values)[:, :4], atol=0.01)
    share = np.sum(values[:4] ** 2) / np.sum(values**2)
    assert mapping.quality["variance"] == pytest.approx(share, abs=1e-5)


def test_more_directions_than_vectors_are_still_orthonormal():
    matrix = reduce(random_vectors(5, 20), ReduceSettings(remove_top=1))[1].source.layers[0].matrix
    assert np.allclose(matrix.T @ matrix, np.eye(19), atol=1e-5)


@pytest.mark.heavy
def test_a_layout_leaves_out_rows_of_zeros():
    rows = VECTORS.rows()[:40]
    plain, padded = (
        reduce(VectorSet.numbered(one), ReduceSettings("lle"))[0].rows()
        for one in (rows, np.pad(rows, ((3, 0), (0, 0))))
    )
    assert np.array_equal(padded, np.pad(plain, ((3, 0), (0, 0))))
