from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import wordvec_cli as api
from tests.kernels.reference import random_rows
from tests.support import evaluate, topic_purity, topic_text, train_parts
from wordvec_cli import Settings
from wordvec_cli.api.vectors import wrap
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.evaluation.reading import read_sets
from wordvec_cli.evaluation.settings import EvalSettings
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.parallel import Workers
from wordvec_cli.text.subwords import compose, ngram_buckets
from wordvec_cli.training.subwords import WithSubwords

LINES = topic_text(6, 40, 3000).splitlines()


def trained(threads=None, **options):
    return train_parts(LINES, Settings(**{"dim": 16, "epochs": 4} | options), threads=threads)


@pytest.mark.parametrize("word_weight", [1, 4])
def test_every_ngram_takes_its_words_whole_steps(word_weight):
    words = [b"walk", b"walked", b"talked", b"aaaaa", "é中".encode()]
    composed, steps = random_rows(5, 16, 1), random_rows(5, 16, 2)

    def train(*_):
        composed[:] += steps
        return 0.0, 1

    inner = SimpleNamespace(cuts=None, shards_per_round=1, unit="", decays=True, train=train)
    model = WithSubwords(
        inner, composed, Vocabulary.of(words, np.ones(5, int)), np.ones(5), (2, 4), word_weight
    )
    before = composed.copy()
    with Workers(2) as workers:
        model.train(SimpleNamespace(first_rate=1e-3), workers)

    buckets = model.subwords(16).buckets
    starts, ids = ngram_buckets(words, 2, 4, buckets)
    members = np.hstack([word_weight * np.eye(5), np.zeros((5, buckets))])
    np.add.at(members, (np.repeat(np.arange(5), np.diff(starts)), 5 + ids), 1)
    means = members / members.sum(axis=1, keepdims=True)
    assert np.allclose(composed - before, means @ (members > 0).T @ steps, atol=1e-5)


@pytest.mark.parametrize(
    "options",
    [
        {"subwords": "3-5"},
        {"subwords": "3-5", "model": "cbow"},
        {"position_weights": True, "epochs": 10},
        {"preset": "best", "epochs": 10},
        {"preset": "fast", "epochs": 10},
    ],
    ids=str,
)
def test_models_learn_topics_alike_on_any_threads(options):
    one, three = trained(1, **options), trained(3, **options)
    assert np.array_equal(one.rows(), three.rows())
    assert topic_purity(one) > 0.95
    if one.subwords is not None:
        assert np.array_equal(one.subwords.matrix, three.subwords.matrix)
        assert api.neighbors(wrap(one), "t3w99")[0].word.startswith("t3w")


def test_position_weights_tell_left_from_right():
    """`l` words stand before their marker and `r` words after it; nothing else differs."""
    random = np.random.default_rng(0)
    lines = [
        f"l{n % 6} m{n % 2}" if side else f"m{n % 2} r{n % 6}"
        for n, side in zip(
            random.integers(6, size=8000), random.integers(2, size=8000), strict=True
        )
    ]
    cosines = [
        api.similarity(
            wrap(
                train_parts(
                    lines, Settings("cbow", dim=8, window=1, sample=0, position_weights=flag)
                )
            ),
            "l0",
            "r0",
        )
        for flag in (False, True)
    ]
    assert cosines[0] > 0.95 > cosines[1]


def test_given_options_override_a_preset():
    def options(**given):
        return trained(preset="best", epochs=1, **given).provenance[0]["options"]

    assert (
        options().items() >= {"model": "cbow", "subwords": "3-6", "position_weights": True}.items()
    )
    changed = options(model="skipgram", subwords="none", negatives=2)
    assert (changed["negatives"], changed["emit"]) == (2, "blend")
    assert not {"position_weights", "word_weight"} & set(changed)
    with pytest.raises(UsageError, match="--position-weights does not apply"):
        Settings("skipgram", position_weights=True)
    with pytest.raises(UsageError, match="such as 3-6"):
        Settings(subwords="6-3")
    with pytest.raises(WvError, match="no word is long enough"):
        trained(subwords="20")


def test_a_blend_is_centred_and_more_even():
    plain, blended = trained().rows(), trained(emit="blend").rows()
    spreads = [np.linalg.svd(rows, compute_uv=False) for rows in (plain, blended)]
    assert spreads[1][0] / spreads[1][-1] < spreads[0][0] / spreads[0][-1] / 2
    assert np.linalg.norm(blended.mean(axis=0)) < np.linalg.norm(plain.mean(axis=0)) / 5


@pytest.mark.parametrize("to", ["wv", "fasttext"])
def test_a_file_gives_the_same_vectors_for_all_words(tmp_path, to):
    vectors, unseen = trained(preset="best", epochs=1), [b"t1w999", b"xt2w1"]
    api.save(wrap(vectors), tmp_path / "file", to)
    loaded = load_vectors(tmp_path / "file")
    assert np.allclose(loaded.rows(), vectors.rows(), atol=1e-5)
    assert np.allclose(
        compose(loaded.subwords, unseen), compose(vectors.subwords, unseen), atol=1e-6
    )
    assert (
        len(vectors.subwords.matrix)
        < vectors.subwords.index.shape[1]
        < vectors.subwords.buckets / 10
    )


def test_eval_composes_unseen_words_unless_told_not_to(write):
    vectors = trained(subwords="3-5")
    sets = read_sets(
        [
            write("t0w1 t0w2 9.5\nt0w1 t1w2 1.5\nt2w77 t2w3 8.5\nT3W88 t4w1 0.5\n", "pairs"),
            write(": s\nt0w1 t1w1 t0w2 t1w2\nt0w1 t1w1 t0w99 t1w2\n", "questions"),
        ]
    )
    composed, skipped = (
        evaluate(vectors, sets, EvalSettings(skip_unknown=flag)) for flag in (False, True)
    )
    assert [score.covered for score in composed + skipped] == [4, 2, 2, 1]
    assert composed[0].score > 0.5
    assert "unknown:compose" in composed[0].signature
    assert (
        "unknown:skip"
        in evaluate(replace(vectors, subwords=None), sets, EvalSettings())[0].signature
    )


def test_a_words_own_weight_loosens_its_tie_to_its_spelling():
    def tie(word_weight):
        vectors = trained(subwords="2-3", word_weight=word_weight)
        return np.abs(vectors.rows() - compose(vectors.subwords, vectors.words.encoded())).mean()

    assert tie(1) < tie(50) / 2
