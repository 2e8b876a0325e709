from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordvec_cli as api
from tests.support import (
    dictionary_text,
    make_vectors,
    random_vectors,
    rotation,
    topic_text,
    train_parts,
    two_languages,
)
from wordvec_cli.alignment import contrastive, linear
from wordvec_cli.alignment.align import align
from wordvec_cli.alignment.drift import drift
from wordvec_cli.alignment.settings import AlignSettings
from wordvec_cli.alignment.translation import Translator
from wordvec_cli.core.storage import Storage
from wordvec_cli.core.vectors import unit
from wordvec_cli.errors import UsageError, WvError
from wordvec_cli.formats.dictionary import read_dictionary
from wordvec_cli.formats.own.maps import write_map
from wordvec_cli.parallel import Workers
from wordvec_cli.queries.lookup import look_up
from wordvec_cli.queries.mapping import apply_map
from wordvec_cli.streams.outputs import open_output
from wordvec_cli.topk.nearest import nearest

A, B = two_languages()
WORKERS = Workers(1)


def accuracy(mapping, source=A, target=B, retrieval="csls"):
    ids = np.arange(400, 600)
    found, _ = Translator(mapping, source, target, retrieval).candidates(
        list(source.words.take(ids)), source.rows(ids), ids, 1
    )
    return np.mean(found[:, 0] == ids)


@pytest.fixture
def seeds(write):
    return write(dictionary_text(range(400)))


@given(st.integers(1, 40), st.integers(1, 2100), st.integers(1, 12))
def test_best_matches_are_numpys(queries, keys, k):
    random = np.random.default_rng(keys)
    left, right = (random.integers(-3, 4, (n, 5)).astype(np.float32) for n in (queries, keys))
    ids, scores = nearest(right, left, k, WORKERS)
    assert np.array_equal(ids, np.argsort(-(left @ right.T), axis=1, kind="stable")[:, :k])
    assert np.array_equal(scores, np.take_along_axis(left @ right.T, ids, 1))


def test_procrustes_recovers_a_rotation_into_the_untouched_target():
    turn = rotation(12, 5)
    target = replace(B, storage=Storage((A.rows() @ turn).astype(np.float32)))
    mapping = align(A, target, AlignSettings(rows=True))
    assert np.allclose(mapping.source.layers[0].matrix, turn, atol=1e-6)
    assert np.array_equal(apply_map(mapping, target, "target").rows(), target.rows())
    assert apply_map(mapping, A, "source").space == target.space


def test_vecmap_follows_its_formula():
    random = np.random.default_rng(0)
    x = random.normal(size=(50_000, 4)) * [1, 2, 3, 1]
    z = x @ random.normal(size=(4, 4)) + random.normal(size=x.shape)
    a, b = (
        (v / s) @ v.T
        for s, v in ((np.sqrt(e), v) for e, v in map(np.linalg.eigh, (x.T @ x, z.T @ z)))
    )
    u, s, vt = np.linalg.svd(a @ x.T @ z @ b)
    wanted = [w @ t * np.sqrt(s) @ t.T @ np.linalg.inv(w) @ t for w, t in ((a, u), (b, vt.T))]
    first, second = linear.vecmap(x.astype("f"), z.astype("f"), WORKERS)
    assert np.allclose(first @ second.T, wanted[0] @ wanted[1].T, atol=2e-3)


def test_the_contrastive_gradients_are_those_of_its_loss():
    random, sides = np.random.default_rng(0), (unit(A.rows()[:80]), unit(B.rows()[:70]))
    matrices = tuple(random.normal(size=(2, 12, 12)).astype(np.float32))
    pairs = np.array([0, 1, 1, 5, 9]), np.array([0, 1, 2, 5, 5])
    source, target = (
        contrastive.project(*side, WORKERS)[0] for side in zip(sides, matrices, strict=True)
    )
    contrasts = (
        contrastive.Contrast(source, target, pairs, WORKERS),
        contrastive.Contrast(target, source, pairs[::-1], WORKERS),
    )
    _, gradients = contrastive.loss_and_gradients(sides, matrices, contrasts, WORKERS)
    nudges = 1e-2 * random.normal(size=(2, 12, 12)).astype(np.float32)
    up, down = (
        contrastive.loss_and_gradients(sides, tuple(matrices + sign * nudges), contrasts, WORKERS)[
            0
        ]
        for sign in (1, -1)
    )
    assert (up - down) / 2 == pytest.approx(np.sum(gradients * nudges), rel=0.02)


@pytest.mark.parametrize("method", ["procrustes", "vecmap", "contrastive"])
def test_each_method_translates_unseen_words_with_the_same_bytes(seeds, tmp_path, method):
    for threads in (1, 3):
        mapping = align(A, B, AlignSettings(seeds, method=method), threads)
        with open_output(tmp_path / f"{threads}") as output:
            write_map(mapping, output)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()
    assert accuracy(mapping) > 0.95
    assert (mapping.reranking is not None) == (method == "contrastive")


def test_reranking_learns_that_spelling_helps_here(seeds):
    source, target = two_languages(noise=0.45)
    mapping = align(source, target, AlignSettings(seeds))
    assert accuracy(mapping, source, target, "reranked") > accuracy(mapping, source, target) + 0.1


