"""An autoencoder with one hidden layer on each side: its loss and its gradients."""

from dataclasses import dataclass

import numpy as np

from wordvec_cli.core.arrays import Floats
from wordvec_cli.reduction.settings import Variant


@dataclass(frozen=True)
class Network:
    """`parameters` holds a matrix and a bias for each of four layers.

    A variational encoder gives the means of the code, and after them the logs of its variances.
    """

    parameters: list[Floats]
    variant: Variant
    strength: float

    @property
    def dim(self) -> int:
        return len(self.parameters[4])

    def noise_width(self) -> int:
        """How many standard normal numbers `gradients` needs for each row."""
        widths = {"denoising": len(self.parameters[0]), "variational": self.dim}
        return widths.get(self.variant, 0)

    def _half(self, first: int, rows: Floats) -> tuple[Floats, Floats]:
        inner, inner_bias, outer, outer_bias = self.parameters[first : first + 4]
        hidden = np.tanh(rows @ inner + inner_bias)
        return hidden, hidden @ outer + outer_bias

    def _back(
        self, first: int, rows: Floats, hidden: Floats, by_output: Floats
    ) -> tuple[list[Floats], Floats]:
        by_sums = by_output @ self.parameters[first + 2].T * (1 - hidden * hidden)
        inner = [rows.T @ by_sums, by_sums.sum(axis=0)]
        return [*inner, hidden.T @ by_output, by_output.sum(axis=0)], by_sums

    def reconstruct(self, rows: Floats) -> Floats:
        return self._half(4, self._half(0, rows)[1][:, : self.dim])[1]

    def gradients(self, rows: Floats, noise: Floats) -> tuple[float, list[Floats]]:
        """Of the summed loss: half the squared error, plus the variant's penalty."""
        seen = rows + self.strength * noise if self.variant == "denoising" else rows
        encoded, head = self._half(0, seen)
        code = means = head[:, : self.dim]
        if self.variant == "variational":
            deviations: Floats = np.exp(head[:, self.dim :] / 2)
            code = means + noise * deviations
        decoded, output = self._half(4, code)
        error = output - rows
        loss = np.square(error).sum() / 2
        decoder, by_sums = self._back(4, code, decoded, error)
        by_head = by_sums @ self.parameters[4].T
        if self.variant == "sparse":
            loss += self.strength * np.abs(code).sum()
            by_head += self.strength * np.sign(code)
        elif self.variant == "variational":
            excess = deviations * deviations - 1
            loss += self.strength * (means * means + excess - head[:, self.dim :]).sum() / 2
            by_logs = (by_head * noise * deviations + self.strength * excess) / 2
            by_head = np.hstack([by_head + self.strength * means, by_logs])
        return float(loss), self._back(0, seen, encoded, by_head)[0] + decoder
