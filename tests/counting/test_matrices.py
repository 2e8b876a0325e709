from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import cells_of, topic_text, window_pairs
from wordvec_cli.core.matrix import Cells
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting import summing, window_counts
from wordvec_cli.counting.matrices import count_matrix
from wordvec_cli.counting.merging import merge_matrices, merge_vocabularies
from wordvec_cli.counting.settings import CountSettings
from wordvec_cli.errors import WvError
from wordvec_cli.parallel import Workers
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter
from wordvec_cli.text.word_counter import count_words


@pytest.fixture
def count(write):
    def count_text(text, unit="windows", vocabulary=None, **options):
        options.setdefault("min_count", None if vocabulary else 1)
        return count_matrix(
            TextSource([write(text)]), CountSettings(unit, **options), vocabulary, 2
        )

    return count_text


@given(
    st.text("abc   \n", max_size=120),
    st.sampled_from([1, 3, 17, "line"]),
    st.sampled_from(["harmonic", "flat"]),
    st.sampled_from(["symmetric", "left", "right"]),
)
def test_windows_match_a_brute_force_count(count, monkeypatch, text, window, weighting, direction):
    monkeypatch.setattr(window_counts, "_SHORTEST_STRETCH", 3)
    text, wanted = "a b\n" + text, Counter()
    for word, context, offset in window_pairs(text, 999 if window == "line" else window):
        if direction != ("right" if offset < 0 else "left"):
            wanted[word, context] += 1 / abs(offset) if weighting == "harmonic" else 1
    options = dict(window=window, weighting=weighting, direction=direction)
    whole, spilled = (cells_of(count(text, memory=size, **options)) for size in (1 << 30, 1))
    assert whole == pytest.approx(wanted, rel=1e-6)
    assert spilled == whole


def test_a_large_vocabulary(count):
    text = " ".join(str(n * 7919 % 9001) for n in range(20_000))
    wanted = Counter(pair[:2] for pair in window_pairs(text, 2))
    assert cells_of(count(text, window=2, weighting="flat")) == wanted


def test_counts_stay_exact_past_float32(count):
    matrix = count("a " * (2**23 + 2), window=1, direction="symmetric")
    assert cells_of(matrix) == {("a", "a"): 2**24 + 2}
    assert cells_of(count(f"a b {2**40}\na b 1\n", "pairs")) == {("a", "b"): 2**40 + 1}


class Endless:
    """Stands for an array of ones that is too long to hold."""

    def __init__(self, dtype):
        self.dtype = dtype

    def __getitem__(self, span):
        assert span.start > 2**32
        return np.ones(span.stop - span.start, self.dtype)


def test_offsets_past_2_to_the_31():
    cells = Cells(np.array([0, 2**33, 2**33 + 1]), Endless(np.int32), Endless(float), 2)
    assert cells.band(slice(1, 2)).to_scipy(2).toarray().tolist() == [[0, 1]]


def test_a_running_sum_keeps_few_terms(count):
    cells = count("a b\n").cells
    with Workers(1) as workers:
        total = summing.RunningSum(1, workers)
        for _ in range(300):
            total.add(cells)
        assert sum(map(len, total._levels)) < 20
        assert total.total().values[:].tolist() == [300, 300]


@given(
    st.lists(
        st.tuples(st.sampled_from("ab"), st.sampled_from("xyz"), st.integers(1, 99)), min_size=1
    ),
    st.sampled_from("\t ,;"),
)
def test_any_counted_pairs(count, monkeypatch, rows, separator):
    monkeypatch.setattr(summing, "_LOOSE_CELLS", 4)
    wanted = Counter()
    for word, context, number in rows:
        wanted[word, context] += number / 4
    text = "".join(separator.join([w, c, str(n / 4)]) + "\n" for w, c, n in rows)
    assert cells_of(count(text, "pairs")) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "a\tx\n\na\tx\nb y\n",
        "word,context\r\na,x\r\n,\r\na,x\r\nb,y",
        'My data\nuser;item;n\n"a";x;2,0\nb;y;1\n',
    ],
)
def test_pairs_as_people_save_them(count, text):
    assert cells_of(count(text, "pairs")) == {("a", "x"): 2, ("b", "y"): 1}


@pytest.mark.parametrize("bad", ["-1", "nan", "inf", "many"])
def test_a_bad_count_is_named(count, bad):
    with pytest.raises(WvError, match=f"line 3: the count '{bad}'"):
        count(f"a b 1\na c 2\na d {bad}\n", "pairs")


def test_documents_keep_their_line_numbers(count):
    matrix = count("a a b\n\nb\n", "documents")
    assert cells_of(matrix) == {("a", "1"): 2, ("b", "1"): 1, ("b", "3"): 1}
    assert matrix.contexts.counts.tolist() == [3, 0, 1]


SHARDS = [topic_text(3, 40, 30, seed) for seed in range(3)]


@pytest.mark.parametrize("unit", ["windows", "documents"])
def test_shards_of_one_vocabulary_merge_to_a_single_run(count, write, unit):
    vocabulary = VocabularyFilter(5).choose(count_words(TextSource([write("".join(SHARDS))])), "")[
        1
    ]
    whole = count("".join(SHARDS), unit, vocabulary)
    merged = merge_matrices([count(text, unit, vocabulary) for text in SHARDS], None, 2)
    assert cells_of(merged) == cells_of(whole)
    assert np.array_equal(merged.words.counts, vocabulary.counts)


def test_pruning_comes_after_the_sum(count):
    shards = [count(text, "documents") for text in ("a b\n", "c b\n")]
    assert cells_of(merge_matrices(shards, VocabularyFilter(2), 1)) == {
        ("b", "1"): 1,
        ("b", "2"): 1,
    }
    shards = [count(text, "pairs") for text in ("a x\nb y\n", "c z\na x\n")]
    assert cells_of(merge_matrices(shards, VocabularyFilter(2), 1)) == {("a", "x"): 2}


def test_shards_whose_sum_would_be_wrong_are_refused(count):
    first = count("a b a b\n")
    for other, message in [
        (count("a c\n"), "another vocabulary"),
        (count("a b\n", window=2), "other settings.*window 2, not 10"),
        (count("a b\n", "pairs"), "other settings"),
        (count("a b a b c\n", min_count=2), "dropped its own rare words"),
    ]:
        with pytest.raises(WvError, match=message):
            merge_matrices([first, other], None, 1)


def test_a_pruned_vocabulary_is_refused():
    counts = 3000 // np.arange(1, 3001)
    whole = Vocabulary.numbered(3000, 0).with_counts(counts)
    pruned = whole.take(np.flatnonzero(counts >= 5))
    assert merge_vocabularies(
        [("a", whole), ("b", whole)], VocabularyFilter(6000)
    ).counts.tolist() == [6000]
    with pytest.raises(WvError, match="b has no word rarer than 5"):
        merge_vocabularies([("a", whole), ("b", pruned)], VocabularyFilter())
