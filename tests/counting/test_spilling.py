from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordvec_cli.core import ordering
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.counting.spilling import SpilledCounts
from wordvec_cli.counting.vocabularies import vocabulary_of
from wordvec_cli.counting.windows import Windowing
from wordvec_cli.errors import WvError
from wordvec_cli.streams.spool import Spool
from wordvec_cli.text.corpus import Corpus
from wordvec_cli.text.source import TextSource
from wordvec_cli.text.vocabulary_filter import VocabularyFilter

PARTS = st.sampled_from([b"", b"\0", b"a", b"b", b"\xff", b"http://a.b/", b"x" * 150])


@given(st.lists(st.lists(PARTS, max_size=4).map(b"".join), max_size=40))
def test_words_sort_as_python_sorts_their_bytes(monkeypatch, words):
    monkeypatch.setattr(ordering, "_FEWEST_FOR_ARRAYS", 2)
    assert [words[i] for i in Vocabulary.of(words, np.zeros(len(words), int)).order] == sorted(
        words
    )


@pytest.mark.parametrize(("size", "first"), [(1, 0), (12, 1), (2500, 0)])
def test_numbered_rows(size, first):
    assert list(Vocabulary.numbered(size, first)) == [str(n) for n in range(first, first + size)]


@pytest.fixture(scope="module")
def many_words(tmp_path_factory):
    words = [b"w%x" % n for n in np.random.default_rng(0).zipf(1.15, 500_000).tolist()]
    path = tmp_path_factory.mktemp("words") / "text"
    path.write_bytes(b" ".join(words))
    return TextSource([path]), sorted(Counter(words).items(), key=lambda item: (-item[1], item[0]))


@pytest.mark.parametrize(
    ("min_count", "max_size", "threads"), [(1, None, 1), (2, None, 3), (1, 50_000, 2)]
)
def test_counts_past_the_budget_are_exact(many_words, monkeypatch, min_count, max_size, threads):
    source, counts = many_words
    runs, add = [], SpilledCounts.add
    monkeypatch.setattr(SpilledCounts, "add", lambda self, table: runs.append(add(self, table)))
    lines = b"".join(
        vocabulary_of(source, VocabularyFilter(min_count, max_size), 40 << 20, threads)
    )
    assert len(runs) > 2
    assert lines == b"".join(
        [b"%b\t%d\n" % item for item in counts if item[1] >= min_count][:max_size]
    )


def test_a_spilled_count_that_keeps_nothing_says_so(many_words):
    with pytest.raises(WvError, match=f"the most is {many_words[1][0][1]}"):
        list(vocabulary_of(many_words[0], VocabularyFilter(10**7), 40 << 20, 1))


def test_a_spool_reaches_past_two_to_the_31():
    spool = Spool(np.int32)
    spool.append(np.zeros(2 << 20, np.int32))
    spool.write(2**31 + 5, np.arange(3))  # The file is sparse.
    assert spool[2**31 + 6 :].tolist() == spool.mapped()[-2:].tolist() == [1, 2]


def test_windows_are_found_past_two_to_the_31():
    spool, start = Spool(np.int32), 2**31 + 100_000
    spool.append(np.zeros(2 << 20, np.int32))
    spool.write(start, np.array([-1, 1, 2, -1]))
    words = Vocabulary.of([b"a", b"b", b"c"], np.array([start, 1, 1]))
    windowing = Windowing(Corpus("text", spool, words, words, "", True, []), 1, 0, False, 40_000)
    pairs = windowing.shard(len(windowing) - 1, 1, windowing.new_windows()).pairs()
    assert pairs[-2:].tolist() == [[1, 2], [2, 1]]


def test_many_runs_may_start_with_the_same_word(write):
    source = TextSource([write(" ".join(f"w{n}" for n in range(6000)) + "\n")] * 5)
    lines = b"".join(vocabulary_of(source, VocabularyFilter(), 1 << 20, 1)).splitlines()
    assert sorted(lines) == sorted(b"w%d\t5" % n for n in range(6000))
