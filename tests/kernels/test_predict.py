import numba
import numpy as np
import pytest

from tests.kernels import reference
from wordvec_cli.kernels import predict
from wordvec_cli.kernels.loss_codes import NCE, NEGATIVE_SAMPLING, SOFTMAX
from wordvec_cli.kernels.noise import draw
from wordvec_cli.kernels.predict import Predictor, new_scratch
from wordvec_cli.kernels.random import random_bits
from wordvec_cli.kernels.tasks import STOPPED, new_counters

WORDS, RATE, SEED = 37, 2e-4, 99
NOISE = np.arange(1, WORDS + 1) / np.arange(1, WORDS + 1).sum()


@numba.njit
def train_examples(inputs, predictor, scratch, count, retained, counters):
    return predict.train_examples(
        inputs, predictor, scratch, count, 0, RATE, SEED, retained, counters
    )


def prepare(loss, dim, negatives, count, parts=1, batch=16, scale=1.0):
    random = np.random.default_rng(dim)
    part_of = np.arange(WORDS) % parts
    candidates = WORDS if loss == SOFTMAX else negatives
    predictor = Predictor(
        reference.random_rows(WORDS, dim, 1, scale),
        loss,
        candidates,
        batch,
        np.log(candidates * NOISE).astype(np.float32),
        reference.noise_tables(NOISE, part_of, parts),
    )
    scratch = new_scratch(count, candidates, predictor.outputs.shape[1])
    scratch.rows[:count] = random.integers(WORDS, size=count)
    scratch.targets[:count] = random.choice(np.flatnonzero(part_of == 0), count)
    return reference.random_rows(WORDS, dim, 2, scale), predictor, scratch


def expected_after(inputs, predictor, scratch, count):
    inputs, outputs, total = inputs.astype(float), predictor.outputs.astype(float), 0
    size, parts = predictor.candidates, len(predictor.noise.shares)
    for number, at in enumerate(range(0, count, predictor.batch)):
        batch = slice(at, min(count, at + predictor.batch))
        rows, targets = scratch.rows[batch], scratch.targets[batch]
        candidates = np.arange(size)
        if predictor.loss != SOFTMAX:
            draws = range(number * size, (number + 1) * size)
            candidates = np.array(
                [reference.drawn_word(predictor.noise, 0, SEED, n) for n in draws]
            )
        weights = predictor.noise.shares[0] * np.where(targets[:, None] == candidates, 1, parts)
        cost, by_hidden, by_outputs = reference.gradients(
            inputs[rows],
            outputs,
            targets,
            candidates,
            predictor.loss,
            predictor.logit_shifts,
            weights,
        )
        np.subtract.at(inputs, rows, RATE * by_hidden)
        outputs -= RATE * by_outputs
        total += cost
    return inputs, outputs, total


@pytest.mark.parametrize("loss", [NEGATIVE_SAMPLING, NCE, SOFTMAX])
@pytest.mark.parametrize(
    ("dim", "negatives", "count", "parts", "batch"),
    [
        (1, 1, 1, 1, 16),
        (7, 2, 15, 1, 4),
        (16, 5, 16, 3, 16),
        (100, 6, 41, 1, 16),
        (300, 15, 33, 2, 16),
        (33, 9, 5, 2, 1),
    ],
)
def test_a_step_matches_numpy(loss, dim, negatives, count, parts, batch):
    parts = 1 if loss == SOFTMAX else parts
    inputs, predictor, scratch = prepare(loss, dim, negatives, count, parts, batch)
    before = inputs.copy(), predictor.outputs.copy()
    wanted_inputs, wanted_outputs, wanted_loss = expected_after(inputs, predictor, scratch, count)

    total = train_examples(inputs, predictor, scratch, count, 1.0, new_counters(0))

    assert total == pytest.approx(wanted_loss, rel=1e-4)
    reference.assert_same_change(inputs, wanted_inputs, before[0])
    reference.assert_same_change(predictor.outputs, wanted_outputs, before[1])
    assert not inputs[:, dim:].any()


@pytest.mark.parametrize("loss", [NEGATIVE_SAMPLING, SOFTMAX])
def test_the_loss_is_true_for_large_scores(loss):
    inputs, predictor, scratch = prepare(loss, 20, 5, 16, scale=8)
    wanted = expected_after(inputs, predictor, scratch, 16)[2]
    assert wanted > 16 * 50
    assert train_examples(inputs, predictor, scratch, 16, 1.0, new_counters(0)) == pytest.approx(
        wanted, rel=1e-4
    )


def test_rows_can_be_replaced_by_their_steps():
    inputs, predictor, scratch = prepare(NEGATIVE_SAMPLING, 24, 7, 21)
    scratch.rows[:21] = np.arange(21)
    before = inputs.copy()
    steps = expected_after(inputs, predictor, scratch, 21)[0] - before
    train_examples(inputs, predictor, scratch, 21, 0.0, new_counters(0))
    reference.assert_same_change(inputs[:21], steps[:21], 0)
    assert np.array_equal(inputs[21:], before[21:])


def test_rows_of_other_parts_are_never_written():
    inputs, predictor, scratch = prepare(NEGATIVE_SAMPLING, 16, 3, 40, parts=2)
    predictor.outputs[1::2] = np.nan
    assert np.isfinite(train_examples(inputs, predictor, scratch, 40, 1.0, new_counters(0)))
    assert np.isfinite(inputs).all()


def test_a_stop_ends_the_work_after_one_batch():
    inputs, predictor, scratch = prepare(NEGATIVE_SAMPLING, 16, 5, 64)
    counters = new_counters(0)
    counters[STOPPED, 0] = 1
    wanted = expected_after(inputs, predictor, scratch, 16)[2]
    assert train_examples(inputs, predictor, scratch, 64, 1.0, counters) == pytest.approx(
        wanted, rel=1e-4
    )


@numba.njit
def draw_many(tables, part, count):
    return np.array([draw(tables, part, random_bits(5, n)) for n in range(count)])


def test_noise_follows_its_distribution_within_a_part():
    part_of = np.random.default_rng(0).integers(3, size=WORDS)
    tables = reference.noise_tables(NOISE, part_of, 4)
    for part in range(3):
        wanted = NOISE * (part_of == part)
        assert tables.shares[part] == pytest.approx(wanted.sum())
        seen = np.bincount(draw_many(tables, part, 400_000), minlength=WORDS) / 400_000
        assert np.abs(seen - wanted / wanted.sum()).max() < 0.003
    assert tables.shares[3] == 0
