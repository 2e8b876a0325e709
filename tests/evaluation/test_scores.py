import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordvec_cli as api
from tests.support import ROYALS, evaluate, make_vectors, random_vectors, train_parts
from wordvec_cli.alignment.translation import Translator
from wordvec_cli.api.vectors import wrap
from wordvec_cli.core.vectors import unit
from wordvec_cli.errors import WvError
from wordvec_cli.evaluation import statistics
from wordvec_cli.evaluation.evaluated_model import EvaluatedModel
from wordvec_cli.evaluation.kinds.analogy import Analogy, AnalogySet
from wordvec_cli.evaluation.kinds.baskets import BasketSet
from wordvec_cli.evaluation.kinds.similarity import SimilaritySet
from wordvec_cli.evaluation.reading import read_sets
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.topk import nearest as search


def analogies(*lines):
    rows = map(str.split, lines)
    return AnalogySet("set", [Analogy(a, b, c, (d,), section) for section, a, b, c, d in rows])


def evaluate_translation(translator, paths, settings):
    model = EvaluatedModel(translator.source, settings, translator=translator)
    return [test.score(model, None) for test in read_sets(paths, translates=True)]


def plain_spearman(first, second):
    ranks = [[(side < x).sum() + (side == x).sum() / 2 for x in side] for side in (first, second)]
    return np.corrcoef(*ranks)[0, 1]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_spearman_shares_tied_ranks(rows):
    first, second = np.array([(0, 1), (1, 0), *rows], float).T
    assert statistics.spearman(first, second) == pytest.approx(
        plain_spearman(first, second), abs=1e-9
    )


def test_resampling_by_weights_is_the_plain_bootstrap():
    first, second = np.random.default_rng(0).integers(9, size=(2, 30)).astype(float)
    draws = np.random.default_rng(5).integers(30, size=(3, 30))
    wanted = [plain_spearman(first[draw], second[draw]) for draw in draws]
    assert statistics.resampled_spearman([first], second, 5)[0, :3] == pytest.approx(wanted)


def test_the_interval_of_an_accuracy():
    (resampled,) = statistics.resampled_means([np.arange(400.0) % 2], 1)
    assert statistics.interval(resampled) == pytest.approx((0.451, 0.549), abs=0.01)


def test_analogies_fold_case_skip_unknown_words_and_sum_sections():
    test = analogies(
        "family MAN King woman queen", "family man king woman apple", "gram1 man king woman duchess"
    )
    # The variants of a given word are no answers, however many lie nearest.
    variants = dict.fromkeys(["King", "KING", "kinG", "Woman", "MAN"], (1, -1, 0, 0))
    (score,) = evaluate(
        make_vectors(ROYALS | variants | {"queen": [1, -0.9, 0, 0]}), [test], EvalSettings()
    )
    assert (score.score, score.covered, score.total) == (0.5, 2, 3)
    assert [(part.section, part.score, part.total) for part in score.sections] == [
        ("family", 0.5, 2),
        ("gram1", None, 1),
        ("semantic", 0.5, 2),
        ("syntactic", None, 1),
    ]


def test_a_comparison_is_paired_on_the_items_that_both_cover():
    ours, theirs = random_vectors(200, 8), random_vectors(150, 8, seed=1)
    rows = unit(ours.rows())
    test = SimilaritySet(
        "set", [(f"w{n}", f"w{n + 1}", float(rows[n] @ rows[n + 1])) for n in range(199)]
    )
    (score,) = evaluate(ours, [test], EvalSettings(), theirs)
    assert (score.covered, score.score) == (149, pytest.approx(1))
    assert score.against.interval[0] < score.against.difference < score.against.interval[1]
    assert score.against.p_value < 0.01
    (same,) = evaluate(ours, [test], EvalSettings(), ours)
    assert (same.against.difference, same.against.p_value) == (0, 1)


def test_baskets_hide_their_last_item():
    test = BasketSet(
        "set", [["king", "prince"], ["king", "king", "man"], ["king", "moon"], ["king"]]
    )
    recalls = [evaluate(make_vectors(ROYALS), [test], EvalSettings(k=k))[0] for k in (1, 2)]
    assert [(one.metric, one.score, one.covered) for one in recalls] == [
        ("recall@1", 0.5, 2),
        ("recall@2", 1, 2),
    ]


def test_a_set_with_nothing_covered_is_an_error():
    with pytest.raises(WvError, match="cover 0 of its 1 items"):
        evaluate(make_vectors(ROYALS), [analogies("s man king woman queen")], EvalSettings(top=3))


