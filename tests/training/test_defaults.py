"""The defaults give good vectors on awkward input, or say why they cannot."""

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import model_of, topic_purity, topic_text, train_parts
from wordvec_cli import Settings
from wordvec_cli.api.vectors import wrap
from wordvec_cli.core.vocabulary import Vocabulary
from wordvec_cli.errors import WvError

LINES = topic_text(4, 12, 200).splitlines()


def zipf(tokens, words=50_000):
    shares = 1 / np.arange(1, words + 1)
    return (tokens * shares / shares.sum()).astype(np.int64)


def test_a_larger_corpus_gets_the_same_model_and_fewer_epochs():
    small, large = (model_of(Settings()).for_corpus(zipf(tokens)) for tokens in (2e6, 2e7))
    assert (small.name, small.epochs, large.name, large.epochs) == ("cbow", 24, "cbow", 11)
    assert model_of(Settings(pairs=True)).for_corpus(zipf(2e7)).name == "skipgram"


def spelled_words(count, tokens, spell):
    return Vocabulary.of([spell(rank).encode() for rank in range(count)], zipf(tokens, count) + 1)


def prose_word(rank):
    """Frequent words are short."""
    return "".join(chr(ord("a") + int(digit)) for digit in str(rank))


def default_for(words, **options):
    return model_of(Settings(**options)).for_words(words).for_corpus(words.counts)


def test_natural_text_gets_the_balanced_preset_which_options_override():
    words = spelled_words(20_000, 2e7, prose_word)
    model = default_for(words, negatives=7)
    assert (model.preset, model.subwords, model.emit) == ("balanced", "3-6", "blend")
    assert (model.position_weights, model.negatives, model.sample) == (True, 7, 3e-5)
    assert default_for(spelled_words(20_000, 2e8, prose_word)).subwords == "none"
    assert default_for(spelled_words(20_000, 2e8, prose_word), subwords="4-5").subwords == "4-5"
    for plain in (dict(model="cbow"), dict(loss="nce"), dict(window="line")):
        assert default_for(words, **plain).recorded().keys().isdisjoint({"preset", "subwords"})


@pytest.mark.parametrize(
    "spell",
    [str, "B{:05X}".format, lambda n: prose_word(99_999 - n), lambda n: "\u2581" + prose_word(n)],
    ids=["numbers", "codes", "letters of one length", "pieces"],
)
def test_ids_get_plain_cbow(spell):
    words = spelled_words(20_000, 2e7, spell)
    assert default_for(words).recorded() == default_for(words, model="cbow").recorded()


def test_the_default_stores_its_ngrams_only_if_they_are_asked_for():
    shares = zipf(1e6, 1500) / zipf(1e6, 1500).sum()
    ranks = np.random.default_rng(0).choice(1500, (2000, 20), p=shares)
    lines = [list(map(prose_word, line)) for line in ranks]
    settings = dict(dim=8, epochs=2, min_count=1)
    default = train_parts(lines, Settings(**settings))
    asked = train_parts(lines, Settings(**settings, subwords="3-6"))
    assert default.provenance[-1]["options"]["preset"] == "balanced"
    assert default.subwords is None
    assert asked.subwords is not None
    assert np.array_equal(default.rows(), asked.rows())
    adapted = train_parts(lines[:500], Settings(min_count=1), init=default)
    assert adapted.provenance[-1]["options"]["position_weights"]
    assert adapted.subwords is None


def test_position_weights_get_the_blend_unless_another_is_named():
    assert model_of(Settings(position_weights=True)).for_corpus(zipf(2e6)).emit == "blend"
    assert (
        model_of(Settings(position_weights=True, emit="word")).for_corpus(zipf(2e6)).emit == "word"
    )


def test_a_small_vocabulary_is_thinned_less():
    samples = [
        model_of(Settings()).for_corpus(zipf(2e7, words)).sample for words in (500_000, 200, 3)
    ]
    assert samples == [1e-4, 1e-3, 0]


@pytest.mark.parametrize("fillers", [[4e7], [5e6] * 8, [1e9]])
def test_padding_does_not_turn_the_thinning_off(fillers):
    assert 0 < model_of(Settings()).for_corpus(np.append(fillers, zipf(2e7))).sample <= 3e-4


