from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import topic_text, window_pairs
from wordvec_cli.core.subsampling import keep_chances
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.errors import WvError
from wordvec_cli.text.corpus import encode_text
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter


def pairs_of(path, window, sample=0, dynamic=False, most_pairs=0):
    corpus = encode_text(TextSource([path]), VocabularyFilter(), 1)
    windowing, words = (
        Windowing(corpus, window, sample, dynamic, most_pairs),
        list(corpus.words),
    )
    shards = [windowing.shard(n, 7, windowing.new_windows()) for n in range(len(windowing))]
    assert all(shard.pair_count <= windowing.most_pairs for shard in shards)
    return [(words[a], words[b]) for shard in shards for a, b in shard.pairs().tolist()]


@given(st.text("abc   \n", max_size=150), st.sampled_from([1, 2, 9, 5000, "line"]))
def test_every_pair_in_the_window(write, text, window):
    text = "a b\n" + text
    wanted = window_pairs(text, 5000 if window == "line" else window)
    assert pairs_of(write(text), window) == [pair[:2] for pair in wanted]


@pytest.mark.parametrize("window", [3, "line"])
def test_cuts_between_shards_lose_nothing(write, window):
    text = topic_text(3, 9, 900) + " ".join(map(str, range(400))) + "\n" + topic_text(3, 9, 10)
    wanted = window_pairs(text, 400 if window == "line" else window)
    assert pairs_of(write(text), window) == [pair[:2] for pair in wanted]


def test_subsampling_does_not_depend_on_the_cuts(write):
    path = write(topic_text(2, 30, 4000).replace("\n", " "))
    assert pairs_of(path, 5, 1e-3, True) == pairs_of(path, 5, 1e-3, True, most_pairs=10**6)


def test_subsampling_follows_its_formula(write):
    assert keep_chances(np.array([900, 99, 1]), 0.01) == pytest.approx(
        [0.11652, 0.41883, 1], abs=1e-5
    )
    centres = Counter(word for word, _ in pairs_of(write(("a " * 9 + "b ") * 20_000), 1, 0.01))
    assert centres["a"] / 2 == pytest.approx(180_000 * 0.11652, rel=0.03)
    assert centres["b"] / 2 == pytest.approx(20_000 * 0.41623, rel=0.03)


def test_a_dynamic_window_draws_its_radius_uniformly(write):
    pairs = pairs_of(write(" ".join(map(str, range(20_000)))), 4, dynamic=True)
    distances = np.bincount([abs(int(a) - int(b)) for a, b in pairs])
    assert distances[1:] / 40_000 == pytest.approx([1, 0.75, 0.5, 0.25], abs=0.02)


def test_a_whole_line_window_refuses_a_huge_line(write):
    with pytest.raises(WvError, match="more than 10,000 tokens"):
        pairs_of(write("a b " * 5001), "line")
