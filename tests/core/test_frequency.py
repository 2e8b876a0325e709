from dataclasses import replace

import numpy as np
import pytest

from tests.support import evaluate, make_vectors
from wordvec_cli.alignment import quality, reranking
from wordvec_cli.conversion.shrinking import shrink
from wordvec_cli.core.frequency import frequency_ranks, frequent_ids, is_alphabetical
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation.kinds.similarity import SimilaritySet
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.plotting.scene import compose_scene
from wordvec_cli.plotting.settings import PlotSettings
from wordvec_cli.queries.embedding import sif_weights
from wordvec_cli.queries.lookup import allowed_rows
from wordvec_cli.queries.stability import agreement

WORDS = ["".join(row) for row in np.random.default_rng(0).choice(list("abcdeFGH"), (400, 9))]


def file_of(words, counts=None):
    vectors = make_vectors(
        dict(zip(words, np.random.default_rng(0).normal(size=(len(words), 4)), strict=True))
    )
    counts = np.zeros(len(words), np.int64) if counts is None else counts
    return replace(vectors, words=vectors.words.with_counts(counts))


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (sorted(WORDS), True),
        (sorted(WORDS, key=str.lower), True),
        (["</s>", *sorted(WORDS, reverse=True)], True),
        (WORDS, False),
        (WORDS[:40] + sorted(WORDS[40:]), False),
        ([str(number) for number in range(10_000)], False),
    ],
    ids=["bytes", "no case", "reversed", "unsorted", "sorted ties", "row numbers"],
)
def test_which_orders_are_alphabetical(words, wanted):
    assert is_alphabetical(file_of(words)) == wanted


def test_frequent_words_come_from_counts_then_order_then_an_even_sample():
    counted = file_of(sorted(WORDS), np.arange(400))
    counted.rows()[398] = 0
    assert frequent_ids(counted, 3).tolist() == [399, 397, 396]
    assert frequency_ranks(counted)[:2].tolist() == [399, 398]
    assert frequent_ids(file_of(WORDS), 4).tolist() == [0, 1, 2, 3]
    assert frequent_ids(file_of(sorted(WORDS)), 4).tolist() == [0, 100, 200, 300]


@pytest.mark.parametrize(
    "job",
    [
        lambda vectors: shrink(vectors, None, 30),
        lambda vectors: compose_scene([vectors], PlotSettings(top=30)),
        lambda vectors: agreement([vectors, vectors], 3, 30, None),
        lambda vectors: evaluate(vectors, [], EvalSettings(top=30)),
        lambda vectors: allowed_rows(vectors, 30),
    ],
    ids=["convert", "plot", "stability", "eval", "among"],
)
def test_taking_the_first_words_says_if_they_are_not_the_frequent_ones(notes, job):
    for vectors in file_of(WORDS), file_of(sorted(WORDS), np.arange(400)[::-1]):
        job(vectors)
    assert not notes
    job(file_of(sorted(WORDS))), job(file_of(WORDS, np.arange(400)))
    assert "alphabetical order, so its first 30" in notes[0]
    assert "not in order of count" in notes[1]


def test_a_sorted_file_is_scored_by_its_lower_case_variants():
    vectors = file_of(sorted([*WORDS, "KING", "King", "king", "queen", "pawn"]))
    for word, sign in {"KING": -1, "King": -1, "king": 1, "queen": 1, "pawn": -1}.items():
        vectors.rows()[vectors.words.find(word)] = sign
    test = SimilaritySet("set", [("king", "queen", 9.0), ("king", "pawn", 1.0)])
    assert evaluate(vectors, [test], EvalSettings())[0].score == pytest.approx(1)


def test_alignment_does_not_take_the_alphabet_for_frequency():
    usual, alphabetical = file_of(WORDS), file_of(sorted(WORDS))
    own, candidates = np.array([0]), np.array([[0, 300]])
    assert reranking.signs(["a"], own, usual, usual, candidates)[0, :, 0].tolist() == [1, 0.5]
    assert not reranking.signs(["a"], own, usual, alphabetical, candidates)[..., 0].any()
    with pytest.raises(WvError, match="alphabetical order"):
        quality.verdict({"seeds": 8, "lead_over_decoy": 0}, usual, alphabetical)


def test_sif_takes_no_weights_from_an_alphabetical_order():
    ids = np.array([0, 399])
    assert sif_weights(file_of(sorted(WORDS)), ids).tolist() == [1, 1]
    assert np.diff(sif_weights(file_of(WORDS), ids)) > 0.5