@pytest.mark.parametrize(
    ("given", "typed"),
    [
        ({}, dict(subwords="none", position_weights=False, freeze=False)),
        (dict(model="skipgram", subwords="3-6"), dict(word_weight=1.0)),
        (dict(preset="best"), {}),
        (dict(model="glove"), dict(window=10, weighting="harmonic", min_count=5, memory=1 << 30)),
        (dict(model="lsa"), dict(min_count=5)),
    ],
    ids=str,
)
def test_typing_the_defaults_changes_no_byte(tmp_path, given, typed):
    plain = train_parts(LINES, Settings(dim=4, **given))
    api.save(wrap(plain), tmp_path / "plain.wv")
    for name, value in (plain.provenance[-1]["options"] | typed).items():
        api.save(
            wrap(train_parts(LINES, Settings(**{"dim": 4, name: value} | given))),
            tmp_path / "typed.wv",
        )
        assert (tmp_path / "typed.wv").read_bytes() == (tmp_path / "plain.wv").read_bytes(), name


def baskets(count, size, burst=1):
    """Half of a basket's items are of its own topic. Each comes `burst` times in a row."""
    random, shape = np.random.default_rng(0), (count, size // burst)
    own, any_topic = random.integers(10, size=(count, 1)), random.integers(10, size=shape)
    topics = np.where(random.random(shape) < 0.5 + 0.3 * (burst > 1), own, any_topic)
    items = np.char.add(np.char.mod("t%dw", topics), random.integers(100, size=shape).astype(str))
    return np.repeat(items, burst, axis=1).tolist()


@pytest.mark.parametrize(
    "options",
    [
        dict(window="line"),
        dict(window=50),
        dict(window="line", preset="fast"),
        dict(window="line", preset="best"),
        dict(window="line", subwords="3-6"),
    ],
    ids=str,
)
def test_baskets_of_100_items(options):
    vectors = train_parts(baskets(1500, 100), Settings(dim=32, **options))
    assert topic_purity(vectors) > 0.95
    assert vectors.norms.max() < 15


@pytest.mark.parametrize(
    "options",
    [{}, dict(model="skipgram"), dict(preset="best"), dict(model="glove", epochs=25)],
    ids=str,
)
def test_items_that_come_in_bursts(options):
    vectors = train_parts(
        baskets(5000, 100, burst=10), Settings(**dict(dim=16, epochs=3) | options)
    )
    assert topic_purity(vectors) > 0.9


@pytest.mark.parametrize("model", ["cbow", "skipgram", "glove"])
def test_padding_that_is_two_thirds_of_the_text(model):
    lines = [" ".join(f"{item} <pad> <pad>" for item in line) for line in baskets(3000, 20)]
    assert topic_purity(train_parts(lines, Settings(model, dim=16, epochs=10))) > 0.9


@pytest.mark.parametrize(
    "options",
    [{}, dict(model="skipgram"), dict(preset="best"), dict(model="glove"), dict(model="ppmi")],
    ids=str,
)
def test_a_word_that_is_always_alone_gets_no_vector(options):
    lines = [text for line in LINES for text in (line, "hermit")]
    vectors = train_parts(lines, Settings(dim=8, **options))
    assert sorted(vectors.words) == sorted(set(" ".join(LINES).split()))
    assert len(vectors.contexts().rows()) == len(vectors.words)
    assert topic_purity(vectors) > 0.9


def test_a_new_word_that_is_always_alone_is_not_added():
    old = train_parts(LINES, Settings(dim=8))
    new = train_parts(["t0w1 fresh", "hermit", "t1w1"] * 9, Settings(freeze=True), init=old)
    assert list(new.words) == [*old.words, "fresh"]
    assert np.array_equal(new.rows()[:-1], old.rows())


@pytest.mark.parametrize(("draws", "count"), [(15, ""), (15, " 300"), (60, "")])
def test_glove_learns_from_counts_that_are_nearly_all_equal(draws, count):
    drawn = np.random.default_rng(0).integers(60, size=(6, 40, draws))
    pairs = [f"t{t}w{w} c{t}x{drawn[t, w, n]}{count}" for t, w, n in np.ndindex(drawn.shape)]
    assert topic_purity(train_parts(pairs, Settings("glove", dim=16, pairs=True))) > 0.9


@pytest.mark.parametrize("repeats", [10, 200])
def test_glove_finds_synonyms_in_a_toy_text(repeats):
    lines = ["the king rules he sits", "the queen rules she sits"]
    lines += ["the man walks he runs", "the woman walks she runs"]
    assert (
        api.neighbors(wrap(train_parts(lines * repeats, Settings("glove"))), "king")[0].word
        == "queen"
    )


def test_a_matrix_market_file_is_not_taken_for_text(write):
    path = write("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 7\n")
    with pytest.raises(WvError, match="Matrix Market file, which names no words"):
        train_parts(path, Settings("glove", min_count=1))
