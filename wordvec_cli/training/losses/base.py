"""What training and the queries must know of a loss."""

from abc import ABC, abstractmethod

from wordvec_cli.core.arrays import Doubles


class Loss(ABC):
    code: int
    """Its branch in the kernel. Passing one kernel to another would defeat numba's cache."""
    draws_noise = True
    """Otherwise every example meets every context, so that no two can run at once."""
    is_relative_to_noise = False
    """Whether its products are log probabilities less those of the noise."""

    @abstractmethod
    def untrained(self, noise: Doubles, candidates: int) -> float:
        """The most that an example can expect to cost while every dot product is zero."""
