from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import save, topic_purity, topic_text, train_parts
from wordvec_cli.api.vectors import wrap
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.vectors import VectorSet, unit
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.text.subwords import compose
from wordvec_cli.training.old_space import OldSpace

DIM, OLD_WORDS = 16, 240
GENERAL = topic_text(6, 40, 3000).splitlines()
# Three of the topics, each with ten new words and without every fourth old one.
DOMAIN = [
    " ".join(word for word in line.split() if int(word[3:]) % 4 or int(word[3:]) >= 40)
    for line in topic_text(3, 50, 1500, seed=1).splitlines()
]
OPTIONS = {
    "plain": {},
    "best": {"preset": "best"},
    "fast": {"preset": "fast"},
    "positions": {"position_weights": True, "emit": "word"},
    "skipgram": {"model": "skipgram", "subwords": "3-4", "emit": "blend"},
    "glove": {"model": "glove"},
    "glove words": {"model": "glove", "emit": "word"},
}


@cache
def old_vectors(kind):
    if kind == "bare":
        return replace(old_vectors("best"), subwords=None)
    if kind == "foreign":
        return VectorSet(old_vectors("fast").words, Storage(30 * old_vectors("fast").rows()))
    epochs = 25 if "glove" in kind else 6
    return train_parts(GENERAL, dim=DIM, epochs=epochs, **OPTIONS[kind])


def recorded(vectors):
    return vectors.provenance[-1]["options"]


def topics(words):
    return np.array([word[:2] for word in words])


def nearest_topics(rows, among, words):
    return topics(words)[(unit(rows) @ unit(among).T).argmax(axis=1)]


@pytest.mark.parametrize("freeze", [False, True])
@pytest.mark.parametrize(
    ("old_kind", "kind"),
    [
        *((kind, kind) for kind in OPTIONS if kind != "plain"),
        ("bare", "plain"),
        ("plain", "best"),
        ("best", "skipgram"),
        ("foreign", "best"),
        ("foreign", "glove"),
    ],
)
def test_trained_words_stay_among_those_that_the_text_lacks(old_kind, kind, freeze):
    old = old_vectors(old_kind)
    new = train_parts(DOMAIN, init=old, freeze=freeze, **OPTIONS[kind])
    assert list(new.words)[:OLD_WORDS] == list(old.words)
    assert len(new.words) == OLD_WORDS + 30
    words, rows = np.array(new.words), new.rows()
    occurs = np.isin(words, " ".join(DOMAIN).split())
    moved = (rows[:OLD_WORDS] != old.rows()).any(axis=1)
    assert np.array_equal(moved, occurs[:OLD_WORDS] & (not freeze))
    assert (new.space == old.space) == freeze
    found = nearest_topics(rows[occurs], rows[~occurs], words[~occurs])
    assert np.mean(found == topics(words[occurs])) > 0.95
    assert (
        np.mean(np.sum(unit(rows[:OLD_WORDS]) * unit(old.rows()), axis=1)[occurs[:OLD_WORDS]]) > 0.9
    )


@pytest.mark.parametrize("kind", ["best", "glove", "foreign"])
def test_vectors_that_are_taken_apart_come_together_again(kind):
    old = old_vectors(kind)
    options = recorded(old_vectors("glove" if kind == "foreign" else kind))
    space = OldSpace(old, np.arange(OLD_WORDS), options, 1)
    inputs, outputs = np.zeros((2, OLD_WORDS, DIM), np.float32)
    space.fill(inputs, outputs, old.words)
    assert np.allclose(space.vectors(inputs, outputs), old.rows(), atol=1e-3)
    contexts = old.rows() / 2 if kind == "foreign" else old.contexts().rows()
    assert np.allclose(space.context_vectors(outputs), contexts, atol=1e-3)


def test_a_blend_is_taken_apart_into_the_rows_that_were_trained():
    trained, old = (train_parts(GENERAL, dim=4, epochs=6, emit=emit) for emit in ("word", "blend"))
    inputs, outputs = np.zeros((2, OLD_WORDS, 4), np.float32)
    OldSpace(old, np.arange(OLD_WORDS), recorded(old), 1).fill(inputs, outputs, old.words)
    # Their centre and their rotation are lost.
    found, wanted = (rows - rows.mean(axis=0) for rows in (inputs, trained.rows()))
    error = np.linalg.norm(found @ found.T - wanted @ wanted.T)
    assert error < 0.02 * np.linalg.norm(wanted @ wanted.T)


def test_what_all_trained_words_share_is_taken_back():
    old = old_vectors("foreign")
    moves = train_parts(DOMAIN, init=old, preset="best").rows()[:OLD_WORDS] - old.rows()
    moves = moves[moves.any(axis=1)]
    assert np.linalg.norm(moves.mean(axis=0)) < 0.01 * np.linalg.norm(moves, axis=1).mean()


