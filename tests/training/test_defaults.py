import numpy as np

from wordvec_cli.training.defaults import for_corpus
from wordvec_cli.training.settings import Settings


def zipf(tokens, words=50_000):
    shares = 1 / np.arange(1, words + 1)
    return (tokens * shares / shares.sum()).astype(np.int64)


def test_a_larger_corpus_gets_cbow_and_fewer_epochs():
    small, large = (for_corpus(Settings(), zipf(tokens)) for tokens in (2e6, 2e7))
    assert (small.model, small.epochs, large.model, large.epochs) == ("skipgram", 24, "cbow", 11)


def test_a_tuned_command_keeps_its_model_at_any_size():
    for settings in (Settings(lr=0.025), Settings(window="line"), Settings(pairs=True)):
        assert for_corpus(settings, zipf(2e7)).model == "skipgram"


def test_a_small_vocabulary_is_thinned_less():
    samples = [for_corpus(Settings(), zipf(2e7, words)).sample for words in (500_000, 500, 3)]
    assert samples == [1e-4, 1e-3, 0]
