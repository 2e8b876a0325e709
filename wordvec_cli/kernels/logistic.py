"""The exponential and the logistic function, on lanes or a tile."""

from wordvec_cli.kernels import simd
from wordvec_cli.kernels.compiler import inline
from wordvec_cli.kernels.simd import Tile


@inline
def exp_negative(x: Tile) -> Tile:
    """exp(x) for x <= 0, as a Taylor polynomial in x/32 squared five times."""
    y = simd.maximum(-20.0, x) * (1 / 32)
    power = (((y * (1 / 24) + 1 / 6) * y + 0.5) * y + 1.0) * y + 1.0
    for _ in range(5):
        power = power * power
    return power


@inline
def sigmoid_and_softplus(x: Tile) -> tuple[Tile, Tile]:
    small = exp_negative(simd.copysign(x, -1.0))
    sigmoid = simd.copysign(1.0 / (small + 1.0) - 0.5, x) + 0.5
    # This is log(1 + small) to within 1e-5, and needs no second division.
    log = (((small * 0.03215845 - 0.13606275) * small + 0.28947478) * small - 0.49190896) * small
    return sigmoid, (log + 0.99949556) * small + simd.maximum(0.0, x)
