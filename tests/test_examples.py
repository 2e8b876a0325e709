"""Each example's Makefile does its job on small data, and a second run makes nothing again."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

import wordvec_cli as api
from tests.support import ROOT, ROYALS, make_vectors, save, topic_text, train_parts
from wordvec_cli.api.vectors import wrap
from wordvec_cli.formats.files import load_vectors

SMALL = "OPTIONS='--dim 12 --epochs 6'"
TEXT = topic_text(5, 25, 1200)
RATINGS = "t0w1 t0w2 9.5\nt0w1 t1w2 1.5\nt2w7 t2w3 8.5\nt3w8 t4w1 0.5\n"


def make(wv, example, *settings):
    command = f"make -s -j2 -C '{ROOT}/examples/{example}' BUILD=$PWD/build {' '.join(settings)}"
    result = wv.shell(command)
    assert not re.search(r"wv .* -o \S*build", wv.shell(f"{command} --dry-run").text)
    return result


def test_the_demo_trains_once_on_a_given_corpus(wv, topics):
    settings = f"CORPUS={topics}", "QUESTION='t1w1 t1w2 t2w1'"
    first, again = (make(wv, "demo", *settings) for _ in range(2))
    assert first.firsts[0].startswith("t2w")
    assert (again.text, again.messages) == (first.text, "")


def test_the_demo_reads_a_dictionary(wv):
    senses = [{"definitions": [{"text": "A male\nruler.", "examples": ["Long live the king."]}]}]
    with zipfile.ZipFile("words.whl", "w") as wheel:
        wheel.writestr("data/K.json", json.dumps({"king": {"pos": senses}}))
    text = wv.shell(f"python '{ROOT}/examples/demo/dictionary_text.py' words.whl").text
    assert text == "king A male ruler. Long live the king.\n"


def test_baskets_give_substitutes_and_complements(wv):
    rows = make(wv, "baskets").rows
    products = [row[0].rpartition("-")[0] for row in rows]
    assert set(products[1:4]) == {"pasta"}
    assert set(products[5:8]) <= {"tomatoes", "parmesan", "basil"}
    assert float(rows[-1][1]) > 0.2


@pytest.mark.heavy
def test_both_losses_factorise_what_theory_says_at_full_rank(wv, write):
    random = np.random.default_rng(0)
    chances = np.exp(random.normal(size=(20, 20)))
    successors = [iter(random.choice(20, 60_000, p=row / row.sum())) for row in chances]
    word = 0
    text = write(" ".join(f"w{(word := next(successors[word]))}" for _ in range(300_000)))
    rows = make(wv, "factorization", f"CORPUS={text}", "WORDS=20", "EPOCHS=30").rows
    assert [row[0] for row in rows] == ["negative sampling", "NCE"]
    for _, *fit in rows:
        assert list(map(float, fit)) == pytest.approx([1, 0, 1], abs=0.1)
    assert Path("build/factorization.png").read_bytes().startswith(b"\x89PNG")


def test_shards_give_the_vectors_of_a_single_run(wv, write):
    for number in range(2):
        write(topic_text(4, 30, 500, seed=number), f"texts/{number}.txt")
    make(wv, "shards", "SHARDS=$PWD/texts")
    wv("train", "--tokenize", "texts", "--model", "glove", "-o", "whole.wv")
    assert np.array_equal(load_vectors("build/glove.wv").rows(), load_vectors("whole.wv").rows())


@pytest.mark.heavy
def test_pytorch_opens_a_file_without_wv(wv):
    save(make_vectors(ROYALS), "v.wv")
    assert make(wv, "pytorch", "VECTORS=$PWD/v.wv", "WORDS='king man'").text == "0.500000\n"


def test_windows_are_swept(wv, write):
    questions = write(": meaning\nt0w1 t1w1 t0w2 t1w2\n: gram1\nt0w1 t2w1 t0w2 t2w2\n", "questions")
    rows = make(
        wv, "windows", f"CORPUS={write(TEXT)}", f"QUESTIONS={questions}", "WINDOWS='1 5'", SMALL
    ).rows
    assert [(row[0], len(row)) for row in rows] == [("window", 3), ("1", 3), ("5", 3)]
    assert load_vectors("build/window-1.wv").provenance[0]["options"]["window"] == 1


def test_a_bootstrap_gives_an_error_bar(wv, write):
    rows = make(
        wv, "bootstrap", f"CORPUS={write(TEXT)}", "WORDS='t0w1 t0w2'", "SEEDS='1 2'", SMALL
    ).rows
    cosines = [
        api.similarity(wrap(load_vectors(f"build/run-{n}.wv")), "t0w1", "t0w2") for n in (1, 2)
    ]
    assert [float(rows[0][1]), float(rows[0][3])] == pytest.approx(
        [np.mean(cosines), np.std(cosines, ddof=1)], abs=1e-3
    )
    assert {row[0] for row in rows[1:]} == {"t0w1", "t0w2"}


def test_a_lexicon_from_two_texts(wv, write):
    seeds = write("".join(f"t{t}w{w} s{t}w{w}\n" for t in range(5) for w in range(12)), "seeds")
    texts = (
        f"SOURCE={write(TEXT)}",
        f"TARGET={write(topic_text(5, 25, 1200, 1).replace('t', 's'), 'other')}",
    )
    make(wv, "lexicon", *texts, f"SEEDS='--dictionary {seeds}'", SMALL)
    rows = [line.split("\t") for line in Path("build/lexicon.tsv").read_text().splitlines()]
    assert len(rows) == 125
    assert all(f"s{word[1]}" == translation[:2] for word, translation, _ in rows)


def test_drift_between_two_texts(wv, write):
    later = write(
        TEXT.replace("t0w3 ", "t0w4 ").replace("t1w5 ", "t0w3 ").replace("t0w3\n", "\n"), "later"
    )
    assert make(wv, "drift", f"OLD={write(TEXT)}", f"NEW={later}", SMALL).firsts[0] == "t0w3"


def test_a_folder_of_documents(wv, write):
    for name, topic in {"a": 0, "in: a folder/b c": 0, "d": 1}.items():
        lines = [line for line in TEXT.splitlines() if line.startswith(f"t{topic}")]
        write(", New York.\n".join(lines), f"notes/{name}.txt")
    make(wv, "documents", "FOLDER=$PWD/notes", SMALL)
    assert "new_york" in load_vectors("build/words.wv").words
    assert api.neighbors(wrap(load_vectors("build/documents.wv")), f"{Path.cwd()}/notes/a.txt")[
        0
    ].word.endswith("b c.txt")


def test_a_published_file_is_shrunk_and_scored(wv, write):
    vectors = save(
        train_parts(TEXT.splitlines(), api.Settings(dim=32, epochs=5)),
        Path("glove.txt").resolve(),
        "glove",
    )
    _, whole, *smaller = make(
        wv, "shrink", f"VECTORS={vectors}", f"SETS={write(RATINGS)}", "FORMS='float32 int8 pca-8'"
    ).rows
    assert all(int(row[1]) < int(whole[1]) and float(row[2]) > 0.5 for row in smaller)


@pytest.mark.heavy
def test_the_tour(wv, write):
    settings = (
        f"CORPUS={write(TEXT)}",
        f"SETS={write(RATINGS, 'ratings')}",
        "PAIR='t0w1 t0w2'",
        "UNSEEN=t3w99",
    )
    rows = {
        row[0]: row[1:] for row in make(wv, "tour", *settings, "SIZES=50", "WORDS=20", SMALL).rows
    }
    assert (float(rows["one-hot"][0]), rows["pairs"]) == (0, ["46"])
    assert float(rows["dense"][0]) > 0.8
    assert 1.26784 <= float(rows["loss"][0]) < 1.35
    assert len(list(map(float, rows["50"]))) == 2
    assert sum(name.startswith("t3w") for name in rows) == 3
    assert Path("build/words.png").exists()


def sentence_pairs():
    nouns = dict(
        zip(
            ["cat", "dog", "fish", "bird", "horse", "tea", "rice", "book", "water", "moon"],
            "猫狗鱼鸟马茶米书水月",
            strict=True,
        )
    )
    lines = np.random.default_rng(0).choice(list(nouns), (500, 4))
    return "".join(
        f"{' '.join(line).title()}.\t{'，'.join(map(nouns.get, line))}。\tcredit\n"
        for line in lines
    )


@pytest.fixture
def chinese(write):
    return (
        f"PAIRS={write(sentence_pairs())}",
        "HELD_OUT=20",
        "PIECES=100",
        "OPTIONS='--dim 8 --window line'",
    )


def test_english_to_chinese(wv, chinese):
    scores = {
        (way, metric): float(score)
        for way, metric, score in make(wv, "english-chinese", *chinese).rows
    }
    assert len(scores) == 6
    assert scores["both", "bleu"] > 0.9


@pytest.mark.heavy
def test_the_bridge_helps_a_recurrent_translator(wv, chinese):
    options = "GRU_OPTIONS='--hidden 32 --epochs 40'"
    scores = dict(make(wv, "english-chinese", *chinese, options, "bridge").rows)
    assert float(scores["bridged"]) > float(scores["unbridged"])
