import numpy as np
import pytest

from tests.kernels.reference import random_rows
from wordvec_cli.core.vectors import unit
from wordvec_cli.evaluation import partitions
from wordvec_cli.kernels.senses import ContextRows, Rule, cluster_contexts, new_clusters
from wordvec_cli.senses.contexts import contexts_at

WIDTH = random_rows(1, 3, 0).shape[1]
# Its cosines to the three axes are 0.8, 0.6 and 0.
CONTEXT = [0.8, 0.6, 0]


def padded(rows):
    return np.pad(np.array(rows, np.float32), ((0, 0), (0, WIDTH - 3)))


def step(rule, centroids=None, masses=(1, 1, 1), context=CONTEXT, seed=0, room=4):
    """What one occurrence adds to each sense's mass, and the clusters after it."""
    clusters = new_clusters(room, WIDTH)
    clusters.directions[:3] = padded(np.eye(3) if centroids is None else centroids)
    clusters.masses[:3] = masses
    clusters.sums[:3] = clusters.directions[:3] * clusters.masses[:3, None]
    size = cluster_contexts(padded([context]), rule, seed, clusters, 3, True)
    return (clusters.masses - np.pad(masses, (0, room - 3)))[:size], clusters


def fcse1(under, upper):
    return Rule(False, float(under), float(upper), 0.0, 0.0)


def fcse2(gamma, derived, upper=1):
    return Rule(True, 0.0, float(upper), float(gamma), float(derived))


@pytest.mark.parametrize(
    ("under", "upper", "shares"),
    [
        (0.1, 0.2, [4 / 7, 3 / 7, 0]),  # p = 0.8 / 1.4 and 0.6 / 1.4, whose gap is 1 / 7.
        (0.1, 0.1, [1, 0, 0]),
        (0.1, 0, [1, 0, 0]),
        (0.7, 0.2, [1, 0, 0]),
        (0.9, 0.2, [0, 0, 0, 1]),
    ],
)
def test_one_step_of_fcse1(under, upper, shares):
    assert step(fcse1(under, upper))[0] == pytest.approx(shares)


def test_a_centroid_takes_its_share_of_the_context():
    _, clusters = step(fcse1(0.1, 0.2))
    assert clusters.sums[1, :3] == pytest.approx([3 / 7 * 0.8, 1 + 3 / 7 * 0.6, 0])
    assert clusters.directions[1] == pytest.approx(unit(clusters.sums[1]))
    assert clusters.derived[0, 1] == pytest.approx(3 / 7)


def test_clustering_is_hard_at_a_gap_of_zero_even_in_a_tie():
    assert step(fcse1(0.1, 0), context=[0.6, 0.6, 0])[0].tolist() == [1, 0, 0]


def test_a_full_word_takes_the_nearest_sense():
    assert step(fcse1(0.9, 0.2), room=3)[0].tolist() == [1, 0, 0]


def test_fcse2_without_derived_senses_is_a_chinese_restaurant():
    """The weights are 1 x 0.8, 2 x 0.6, 5 x 0 and gamma = 2, out of 4."""
    drawn = [step(fcse2(2, 0), masses=(1, 2, 5), seed=seed)[0] for seed in range(3000)]
    assert all(sorted(shares)[-2:] == [0, 1] for shares in drawn)
    chances = np.bincount([shares.argmax() for shares in drawn]) / len(drawn)
    assert chances == pytest.approx([0.2, 0.3, 0, 0.5], abs=0.03)


def test_one_step_of_fcse2_with_derived_senses():
    """Sense 0 is drawn. The others weigh two cosines: 0.6 x 0.96, 0.8 x 0.64."""
    centroids, masses = [[1, 0, 0], [0.6, 0.8, 0], [0.8, 0, 0.6]], (1e9, 1, 1)
    first, second = 0.5 * 0.576 / 1.088, 0.5 * 0.512 / 1.088
    assert step(fcse2(1e-9, 0.5), centroids, masses)[0] == pytest.approx(
        np.array([1, first, second]) / 1.5, abs=1e-6
    )
    cut = step(fcse2(1e-9, 0.5, upper=0.05), centroids, masses)[0]
    assert cut == pytest.approx(np.array([1, first, 0]) / (1 + first), abs=1e-6)


def test_a_context_is_the_weighted_mean_within_its_line():
    rows, weights = unit(random_rows(6, 9, 0)), np.array([1, 2, 0, 3, 4, 5], np.float32)
    ids = np.array([5, -1, 1, 2, 0, 0, 3, 4, 5, -1, 0, -1], np.int32)
    contexts = contexts_at(
        ids, np.array([4, 10]), ContextRows(rows, weights, np.array([1, 0.5], "f"), 2.0)
    )
    near = rows[[1, 3, 4]]
    wanted = (np.array([2, 3, 4 * 0.5]) * (1 + 2 * np.maximum(near @ rows[0], 0))) @ near
    assert np.allclose(contexts, [unit(wanted), np.zeros_like(wanted)], atol=1e-6)


@pytest.mark.parametrize("groups", [1, 2, 5])
@pytest.mark.heavy
def test_partition_scores_are_scikit_learns(groups):
    from sklearn.metrics import adjusted_rand_score, v_measure_score

    random = np.random.default_rng(groups)
    labels = random.integers(3, size=200)
    chosen = (labels + random.binomial(2, 0.2, 200)) % groups
    table = partitions.joint_counts(list(map(str, labels)), chosen)
    assert partitions.adjusted_rand(table) == pytest.approx(adjusted_rand_score(labels, chosen))
    assert partitions.v_measure(table) == pytest.approx(v_measure_score(labels, chosen), abs=1e-9)