@pytest.mark.parametrize("count", [1, 30])
def test_scores_are_csls(seeds, count):
    mapping = align(A, B, AlignSettings(seeds, method="vecmap"))
    cosines = unit(mapping.source(A.rows())) @ unit(mapping.target(B.rows())).T
    own, theirs = (np.sort(side, axis=1)[:, -10:].mean(axis=1) for side in (cosines, cosines.T))
    entries = [look_up(A, f"a{n}") for n in range(count)]
    for retrieval, wanted in (("nn", cosines), ("csls", 2 * cosines - own[:, None] - theirs)):
        for stored in (mapping, replace(mapping, index=None)):
            answers = Translator(stored, A, B, retrieval).translate(entries, 3)
            assert np.allclose(
                [[s for _, s in row] for row in answers],
                -np.sort(-wanted[:count])[:, :3],
                atol=1e-5,
            )


def test_other_kinds_of_seed(write):
    same = replace(B, words=A.words)
    assert accuracy(align(A, same, AlignSettings(identical=True)), A, same) > 0.95
    lines = np.random.default_rng(0).integers(400, size=(300, 5))
    texts = [
        write("".join(" ".join(f"{side}{n}" for n in line) + "\n" for line in lines), side)
        for side in "ab"
    ]
    assert accuracy(align(A, B, AlignSettings(parallel=tuple(texts)))) > 0.95
    with pytest.raises(WvError, match="300 lines and .* has 1;"):  # noqa: RUF043
        align(A, B, AlignSettings(parallel=(texts[0], write("b1\n"))))


def test_self_learning_needs_few_seeds_or_none(write):
    few = write(dictionary_text(range(8)))
    with pytest.raises(WvError, match="only 8 distinct seeds are usable"):
        align(A, B, AlignSettings(few))
    assert accuracy(align(A, B, AlignSettings(few, refine=True))) > 0.95
    assert accuracy(align(A, B, AlignSettings(unsupervised=True))) > 0.95


def test_a_failed_alignment_gives_no_map(write):
    with pytest.raises(WvError, match="alignment failed"):
        align(A, two_languages(seed=1)[1], AlignSettings(unsupervised=True))
    shuffled = "".join(
        f"a{n} b{m}\n" for n, m in enumerate(np.random.default_rng(0).permutation(600))
    )
    with pytest.raises(WvError, match="alignment failed"):
        align(A, B, AlignSettings(write(shuffled)))
    with pytest.raises(WvError, match="swap the columns"):
        align(B, A, AlignSettings(write(dictionary_text(range(400)))))
    with pytest.raises(UsageError, match="where the seeds come from"):
        AlignSettings.of({})


@pytest.mark.parametrize("method", ["procrustes", "contrastive"])
def test_dimensions_may_differ(seeds, method):
    wide = replace(
        B, storage=Storage(np.pad(B.rows(), ((0, 0), (0, 9))) @ rotation(21).astype("f"))
    )
    assert accuracy(align(A, wide, AlignSettings(seeds, method=method)), A, wide) > 0.95


def test_a_map_refuses_other_spaces(seeds):
    mapping = align(A, B, AlignSettings(seeds, method="procrustes"))
    with pytest.raises(WvError, match="but in that of its other side"):
        apply_map(mapping, B, "source")
    with pytest.raises(WvError, match="has 5 dimensions"):
        apply_map(mapping, random_vectors(3, 5), "source")
    rows = apply_map(
        mapping, make_vectors({"new": A.rows()[7], "none": np.zeros(12)}), "source"
    ).rows()
    assert np.allclose(rows, [apply_map(mapping, A, "source").rows()[7], np.zeros(12)], atol=1e-6)


def test_entries_of_several_words_or_another_case_are_seeds(write):
    text = (
        dictionary_text(range(400)).replace(" ", "\t")
        + "A400\tB400\na401 a402\tb401 b402\nzebra\tb1\n"
    )
    assert align(A, B, AlignSettings(write(text), method="procrustes")).quality["seeds"] == 402


@given(
    st.lists(st.tuples(*[st.text("abé猫", min_size=3, max_size=6)] * 2), min_size=5, max_size=9),
    st.sampled_from(["\t", " ", ",", ";", "|"]),
    st.sampled_from(["", "\ufeff", "English{0}Spanish\n", "Glossary\n\nsource{0}target\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_a_dictionary_as_people_save_it(write, pairs, separator, top, end):
    assert (
        read_dictionary(
            write(top.format(separator) + "".join(separator.join(pair) + end for pair in pairs))
        )
        == pairs
    )


def test_swapped_words_top_the_drift():
    text = topic_text(8, 60, 5000)
    swapped = text.replace("t0w3 ", "@").replace("t5w3 ", "t0w3 ").replace("@", "t5w3 ")
    old, new = (
        train_parts(one.splitlines(), api.Settings(seed=seed))
        for seed, one in enumerate((text, swapped))
    )
    first, second, third = drift(old, new, 3)
    assert {first.word, second.word} == {"t0w3", "t5w3"}
    assert second.score > 0.3 > third.score
    assert {word[:2] for word in first.old} == {first.word[:2]} == {word[:2] for word in second.new}


@pytest.mark.parametrize(
    "text",
    [
        "id,english,spanish\n1,cat,gato\n2,dog,perro\n3,7,siete\n",
        "target;source\ngato;cat\nperro;dog\nsiete;7\n",
    ],
)
def test_row_numbers_and_named_columns(write, text):
    assert read_dictionary(write(text)) == [("cat", "gato"), ("dog", "perro"), ("7", "siete")]


def test_swapped_files_are_refused_even_if_they_have_no_space(seeds):
    source, target = replace(A, space=None), replace(B, space=None)
    with pytest.raises(WvError, match="other side"):
        Translator(align(source, target, AlignSettings(seeds, method="procrustes")), target, source)
