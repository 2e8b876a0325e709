"""Random numbers that depend only on a seed and a position, never on which thread asks."""

import numpy as np

from wordvec_cli.kernels.compiler import inline

# Kernels index with unsigned integers where it matters: numba then omits its test for negative
# indices. Mixing one with a signed integer gives a float, so both sides are converted.
U = np.uint64


@inline
def random_bits(seed: int, position: int) -> np.uint64:
    """Number `position` of the SplitMix64 sequence that starts at `seed`."""
    bits = U(seed) + U(position) * U(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> U(30))) * U(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> U(27))) * U(0x94D049BB133111EB)
    return bits ^ (bits >> U(31))


@inline
def advance(bits: np.uint64) -> np.uint64:
    """A linear congruential step: cheaper, for a sequence of which only the high half is used."""
    return bits * U(6364136223846793005) + U(1442695040888963407)


@inline
def below(bits: np.uint64, bound: int) -> int:
    """An integer under `bound`, from the high half of `bits`."""
    return np.int64(((bits >> U(32)) * U(bound)) >> U(32))


@inline
def low_half(bits: np.uint64) -> np.uint32:
    return np.uint32(bits)
