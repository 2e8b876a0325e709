"""`distill`, with a teacher whose true table is known."""

import os
import re
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

import wordvec_cli as api
from tests.distillation.made_up import SPECS, TinyTeacher, agreement
from tests.support import topic_text
from wordvec_cli.core.runs import Runs
from wordvec_cli.distillation import questions
from wordvec_cli.distillation.fit import Lessons, Pace, fit, pooled
from wordvec_cli.kernels.words import LINE_END
from wordvec_cli.parallel import Workers

TEXT = topic_text(4, 25, 1500)
UNSEEN = topic_text(4, 25, 100, seed=1).splitlines()


@pytest.fixture
def teach(wv, monkeypatch):
    """Gives a function that puts a teacher behind the name `teacher`."""
    os.mkdir("teacher")
    Path("text").write_text(TEXT)
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.abspath("cache"))
    monkeypatch.setattr("wordvec_cli.api.distilling.need_extra", lambda *_: None)

    def install(*arguments, **named):
        teacher = TinyTeacher(*arguments, **named)
        opener = "wordvec_cli.distillation.teacher.open_teacher"
        monkeypatch.setattr(opener, lambda *_: nullcontext(teacher))
        return teacher

    install()
    return install


def test_a_text_brings_the_table_nearer_to_the_teacher(wv, teach):
    wanted = teach().encode(UNSEEN)
    alone = wv("distill", "teacher", "-o", "alone.wv").messages
    fitted = wv("distill", "teacher", "text", "-o", "fitted.wv").messages
    scores = [agreement(api.embed(name, UNSEEN), wanted) for name in ("alone.wv", "fitted.wv")]
    assert 0.5 < scores[0] < 0.93 < scores[1]
    assert "held-out made-up phrases" in alone
    assert float(re.search(r"held-out clauses.* cosine is ([.\d]+)", fitted)[1]) > 0.95
    vectors = api.load("fitted.wv")
    assert (vectors.dim, vectors.words[0][-2:]) == (24, "w0")
    assert not {"[CLS]", "[UNK]", "[unused0]"} & set(vectors.words)
    assert not os.listdir("cache/wv/answers")


def test_the_tokens_alone_learn_what_the_teacher_passes_over(teach):
    plain, with_the, with_cat = api.distill("teacher").embed(["king", "the king", "cat king"])
    assert plain @ with_the > 0.95 > plain @ with_cat


def test_the_same_bytes_on_any_threads_and_from_a_pipe(wv, teach):
    first = wv("distill", "teacher", "text", "--threads", 1).data
    assert wv("distill", "teacher", "-", "--threads", 3, stdin=TEXT).data == first
    assert wv("distill", "teacher", stdin=TEXT).data == first
    assert wv("distill", "teacher", "text", "--seed", 2).data[-99:] != first[-99:]


def test_dim_and_budget(teach):
    tokens_alone = teach()
    assert api.distill("teacher", dim=5).dim == 5
    small = teach()
    api.distill("teacher", "text", budget=2000)
    large = teach()
    api.distill("teacher", "text")
    assert small.asked < tokens_alone.asked + 2000 < large.asked / 4


@pytest.mark.parametrize("options", [{}, {"checkpoint": "saved"}])
def test_an_interrupted_run_keeps_its_answers(teach, notes, monkeypatch, options):
    monkeypatch.setattr("wordvec_cli.distillation.answers._BATCHES_IN_FILE", 2)
    whole = teach()
    api.distill("teacher", "text", output="whole.wv")
    teach(fails_after=0.8 * whole.asked)
    with pytest.raises(KeyboardInterrupt):
        api.distill("teacher", "text", threads=1, **options)
    folder = Path(options.get("checkpoint", "cache/wv/answers"))
    damaged = min(folder.iterdir())
    damaged.write_bytes(damaged.read_bytes()[:-40] + bytes(40))
    resumed = teach()
    api.distill("teacher", "text", output="resumed.wv", **options)
    assert resumed.asked < 0.35 * whole.asked
    assert Path("resumed.wv").read_bytes() == Path("whole.wv").read_bytes()
    assert "kept from an earlier run" in "".join(notes)
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", SPECS)
@pytest.mark.parametrize("text", [None, ["a"], ["the cat", "the king walks, " * 20]])
def test_any_kind_of_tokeniser_and_a_tiny_text(teach, name, text):
    teach(SPECS[name])
    first, second, other = api.distill("teacher", text).embed(["king  cat", " cat king", "man"])
    assert np.allclose(first, second, atol=1e-6)
    assert first @ other < 0.99


