"""Plain numpy versions of the training steps, in float64."""

import numpy as np

from wordvec_cli.core.arrays import aligned_zeros
from wordvec_cli.kernels import loss_codes
from wordvec_cli.kernels.noise import NoiseTables, build_tables
from wordvec_cli.kernels.simd import padded


def random_rows(rows, dim, seed, scale=1.0):
    matrix = aligned_zeros((rows, padded(dim)), np.float32)
    matrix[:, :dim] = np.random.default_rng(seed).normal(size=(rows, dim)) * scale / dim**0.25
    return matrix


def noise_tables(probabilities, part_of, parts):
    size = len(probabilities)
    tables = NoiseTables(
        np.zeros((size, 3), np.uint32), np.empty(parts + 1, np.int64), np.empty(parts)
    )
    build_tables(
        probabilities, part_of.astype(np.int32), tables, np.empty(size), np.empty(size, np.int32)
    )
    return tables


def drawn_word(tables, part, seed, position):
    bits = (seed + position * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    bits ^= bits >> 31
    first, end = tables.starts[part : part + 2].tolist()
    word, alias, threshold = tables.cells[first + ((bits >> 32) * (end - first) >> 32)].tolist()
    return word if bits % 2**32 < threshold else alias


def gradients(hidden, outputs, targets, candidates, loss, shifts=None, weights=1.0):
    """The loss of one batch, and its gradients for `hidden` and for `outputs`."""
    hidden, outputs = hidden.astype(float), outputs.astype(float)
    own, others = np.sum(hidden * outputs[targets], axis=1), hidden @ outputs[candidates].T
    if loss == loss_codes.SOFTMAX:
        normalizer = np.logaddexp.reduce(others, axis=1)
        cost = np.sum(normalizer - own)
        by_own, by_others = -np.ones(len(own)), np.exp(others - normalizer[:, None])
    else:
        if loss == loss_codes.NCE:
            own, others = own - shifts[targets], others - shifts[candidates]
        cost = np.logaddexp(0, -own).sum() + (weights * np.logaddexp(0, others)).sum()
        by_own, by_others = -1 / (1 + np.exp(own)), weights / (1 + np.exp(-others))
    by_outputs = np.zeros_like(outputs)
    np.add.at(by_outputs, targets, by_own[:, None] * hidden)
    np.add.at(by_outputs, candidates, by_others.T @ hidden)
    return cost, by_own[:, None] * outputs[targets] + by_others @ outputs[candidates], by_outputs


def assert_same_change(actual, expected, start, tolerance=0.01):
    """Rows that a batch names twice see each other's steps, a difference of second order."""
    assert np.abs(expected - start).max() > 0
    assert np.abs(actual - expected).max() <= tolerance * np.abs(expected - start).max()
