import json

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import FIXTURES, topic_text, train_parts, with_pseudo_word
from wordvec_cli.api.vectors import wrap
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.vectors import VectorSet
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.files import load_vectors
from wordvec_cli.senses.induce import induce
from wordvec_cli.senses.listing import list_senses
from wordvec_cli.senses.settings import SenseSettings
from wordvec_cli.senses.tagging import tag
from wordvec_cli.text.lines import source_of_lines

LINES = with_pseudo_word(topic_text(6, 30, 3000)).replace("t5w29", "bank#2").splitlines()


@pytest.fixture(scope="module")
def plain():
    return train_parts(LINES, api.Settings(dim=16, epochs=5))


def induced(vectors, threads=1, **options):
    source = source_of_lines(LINES)
    return induce(vectors, source, SenseSettings(**options), threads)


def tagged(vectors, lines, as_json=False):
    source = source_of_lines(lines)
    return b"".join(tag(vectors, source, as_json, 1)).decode()


@pytest.fixture(scope="module")
def split(plain):
    return induced(plain)


@pytest.mark.parametrize("method", ["fcse1", "fcse2"])
def test_a_pseudo_word_splits_and_the_others_do_not(plain, method):
    one, three = induced(plain, 1, method=method), induced(plain, 3, method=method)
    assert np.array_equal(one.rows(), three.rows())
    assert list(one.words)[len(plain.words) :] == ["bank#1", "bank#3"]
    assert np.array_equal(one.rows()[:-2], plain.rows())
    senses = list_senses(one, "bank", 5)
    assert sorted(sorted({word[:2] for word in sense.neighbors}) for sense in senses) == [
        ["t0"],
        ["t1"],
    ]
    assert all(
        "[bank]" in context and sense.neighbors[0][:2] in context
        for sense in senses
        for context in sense.contexts
    )
    assert [sense.share for sense in senses] == pytest.approx([0.5, 0.5], abs=0.1)


def test_vectors_without_contexts_get_senses_too(plain):
    senses = list_senses(induced(VectorSet(plain.words, Storage(20 * plain.rows()))), "bank", 5)
    assert sorted(sense.neighbors[0][:2] for sense in senses) == ["t0", "t1"]


def test_the_caps_and_thresholds(plain, split):
    many = {"plain": True, "eps_under": 0.999, "min_share": 0.0, "epochs": 1}
    assert (
        np.bincount(induced(plain, max_senses=3, max_words=4, **many).senses.owners).tolist()
        == [3] * 4
    )
    assert len(set(induced(plain, min_count=int(plain.words.counts[2]), **many).senses.owners)) == 3
    urn = {"method": "fcse2", "plain": True, "max_words": 3, "epochs": 1}
    fuzzy, hard = (induced(plain, eps_derived=weight, **urn).senses for weight in (0.5, 0))
    assert len(induced(plain, gamma=50, **urn).senses) > len(fuzzy)
    assert fuzzy.parents.max() >= 0 > hard.parents.max()
    for options in (
        {"merge": -1},
        many | {"max_words": 4, "min_share": 0.3},
    ):
        with pytest.raises(WvError, match="no word has two senses"):
            induced(plain, **options)
    assert not np.allclose(induced(plain, window=1).senses.centroids, split.senses.centroids)
    for options in ({"epochs": 1}, {"seed": 2}):
        assert not np.array_equal(induced(plain, **options).rows()[-1], split.rows()[-1])
    with pytest.raises(UsageError, match="--gamma does not apply"):
        SenseSettings.of({"gamma": 1})


def test_tagging_never_confuses_a_token_with_a_sense(split):
    by_topic = {sense.neighbors[0][:2]: sense.sense for sense in list_senses(split, "bank", 1)}
    lines = ["t0w1 unseen bank t0w2", "", "t1w1 bank t1w2 bank#1 bank#1#0 bank#2"]
    assert tagged(split, lines) == (
        f"t0w1 unseen {by_topic['t0']} t0w2\n\n"
        f"t1w1 {by_topic['t1']} t1w2 bank#1#0 bank#1#0#0 bank#2\n"
    )
    first, empty, _ = map(json.loads, tagged(split, lines, as_json=True).splitlines())
    assert (empty, first[1]) == ([], {"word": "unseen"})
    assert sum(first[2]["senses"].values()) == pytest.approx(1, abs=1e-3)
    assert first[2]["senses"][by_topic["t0"]] > 0.9
    assert [sense.sense for sense in list_senses(split, "bank#2", 1)] == ["bank#2"]


def test_eval_uses_the_contexts(plain, split, write):
    def context(topic, word):
        return f"t{topic}w5 t{topic}w6 <b> {word} </b> t{topic}w7"

    pairs = [(ours, theirs) for ours in (0, 1) for theirs in (0, 1)]
    scws = write(
        "".join(
            f"{n}\tbank\tn\tt{b}w1\tn\t{context(a, 'bank')}\t"
            f"{context(b, f't{b}w1')}\t{1.5 + 7 * (a == b)}\t1\t2\n"
            for n, (a, b) in enumerate(pairs)
        ),
        "scws",
    )
    uses = write(
        "".join(f"bank\tsense{n % 2}\t{context(n % 2, 'banks')}\n" for n in range(10)), "uses"
    )
    similar, labelled = api.evaluate(wrap(split), scws, uses)
    assert (similar.metric, list(similar.others)) == ("avgsimc", ["avgsim", "localsim", "global"])
    assert min(similar.score, similar.others["localsim"]) > 0.85
    assert (
        similar.others["global"]
        == api.evaluate(wrap(plain), scws)[0].score
        == similar.others["avgsim"]
        == 0
    )
    assert (labelled.kind, labelled.score, labelled.others) == ("senses", 1, {"v-measure": 1})
    with pytest.raises(WvError, match="holds no senses"):
        api.evaluate(wrap(plain), uses)


def test_the_commands(wv, plain, write):
    api.save(wrap(plain), "vectors.wv")
    wv(
        "senses",
        "induce",
        write("\n".join(LINES)),
        "--method",
        "fcse2",
        "--eps-derived",
        0.2,
        "-o",
        "s.wv",
    )
    rows = wv("senses", "show", "bank", "-e", "s.wv", "-k", 1).rows
    assert [row[0] for row in rows] == ["bank#1", "bank#3"]
    assert (
        wv("senses", "tag", "-e", "s.wv", stdin=f"{rows[1][2]} bank\n").text
        == f"{rows[1][2]} bank#3\n"
    )
    assert rows[0][2] in wv("neighbors", "bank#1", "-e", "s.wv").firsts


def test_a_version_1_file_with_senses_opens_whole():
    vectors = load_vectors(FIXTURES / "vectors-1-senses.wv")
    senses = list_senses(vectors, "bank", 2)
    assert [(sense.sense, len(sense.contexts)) for sense in senses] == [
        ("bank#1", 3),
        ("bank#2", 3),
    ]
    assert tagged(vectors, [f"{senses[1].neighbors[0]} bank"]).endswith(" bank#2\n")


def test_tagged_text_is_not_tokenised_again():
    with pytest.raises(WvError, match="sense tags"):
        train_parts(["the bank#2 of a river#1"] * 9, tokenize=True)