def test_targets_need_no_teacher(wv, write):
    teacher, lines = TinyTeacher(), TEXT.splitlines()
    np.save("t.npy", np.vstack([np.ones((1, 24)), teacher.encode(lines)]))
    table = write("id,text\n0,\n" + "".join(f"1,{line.upper()}!\n" for line in lines))
    result = wv.process("distill", "--targets", "t.npy", table, "--column", "text", "-o", "v.wv")
    assert "150 held-out lines" in result.messages
    assert agreement(api.embed("v.wv", UNSEEN), teacher.encode(UNSEEN)) > 0.93
    same = api.distill(text=["", *lines], targets=np.load("t.npy"), threads=1)
    assert np.array_equal(same.rows(), api.load("v.wv").rows())
    assert "T0W0" in api.distill(text=table, column="text", targets="t.npy", keep_case=True)


def test_numbers_move_apart(monkeypatch):
    lines, targets = ["12", "19", "a b c"], [[1, 0.3, 0, 0], [1, -0.3, 0, 0], [0, 0, 1, 0]]
    apart = api.distill(text=lines, targets=targets).similarity("12", "19")
    monkeypatch.setattr("wordvec_cli.distillation.space._NUMBER_GAIN", 0)
    assert apart < api.distill(text=lines, targets=targets).similarity("12", "19") - 0.1


@pytest.mark.parametrize(
    ("arguments", "cause", "status"),
    [
        ("", "name a teacher", 2),
        ("text", "comes before any text", 1),
        ("teacher absent.txt", "absent.txt", 1),
        ("teacher --dim 25", "only 24 dimensions", 2),
        ("teacher text --stem english", "its own tokeniser", 2),
        ("teacher --budget 500", "the tokens alone", 2),
        ("teacher unknown", "no known word", 1),
        ("teacher text --checkpoint text/x", "--checkpoint", 1),
        ("--targets t.npy text", "has 3 vectors, but text has 1,500 lines", 1),
        ("--targets t.npy text --prompt x", "no teacher is asked", 2),
    ],
)
def test_mistakes(wv, teach, write, arguments, cause, status):
    np.save("t.npy", np.eye(3))
    write("zoo\n", "unknown")
    assert cause in wv.error("distill", *arguments.split(), "-o", "v.wv", status=status)
    assert not os.path.exists("v.wv")


def test_without_the_extra(wv, monkeypatch):
    monkeypatch.setattr("wordvec_cli.extras.find_spec", lambda _: None)
    assert "the distill extra" in wv.error("distill", "owner/model", "-o", "v.wv")


def test_questions_fit_the_budget_and_favour_rare_tokens():
    random = np.random.default_rng(0)
    text = np.minimum(random.zipf(1.2, 200_000), 2000).astype(np.int32) - 1
    text[::100] = LINE_END
    counts = np.bincount(text[text >= 0], minlength=2000)
    tokens = questions.Tokens(counts, np.zeros(2000, bool), np.arange(2000) == 2)
    clauses, derived, held = parts = questions.about_text(text, tokens, 30_000, 2, random)
    assert 27_000 < sum(np.sum(part.sizes + 2) for part in parts) < 31_000
    assert 4 <= clauses.sizes.min() < clauses.sizes.max() <= 24
    assert len(set(derived.ids)) / len(derived.ids) > 1.2 * len(set(clauses.ids)) / len(clauses.ids)
    marks = [set(part.marks(2000, np.random.default_rng(1))) for part in (clauses, held)]
    assert marks[1]
    assert not marks[0] & marks[1]


def test_the_fit_finds_a_table_that_gives_the_targets():
    random = np.random.default_rng(0)
    true, texts = (
        random.normal(size=(30, 7)),
        Runs.of(np.full(900, 4), random.integers(30, size=3600)),
    )
    sums = true[texts.ids].reshape(900, 4, 7).sum(axis=1)
    targets = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    start, lessons = (
        (true + random.normal(size=true.shape)).astype("f4"),
        Lessons(texts, targets.astype("f2")),
    )
    table = fit(start, lessons, np.arange(800), Pace(20, 1.0), random, Workers(2))
    found = pooled(table, texts)[800:]
    assert np.allclose(found, table[texts.ids].reshape(900, 4, 7).sum(axis=1)[800:], atol=1e-5)
    assert (
        np.sum(found * targets[800:], axis=1).mean() > 0.999 * np.linalg.norm(found, axis=1).mean()
    )
