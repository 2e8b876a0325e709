"""The numbers by which `predict` tells the losses apart. Reading them loads no numba."""

NEGATIVE_SAMPLING, NCE, SOFTMAX = 0, 1, 2