def test_a_row_of_zeros_is_an_absent_word(write):
    # It must not hide a variant that has a vector, either.
    vectors = make_vectors({"KING": [0, 0, 0, 0]} | ROYALS)
    pairs = [("king", "prince", 9.0), ("king", "apple", 1.0), ("king", "nothing", 5.0)]
    questions = "s man king woman queen", "s man king nothing queen", "s man king woman nothing"
    scores = evaluate(vectors, [SimilaritySet("set", pairs), analogies(*questions)], EvalSettings())
    dictionary = write("king prince\nman nothing\nnothing man\n")
    scores += evaluate_translation(
        Translator(None, vectors, vectors, "nn"), [dictionary], EvalSettings()
    )
    assert [(one.score, one.covered) for one in scores] == [(pytest.approx(1), 2), (1, 1), (1, 1)]
    with pytest.raises(WvError, match="'nothing' has only a row of zeros"):
        api.analogy(wrap(vectors), "king", "nothing", "woman")
    with pytest.raises(WvError, match="'nothing' has only a row of zeros"):
        api.translate(None, wrap(vectors), wrap(vectors), "nothing")


@pytest.mark.parametrize(
    ("first", "second", "is_merged"),
    [("maße", "masse", False), ("k\u0131r", "kir", False), ("\ufb01n", "fin", False),
     ("İzmir", "izmir", True), ("Été", "été", True)],
)  # fmt: skip
def test_only_what_lower_case_merges_is_folded(first, second, is_merged):
    vectors = make_vectors({first: [1, 0], second: [0, 1], "east": [9, 1], "north": [1, 9]})
    test = SimilaritySet("set", [(second, "north", 9.0), (second, "east", 1.0)])
    assert evaluate(vectors, [test], EvalSettings())[0].score == pytest.approx(
        -1 if is_merged else 1
    )


def test_baskets_score_as_a_plain_ranking_does(monkeypatch):
    monkeypatch.setattr(search, "_NUMBERS_IN_TILE", 200)
    vectors, random = random_vectors(120, 4), np.random.default_rng(1)
    vectors.rows()[::7] = 0
    rows, has_vector = unit(vectors.rows()), vectors.rows().any(axis=1) & (np.arange(120) < 100)
    baskets = [random.integers(120, size=size) for size in random.choice([2, 5, 200], 600)]
    hits = []
    for *others, hidden in baskets:
        shown = [item for item in set(others) - {hidden} if has_vector[item]]
        if shown and has_vector[hidden]:
            scores = np.where(has_vector, rows @ rows[shown].sum(axis=0), -np.inf)
            scores[shown] = -np.inf
            hits.append(np.sum(scores > scores[hidden]) < 10)
    test = BasketSet("set", [[f"w{item}" for item in basket] for basket in baskets])
    (score,) = evaluate(vectors, [test], EvalSettings(top=100))
    assert (score.score, score.covered) == (np.mean(hits), len(hits))


def test_one_long_basket_takes_little_memory():
    vectors, short = random_vectors(3000, 4), [[f"w{n}", f"w{n + 1}"] for n in range(1000)]
    peaks = []
    for baskets in (short, [*short, list(vectors.words)]):
        tracemalloc.start()
        evaluate(vectors, [BasketSet("set", baskets)], EvalSettings(), threads=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0]


def test_a_signature_names_whatever_changes_the_score(write):
    vectors = train_parts(
        ["king man woman queen King"] * 20, api.Settings(dim=4, epochs=1, subwords="3-4")
    )
    dictionary, test = write("king queen\nkings man\n"), analogies("s man king woman queen")

    def translation(among=None, **settings):
        translator = Translator(None, vectors, vectors, "nn", among)
        return evaluate_translation(translator, [dictionary], EvalSettings(**settings))

    scores = [
        *map(translation, (None, 3, 4, np.array([1, 2]), np.array([1, 3]))),
        translation(skip_unknown=True),
        *(evaluate(vectors, [test], EvalSettings(), other) for other in (None, vectors)),
        evaluate(vectors, [test], EvalSettings(), make_vectors(ROYALS)),
        *(
            evaluate(vectors, [BasketSet("set", [["man", last]])], EvalSettings())
            for last in ("king", "King")
        ),
    ]
    assert len({score.signature for (score,) in scores}) == len(scores)
    (capitals,) = evaluate(vectors, [analogies("s Man King Woman Queen")], EvalSettings())
    assert capitals.signature == evaluate(vectors, [test], EvalSettings())[0].signature
