import numpy as np
import pytest

from tests.kernels import reference
from wordvec_cli.core.arrays import aligned_zeros
from wordvec_cli.kernels import cbow, runs
from wordvec_cli.kernels.loss_codes import SOFTMAX
from wordvec_cli.kernels.means import BAND
from wordvec_cli.kernels.positions import RUNS_PER_SAMPLE, Positions
from wordvec_cli.kernels.predict import Predictor, new_scratch
from wordvec_cli.kernels.tasks import new_counters
from wordvec_cli.kernels.windows import Windows
from wordvec_cli.training.cbow import new_hidden, share_out

WORDS, TOKENS, RUN, RUNS, IN_BATCH, RATE, WEIGHT_RATE = 50, 95, 4, 23, 10, 1e-4, 20.0
PLACES = np.arange(TOKENS)
LINE_STARTS = np.array([0, 17, 18, 50, TOKENS])


def make_runs(radius, random):
    """The centres are all but the first two tokens and the last."""
    tokens, line = (
        random.integers(WORDS, size=TOKENS),
        np.searchsorted(LINE_STARTS, PLACES, "right"),
    )
    tokens[20:26] = tokens[20]
    starts = np.maximum(LINE_STARTS[line - 1], PLACES - radius)
    ends = np.minimum(LINE_STARTS[line], PLACES + radius + 1)
    windows, listed = np.array([[tokens], [starts], [ends]], np.int32), np.zeros((RUNS, 6), "i4")
    runs.list_runs(windows[1, 0], windows[2, 0], (2, TOKENS - 1, RUN), (1, radius, 7), listed)
    listed = random.permutation(listed)
    places = np.cumsum(np.append(0, listed[:, runs.HIGH] - listed[:, runs.LOW]))
    room = np.zeros(places[-1] + TOKENS, runs.TOKEN)
    return Windows(*windows), runs.Runs(listed, places, room, RUN, IN_BATCH)


def contexts_of(windows, source):
    """Each centre, with its run's number and the places of its context."""
    tokens = windows.tokens[0]
    for number, row in enumerate(source.runs):
        for centre in range(row[runs.FIRST], row[runs.END]):
            window = np.arange(windows.starts[0, centre], windows.ends[0, centre])
            window = window[abs(window - centre) <= row[runs.RADIUS]]
            others = window[tokens[window] != tokens[centre]]
            is_burst = len(window) - len(others) >= runs.FEWEST_IN_BURST
            if len(around := others if is_burst else np.setdiff1d(window, centre)):
                yield number, centre, around


def expected_after(windows, source, most_steps, inputs, outputs, weights):
    tokens, steps, loss = windows.tokens[0], np.zeros((3, WORDS)), 0
    wanted = [array.astype(float) for array in (inputs, outputs, weights)]
    for number, _, around in contexts_of(windows, source):
        np.add.at(steps[number // IN_BATCH], tokens[around], 1)
    for number, centre, around in contexts_of(windows, source):
        context, offsets = tokens[around], around - centre + len(weights) // 2
        hidden = (inputs[context] * weights[offsets]).mean(axis=0, keepdims=True)
        cost, by_hidden, by_outputs = reference.gradients(
            hidden, outputs, tokens[[centre]], np.arange(WORDS), SOFTMAX
        )
        step = (
            RATE * by_hidden * np.minimum(1, most_steps / steps[number // IN_BATCH, context, None])
        )
        np.subtract.at(wanted[0], context, step * weights[offsets])
        wanted[1] -= RATE * by_outputs
        if number % IN_BATCH % RUNS_PER_SAMPLE == 0:
            wanted[2][offsets] -= WEIGHT_RATE * step * inputs[context] / len(context)
        loss += cost
    return wanted, loss


def train(windows, source, most_steps, threads, inputs, outputs, weights):
    """One thread does the tasks of a round that is cut for `threads`."""
    part_of, losses, size = np.zeros(WORDS, np.int32), np.zeros(1), IN_BATCH * RUN
    examples = runs.Examples(*np.zeros((2, 3, size), np.int32), np.zeros((3, 2), np.int32))
    room = np.zeros(WORDS, np.float32), np.zeros((2, size), np.int32)
    runs.prepare_batches(windows, source, (0, 3), part_of, float(most_steps), examples, *room)
    width = inputs.shape[1]
    positions = Positions(weights, np.zeros((2, *weights.shape), np.float32), WEIGHT_RATE)
    hidden, sharing = new_hidden(size, width), share_out(source, width, threads)
    noise = reference.noise_tables(np.full(WORDS, 1 / WORDS), part_of, 1)
    cbow.train_runs(
        cbow.Stages(inputs, positions, source, hidden, sharing),
        Predictor(outputs, SOFTMAX, WORDS, 16, np.zeros(WORDS, np.float32), noise),
        examples,
        np.full(3, RATE),
        1,
        losses,
        new_counters(cbow.COUNTERS_OF_RANGE * threads),
        0,
        new_scratch(size, WORDS, width),
        aligned_zeros((size, width), np.float32),
        np.zeros(BAND * 2 * TOKENS, np.float32),
    )
    return losses[0]


@pytest.mark.parametrize(("dim", "radius"), [(5, 1), (40, 3), (90, 20), (150, 2)])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("is_damped", [False, True])
def test_a_round_matches_numpy_however_it_is_shared_out(dim, radius, is_weighted, is_damped):
    """Softmax draws nothing, so only the means and the sharing of the steps are under test."""
    windows, source = make_runs(radius, np.random.default_rng(dim))
    weights = reference.random_rows(2 * radius + 1, dim, 3, scale=dim**0.25)
    weights = weights if is_weighted else np.ones_like(weights)
    weights[radius] = 0
    before = reference.random_rows(WORDS, dim, 1), reference.random_rows(WORDS, dim, 2), weights
    most_steps = 1.5 * radius if is_damped else 1000
    wanted, wanted_loss = expected_after(windows, source, most_steps, *before)

    results = set()
    for threads in (1, 2, 5, 64):
        inputs, outputs, weights = (array.copy() for array in before)
        loss = train(
            windows, source, most_steps, threads, inputs, outputs, weights[: 99 * is_weighted]
        )
        results.add((loss, inputs.tobytes(), outputs.tobytes(), weights.tobytes()))

    assert len(results) == 1
    assert loss == pytest.approx(wanted_loss, rel=1e-3)
    reference.assert_same_change(inputs, wanted[0], before[0])
    reference.assert_same_change(outputs, wanted[1], before[1])
    if is_weighted:
        reference.assert_same_change(weights, wanted[2], before[2], tolerance=0.03)


def test_runs_take_every_radius_alike():
    places, listed = np.arange(40_000, dtype=np.int32), np.zeros((10_000, 6), np.int32)
    runs.list_runs(places, places + 1, (0, len(places), RUN), (1, 5, 3), listed)
    assert np.bincount(listed[:, runs.RADIUS]) == pytest.approx([0] + [2000] * 5, abs=150)
