"""The table of losses, which `--loss` chooses from."""

from wordvec_cli.training.losses import base, nce, negative, softmax

LOSSES: dict[str, base.Loss] = {
    "negative": negative.NegativeSampling(),
    "softmax": softmax.Softmax(),
    "nce": nce.NoiseContrastive(),
}
