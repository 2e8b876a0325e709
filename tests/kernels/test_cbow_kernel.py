import numpy as np
import pytest

from tests.kernels import reference
from wordvec_cli.core.arrays import aligned_zeros
from wordvec_cli.kernels import cbow, runs
from wordvec_cli.kernels.loss_codes import SOFTMAX
from wordvec_cli.kernels.positions import Positions
from wordvec_cli.kernels.predict import Predictor, new_scratch
from wordvec_cli.kernels.tasks import new_counters
from wordvec_cli.kernels.windows import Windows

WORDS, TOKENS, RUN, RATE = 50, 45, 4, 1e-4


@pytest.mark.parametrize(
    ("dim", "radius", "cuts"), [(5, 1, []), (40, 3, [16]), (48, 20, [16, 32]), (90, 2, [])]
)
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("is_damped", [False, True])
def test_a_round_matches_numpy(dim, radius, cuts, is_weighted, is_damped):
    """Softmax draws nothing, so only the means and the sharing of the steps are under test."""
    random, places = np.random.default_rng(dim), np.arange(TOKENS)
    tokens, reach = random.integers(WORDS, size=TOKENS), random.integers(radius + 1, size=TOKENS)
    tokens[20:26] = tokens[20]
    starts, ends = np.maximum(0, places - reach), np.minimum(TOKENS, places + reach + 1)
    inputs, outputs = reference.random_rows(WORDS, dim, 1), reference.random_rows(WORDS, dim, 2)
    weights = reference.random_rows(2 * radius + 1, dim, 3, scale=dim**0.25)
    weights, rates = (
        weights if is_weighted else np.ones_like(weights),
        np.full(len(weights), 0.5, "f"),
    )
    weights[radius] = rates[radius] = 0
    positions = Positions(
        weights[: None if is_weighted else 0], rates[: None if is_weighted else 0]
    )
    before, wanted_weights = (inputs.copy(), outputs.copy(), weights.copy()), weights.astype(float)

    wanted_inputs, wanted_outputs, wanted_loss = inputs.astype(float), outputs.astype(float), 0
    most_steps = 1.5 * radius if is_damped else 1000
    order, contexts, steps = random.permutation(11), {}, np.zeros((4, WORDS))
    batch_of = np.argsort(order)[(places - 2).clip(0, 43) // RUN] // 3
    for centre in range(2, TOKENS - 1):
        window = np.arange(starts[centre], ends[centre])
        others = window[tokens[window] != tokens[centre]]
        is_burst = len(window) - len(others) >= runs.FEWEST_IN_BURST
        contexts[centre] = others if is_burst else np.setdiff1d(window, centre)
        np.add.at(steps[batch_of[centre]], tokens[contexts[centre]], 1)
    for centre, around in contexts.items():
        context, offsets = tokens[around], around - centre + radius
        if len(context):
            hidden = (inputs[context] * weights[offsets]).mean(axis=0, keepdims=True)
            cost, by_hidden, by_outputs = reference.gradients(
                hidden, outputs, tokens[[centre]], np.arange(WORDS), SOFTMAX
            )
            by_hidden = by_hidden * np.minimum(
                1, most_steps / steps[batch_of[centre], context, None]
            )
            np.subtract.at(wanted_inputs, context, RATE * by_hidden * weights[offsets])
            wanted_weights[offsets] -= 0.5 * RATE * by_hidden * inputs[context] / len(context)
            wanted_outputs -= RATE * by_outputs
            wanted_loss += cost

    windows = np.array([[tokens], [starts], [ends]], np.int32)
    listed, repeats = np.empty((11, 5), np.int32), np.zeros((1, TOKENS), np.float32)
    runs.list_runs(windows[1, 0], windows[2, 0], 0, 2, TOKENS - 1, RUN, listed)
    runs.count_repeats(Windows(*windows[:, 0]), 2, TOKENS - 1, repeats[0])
    part_of, losses, tasks = np.zeros(WORDS, np.int32), np.zeros(1), np.arange(len(cuts) + 3)
    noise = reference.noise_tables(np.full(WORDS, 1 / WORDS), part_of, 1)
    cbow.train_runs(
        inputs,
        Predictor(outputs, SOFTMAX, WORDS, 16, np.zeros(WORDS, np.float32), noise),
        runs.Runs(*windows, repeats, listed[order], RUN, positions),
        part_of,
        cbow.MiniBatches(
            aligned_zeros((2, 3 * RUN, inputs.shape[1]), np.float32),
            *np.zeros((2, 2, 3 * RUN), np.int32),
            np.zeros((2, 3, RUN + 2 * radius + 1), np.float32),
            np.zeros(WORDS, np.float32),
            float(most_steps),
        ),
        np.array([0, *cuts, inputs.shape[1]]),
        np.full(4, RATE),
        1,
        losses,
        new_counters(len(tasks)),
        tasks,
        new_scratch(3 * RUN, WORDS, inputs.shape[1]),
        cbow.new_run_room(RUN, radius),
    )

    assert losses[0] == pytest.approx(wanted_loss, rel=1e-3)
    reference.assert_same_change(inputs, wanted_inputs, before[0])
    reference.assert_same_change(outputs, wanted_outputs, before[1])
    if is_weighted:
        reference.assert_same_change(weights, wanted_weights, before[2], tolerance=0.03)
