"""What every function shares: its keywords, its errors, and the kinds of text that it takes."""

import inspect
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordvec_cli as api
from tests.support import topic_text
from wordvec_cli import WvError, progress
from wordvec_cli.api import reporting

TEXT = topic_text(3, 10, 200)
LINES = TEXT.splitlines()
SMALL = {"dim": 4, "epochs": 1}
FUNCTIONS = [one for name in api.__all__ if inspect.isfunction(one := getattr(api, name))]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_every_function_has_real_typed_keywords(function):
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert parameter.annotation is not parameter.empty
    with pytest.raises(TypeError, match="no option nonsense") as caught:
        function(nonsense=1)
    assert isinstance(caught.value, WvError)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_cont": 1}, "did you mean min_count"),
        ({"dim": "50"}, "dim must be a whole number, not '50'"),
        ({"dim": 4.5}, "whole number"),
        ({"dim": True}, "whole number"),
        ({"dim": 0}, "--dim must be from 1 to 100000"),
        ({"lr": float("nan")}, "--lr must be from"),
        ({"threads": -1}, "--threads must be from"),
        ({"model": "word2vec"}, "choose from cbow"),
        ({"emit": "both"}, "'word' or 'context'"),
        ({"window": "wide"}, "`line`, or a number"),
        ({"tokenize": "yes"}, "True or False"),
        ({"x_max": 5}, "--x-max does not apply to --model cbow"),
        ({"model": "lsa", "weighting": "flat"}, "--weighting flat does not apply to --model lsa"),
        ({"per_file": True}, "does not apply to lines"),
        ({"init": "absent.wv"}, "absent.wv: No such file"),
        ({"output": "no/such.wv"}, "cannot be written"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(WvError, match=message):
        api.train(LINES, **options)


def test_a_signature_shows_the_defaults_that_always_hold():
    defaults = {name: one.default for name, one in inspect.signature(api.train).parameters.items()}
    assert [defaults[name] for name in ("dim", "seed", "tokenize", "lr")] == [128, 1, False, None]
    assert "[default: 0.04; skipgram 0.03; glove 0.1]" in api.train.__doc__


def test_keywords_settings_and_the_command_give_the_same_file(wv, write):
    wv("train", write(TEXT), "--dim", 4, "--epochs", 1, "--sample", 1, "-o", "command.wv")
    settings = api.Settings(dim=9, epochs=1, sample=1)
    api.train(LINES, dim=np.int64(4), epochs=1, sample=1, lr=None, pairs=False, output="a.wv")
    api.train(LINES, settings, dim=4).save("b.wv")
    api.save(api.train(LINES, replace(settings, dim=4)), "c.wv")
    assert len({Path(f"{name}.wv").read_bytes() for name in ("command", "a", "b", "c")}) == 1
    assert settings.dim == 9


def test_every_kind_of_corpus_gives_the_same_vectors(write):
    numbers = [[int(word[1] + word[3:]) for word in line.split()] for line in LINES]
    lines = [" ".join(map(str, line)) for line in numbers]
    paths = [write("\n".join(half), f"{n}.txt") for n, half in enumerate((lines[:90], lines[90:]))]

    def refilled():
        row = []
        for row[:] in numbers:
            yield row

    corpora = [
        paths,
        tuple(map(Path, paths)),
        Path(paths[0]).parent,
        iter(lines),
        [line.split() for line in lines],
        [f"{line}\n".split(" ") for line in lines],
        numbers,
        np.array(numbers),
        np.array(lines),
        refilled(),
        api.tokenize(lines),
    ]
    wanted = api.train(lines, **SMALL)
    for corpus in corpora:
        assert np.array_equal(api.train(corpus, **SMALL).rows(), wanted.rows())


@given(st.lists(st.text("ab \n\r\0\x85\udc80") | st.none() | st.just(float("nan"))))
def test_rows_match_their_lines_whatever_those_hold(lines):
    vectors = api.Vectors(["x"], [[1]])
    assert api.embed(vectors, [*lines, "x"]).ravel().tolist() == [0] * len(lines) + [1]


def test_one_mistyped_file_is_reported(write):
    with pytest.raises(WvError, match="my text: No such file"):
        api.train([write(TEXT), "my text"], min_count=1)


def test_a_job_that_answers_line_for_line_never_opens_a_line(write):
    path = write("secret")
    assert "secret" not in next(iter(api.tokenize([path])))
    assert list(api.tokenize([Path(path)])) == [["secret"]]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ("The king rules.", "put it in a list"),
        ("absent.txt", "No such file"),
        ({"text": LINES}, "not dict"),
        ([{"text": "a b"}], "not dict"),
        ([b"a b"], "not bytes"),
        ([["new york", "city"]], "'new york'"),
        ([["a", ""]], "cannot be empty"),
        ([["a\tb"]], "white space"),
        ([[1.0, 2.0]], "not the float"),
        (iter([Path("a.txt")]), "as a list"),
        (5, "corpus must be"),
        ([], "empty"),
    ],
)
def test_what_is_no_corpus(corpus, message):
    with pytest.raises(WvError, match=message):
        api.train(corpus)


def test_progress_is_shown_only_on_request(capfd, monkeypatch):
    monkeypatch.setattr(reporting, "_SECONDS_BETWEEN_FRAMES", 0)
    monkeypatch.setattr(progress, "_reporter", progress.Reporter())
    epochs = []
    api.train(LINES, dim=4, epochs=2, on_epoch=epochs.append)
    assert [epoch.epoch for epoch in epochs] == [1, 2]
    assert capfd.readouterr() == ("", "")
    api.show_progress()
    api.train(LINES, **SMALL)
    output, shown = capfd.readouterr()
    assert "\rtraining  [" in shown
    assert ("epoch 1/1" in shown, output) == (True, "")
    api.show_progress(False)
    api.train(LINES, **SMALL)
    assert capfd.readouterr() == ("", "")


def test_importing_the_whole_interface_loads_nothing_heavy():
    program = "from wordvec_cli import *; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "wordvec_cli.api.training" in loaded
    assert not {"numba", "scipy", "pandas", "torch", "gensim", "sklearn", "typer"} & set(loaded)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(WvError, match="pip install polars"):
        api.Vectors(["a"], [[1]]).to_polars()