def test_the_options_come_from_the_old_file_unless_they_are_given():
    names = "model", "window", "position_weights", "subwords", "word_weight", "emit"

    def used(old, **options):
        new = train_parts(DOMAIN, init=old, epochs=1, **options)
        return [*map(recorded(new).get, names), new.subwords is not None]

    bare = old_vectors("bare")
    assert used(bare) == ["cbow", 15, True, "3-6", 6, "blend", False]
    again = train_parts(DOMAIN, init=bare, epochs=1)
    assert used(again) == used(bare)
    assert used(bare, subwords="3-4", window=2) == ["cbow", 2, True, "3-4", 6, "blend", True]
    plainer = used(bare, subwords="none", position_weights=False)
    assert plainer == ["cbow", 15, None, None, None, "blend", False]
    assert used(bare, preset="fast") == used(bare)
    assert used(old_vectors("plain"), preset="best") == ["cbow", 15, True, "3-6", 6, "word", True]
    assert used(old_vectors("plain"), emit="blend") == ["cbow", 5, None, None, None, "word", False]
    step = bare.provenance[0] | {"options": recorded(bare) | {"window": -1}}
    with pytest.raises(WvError, match="record of its training is corrupt"):
        used(replace(bare, provenance=[step]))


@pytest.mark.parametrize(
    ("kind", "options"),
    [("best", {}), ("best", {"subwords": "none"}), ("best", {"model": "glove"}), ("bare", {})],
)
def test_new_words_start_from_their_spelling(kind, options):
    old = old_vectors(kind)
    new = train_parts(DOMAIN, init=old, lr=1e-4, epochs=1, **options)
    found = nearest_topics(new.rows()[OLD_WORDS:], old.rows(), old.words)
    assert np.mean(found == topics(new.words)[OLD_WORDS:]) > 0.9


@pytest.mark.parametrize("source", ["wv", "fasttext", "fitted", "other lengths"])
def test_ngrams_move_with_their_words(tmp_path, source):
    old = old_vectors("bare" if source == "fitted" else "best")
    if source == "fasttext":
        old = load_vectors(save(old, tmp_path / "old.bin", "fasttext"))
    # Topic 0 joins topic 1, and topic 2 gets words of another spelling.
    lines = [line.replace("t0w1", "t1w1").replace("t1w2", "t0w2") for line in DOMAIN]
    lines = [line.replace("t2w4", "fresh") for line in lines]
    options = {"fitted": {"subwords": "3-6"}, "other lengths": {"subwords": "3-4"}}.get(source, {})
    new = train_parts(lines, init=old, epochs=12, **options)
    new = load_vectors(save(new, tmp_path / "new.wv"))

    def agreement(subwords):
        return np.sum(unit(compose(subwords, new.words.encoded())) * unit(new.rows()), axis=1)

    assert agreement(new.subwords).mean() > 0.75
    assert agreement(new.subwords)[OLD_WORDS:].min() > 0.7
    assert not old.subwords or agreement(new.subwords).mean() > agreement(old.subwords).mean()
    unseen = compose(new.subwords, [b"freshly", b"t5w123"])
    assert nearest_topics(unseen, new.rows(), new.words).tolist() == ["fr", "t5"]


def test_freezing_keeps_the_old_ngrams():
    old = old_vectors("best")
    new = train_parts(DOMAIN, init=old, freeze=True)
    words = old.words.encoded()
    assert np.array_equal(compose(new.subwords, words), compose(old.subwords, words))
    assert new.subwords.index.shape[1] > old.subwords.index.shape[1]


def test_a_new_word_that_is_always_alone_is_not_added_for_its_spelling():
    new = train_parts(["t0w1 t0w77", "t1w77"] * 9, init=old_vectors("best"))
    assert list(new.words)[OLD_WORDS:] == ["t0w77"]


def test_a_text_with_no_new_word_is_learnt():
    new = train_parts(GENERAL[:500], init=old_vectors("best"))
    assert len(new.words) == OLD_WORDS
    assert topic_purity(new) > 0.9


def test_a_text_with_no_old_word_is_learnt():
    lines = [line.replace("t", "x") for line in DOMAIN]
    new = train_parts(lines, init=old_vectors("bare"), epochs=10)
    assert topic_purity(new) > 0.9


def test_glove_starts_alike_from_a_text_and_its_matrix():
    old = old_vectors("glove words")
    text, matrix = (
        train_parts(corpus, init=old, model="glove") for corpus in (DOMAIN, api.cooc(DOMAIN))
    )
    assert np.array_equal(text.rows(), matrix.rows())
    assert (recorded(text)["emit"], recorded(text)["epochs"]) == ("word", 20)
    assert [step["command"] for step in text.provenance] == ["cooc", "train"] * 2


def test_glove_refuses_what_does_not_suit_the_old_vectors():
    old = train_parts(GENERAL, dim=4, epochs=1, tokenize=True)
    for options, message in [({"dim": 8}, "4 dimensions"), ({"emit": "context"}, "--emit context")]:
        with pytest.raises(UsageError, match=message):
            train_parts(DOMAIN, init=old, model="glove", **options)
    with pytest.raises(UsageError, match="own tokeniser"):
        api.train(api.cooc(DOMAIN, tokenize=True, keep_case=True), init=wrap(old), model="glove")
    with pytest.raises(UsageError, match="needs --init"):
        train_parts(DOMAIN, model="glove", freeze=True)
