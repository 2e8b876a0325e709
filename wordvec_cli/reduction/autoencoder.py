"""Training an autoencoder, which starts as PCA and bends from there."""

import math

import numpy as np

from wordvec_cli import progress
from wordvec_cli.core.adam import Adam
from wordvec_cli.core.arrays import Floats, check_memory
from wordvec_cli.core.maps import Layer, Transform
from wordvec_cli.core.tiles import row_tiles, tiles
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.reduction.network import Network
from wordvec_cli.reduction.pca import Components, principal_components
from wordvec_cli.reduction.settings import ReduceSettings

_STRENGTHS = {"plain": 0.0, "sparse": 0.1, "denoising": 0.3, "variational": 0.1}
_FEWEST_HIDDEN = 64
_ROWS_IN_BATCH, _ROWS_IN_TILE = 512, 256
_RATE = 0.05
_WARM_UP_STEPS = 50
# tanh is nearly straight this far from zero.
_LINEAR_REACH = 0.3
_FIRST_LOG_VARIANCE = -4


def autoencoder(
    vectors: VectorSet, settings: ReduceSettings, workers: Workers
) -> tuple[Transform, float]:
    """The encoder, and the share of the variance that the decoder gets back."""
    assert settings.dim is not None
    hidden = settings.hidden or max(_FEWEST_HIDDEN, 2 * settings.dim, vectors.dim)
    if settings.dim > min(vectors.dim, hidden):
        raise UsageError(f"--dim cannot exceed the input's {vectors.dim} dimensions, or --hidden")
    check_memory(200 * hidden * vectors.dim, "this autoencoder", "lower --hidden")
    components = principal_components(vectors, settings.dim, workers)
    random = np.random.default_rng(settings.seed)
    mean, scale = components.mean.astype(np.float32), math.sqrt(components.variances.mean())
    network = _start(components, settings, hidden, random)
    known = np.flatnonzero(vectors.norms)

    def gradients(batch: tuple[Floats, Floats]) -> list[Floats]:
        with np.errstate(all="ignore"):
            return network.gradients(*batch)[1]

    optimizer, steps = Adam(network.parameters), settings.steps
    rate = _RATE / math.sqrt(hidden * vectors.dim) ** 0.8
    with progress.task("training", steps, "steps") as task, np.errstate(all="ignore"):
        for step in range(steps):
            rows = (vectors.rows(random.choice(known, _ROWS_IN_BATCH)) - mean) / scale
            noise = random.standard_normal((len(rows), network.noise_width()), np.float32)
            batches = [(rows[tile], noise[tile]) for tile in tiles(len(rows), _ROWS_IN_TILE)]
            sums = [
                sum(terms[1:], terms[0])
                for terms in zip(*workers.map(gradients, batches), strict=True)
            ]
            optimizer.step(sums, rate * min((step + 1) / _WARM_UP_STEPS, 1 - step / steps))
            task.advance(1)
    if not all(np.isfinite(array).all() for array in network.parameters):
        raise WvError("the autoencoder diverged; lower --strength")

    def squared_error(span: slice) -> float:
        rows = (vectors.rows(known[span]) - mean) / scale
        return float(np.square(network.reconstruct(rows) - rows).sum(dtype=float))

    lost = sum(workers.map(squared_error, row_tiles(len(known), hidden)))
    inner, inner_bias, outer, outer_bias = network.parameters[:4]
    layers = [
        Layer(inner / scale, inner_bias),
        Layer(outer[:, : settings.dim], outer_bias[: settings.dim]),
    ]
    return Transform(layers, mean, space=vectors.space), 1 - lost / (len(known) - 1) / vectors.dim


def _start(
    components: Components, settings: ReduceSettings, hidden: int, random: np.random.Generator
) -> Network:
    """The first hidden units carry the principal components. The others have no say as yet."""
    assert settings.dim is not None
    dim, variant, size = settings.dim, settings.variant, len(components.mean)
    axes = components.directions[:, :dim]
    deviations = np.sqrt(np.maximum(components.variances[:dim] / components.variances.mean(), 1))
    gains = np.diag(_LINEAR_REACH / deviations)
    parameters = []
    head = 2 * dim if variant == "variational" else dim
    for inputs, outputs, into, out_of in (
        (size, head, axes @ gains, np.linalg.inv(gains)),
        (dim, size, gains, np.linalg.inv(gains) @ axes.T),
    ):
        inner = random.normal(size=(inputs, hidden)) / math.sqrt(inputs)
        bias, outer = random.normal(size=hidden), np.zeros((hidden, outputs))
        inner[:, :dim], bias[:dim], outer[:dim, : out_of.shape[1]] = into, 0, out_of
        parameters += [inner, bias, outer, np.zeros(outputs)]
    parameters[3][dim:] = _FIRST_LOG_VARIANCE
    strength = _STRENGTHS[variant] if settings.strength is None else settings.strength
    return Network([array.astype(np.float32) for array in parameters], variant, strength)
