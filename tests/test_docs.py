"""The manual's commands run as they are shown, on files made up to suit them."""

import doctest
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

import wordvec_cli
import wordvec_cli as api
from tests.classification.made_up import labelled_lines
from tests.reference_page import reference_page
from tests.support import (
    ROOT,
    ROYALS,
    dictionary_text,
    make_vectors,
    save,
    topic_text,
    train_parts,
    two_languages,
    with_pseudo_word,
)
from wordvec_cli.core.vocabulary import Vocabulary

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEED_EXTRAS = ("README.md", "distilling.md", "large.md", "reducing.md", "switching.md")
NAMED = ["king", "man", "woman", "queen", "paris", "italy", "france", "cat", "dog", "sku-123"]


def commands_of(page):
    text = page.read_text()
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    lines = [line for block in blocks for line in block.splitlines() if re.search(r"\bwv ", line)]
    return lines + re.findall(r"`(wv [^`]+)`", text) * (page.name == "switching.md")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("manual"), with_pseudo_word(topic_text(4, 25, 500))
    for number, word in enumerate(NAMED):
        text = re.sub(rf"\bt2w{number}\b", word, text)
    contents = dict.fromkeys(
        ("corpus.txt", "other.txt", "tokens.txt", "baskets.txt", "docs.txt"), text
    ) | {
        "reviews.csv": "id,text\n1,the king\n2,a cat\n",
        "labelled.txt": labelled_lines(60) + "__label__sport king\n",
        "held-out.txt": labelled_lines(20, seed=1),
        "tickets.csv": "id,text,category\n1,my card,cards\n2,a loan,loans\n",
        "corpus.vocab": "king\t5\n",
        "words.txt": "a1\na2\n",
        "seed.txt": dictionary_text(range(1, 400)),
        "test.txt": dictionary_text(range(400, 500)),
    }
    contents["stsb-en-test.csv"] = "the old king,the old queen,4\nthe black cat,the old man,0.5\n"
    pairs = "king queen 8.5\ncat dog 7.5\ncat king 1.5\n"
    contents |= {
        "SimLex-999.txt": pairs,
        "sets/a": pairs,
        "questions-words.txt": ": all\nman king woman queen\n",
    }
    contents |= {"BATS_3.0/a": "man king\nwoman queen\n"}
    for name, content in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    vectors = train_parts(folder / "corpus.txt", api.Settings(dim=16))
    for name in ("vectors.wv", "old.wv", "new.wv"):
        save(vectors, folder / name)
    save(make_vectors(ROYALS), folder / "glove.6B.50d.txt", "glove")
    lines = contents["docs.txt"].splitlines()
    np.save(folder / "vectors-of-docs.npy", api.embed(folder / "vectors.wv", lines))
    english, spanish = two_languages()
    words = Vocabulary.of([b"cat", *english.words.encoded()[1:]], english.words.counts)
    save(replace(english, words=words), folder / "en.wv"), save(spanish, folder / "es.wv")
    return folder


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.heavy] * (page.name in NEED_EXTRAS))
        for page in PAGES
        if commands_of(page)
    ],
)
def test_the_commands_run(wv, files, tmp_path, page):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    # Made-up words answer no real question, so the one gate is lowered.
    script = "\n".join(commands_of(page)).replace("--min-score 0.45", "--min-score 0")
    # A real teacher has its own test, and would take a minute more here.
    if page.name == "distilling.md":
        from tests.heavy.test_teachers import MINI, tiny_model

        tiny_model("teacher")
        script = script.replace(MINI, "teacher --checkpoint saved").replace("guitar", "cat")
    assert "error" not in wv.shell(f"set -ex\n{script}").messages


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_command_reference_is_current():
    assert (ROOT / "docs" / "commands.md").read_text() == reference_page(), "run `make docs`"


def test_the_python_page_runs_as_shown(wv):
    page = ROOT / "docs" / "python.md"
    results = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert results.attempted > 10
    assert not results.failed
    assert not [name for name in wordvec_cli.__all__ if f"`{name}" not in page.read_text()]
